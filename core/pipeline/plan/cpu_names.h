// Whether the names in `--cpu` and `--features` are ones that a target knows.
#pragma once

#include "core/machine/ir/target_info.h"

namespace passlens {

// The first target that has such a processor, or null.
const TargetInfo* findOwnerOfCpu(const TargetSet& targets, std::string_view name);
// Throws OptionError.
void checkCpuNames(const TargetSet& targets, const TargetInfo& target, const CompileOptions& options);

}  // namespace passlens
