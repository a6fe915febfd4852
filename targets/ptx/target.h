// NVIDIA's PTX, whose registers are virtual: `ptxas` allocates them.
#pragma once

#include "core/machine/back_end.h"

namespace passlens {
struct LegalityTable;
}

namespace passlens::ptx {

TargetInfo describeTarget();
const LegalityTable& legalityTable();
extern const BackEndKind kBackEnd;

// The `.version` that is written for the NN of sm_NN. Empty for a GPU that we do not compile for.
std::string_view versionFor(uint32_t gpu);

}  // namespace passlens::ptx
