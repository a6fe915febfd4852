// The functions whose optimized code can have a bearing on one function's.
#pragma once

#include "core/ir/module.h"
#include "core/support/bit_set.h"

namespace passlens {

// The function, and every global that it names, directly or through the bodies and initializers of those. No pass looks
// the other way, from a function to its users, but through what was counted before any pass ran.
BitSet findDependencies(const Module& module, GlobalId function);
bool anyHasAtomics(const Module& module, const BitSet& functions);

}  // namespace passlens
