// The functions whose optimized code can have a bearing on one function's.
#pragma once

#include "core/ir/module.h"
#include "core/support/bit_set.h"

namespace passlens {

// The function, and every global that it names, directly or through the bodies and initializers of those. Only the
// passes that are marked `looksAtUsers` look the other way.
BitSet findDependencies(const Module& module, GlobalId function);
// Whether those passes could change any of these for its users' sake: a local function, or a local variable.
bool anyDependsOnUsers(const Module& module, const BitSet& globals);

bool hasIndirectCalls(const Module& module, GlobalId function);
bool anyHasAtomics(const Module& module, const BitSet& functions);

}  // namespace passlens
