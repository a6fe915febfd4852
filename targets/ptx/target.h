// NVIDIA's PTX, whose registers are virtual: `ptxas` allocates them.
#pragma once

#include "core/description/machine_description.h"
#include "core/machine/ir/target_info.h"

namespace passlens::ptx {

TargetInfo describeTarget();
MachineDescription describe();
extern const BackEndKind kBackEnd;

// The NN of the option's sm_NN. Throws OptionError.
uint32_t readGpu(std::string_view name);
// The `.version` that is written for the NN of sm_NN. Empty for a GPU that we do not compile for.
std::string_view versionFor(uint32_t gpu);

}  // namespace passlens::ptx
