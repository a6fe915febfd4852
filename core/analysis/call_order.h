#pragma once

#include <vector>

#include "core/ir/module.h"

namespace passlens {

// The functions that have bodies, each after those whose addresses it uses, except around a cycle.
// On the way, it counts the operands that name each global.
std::vector<GlobalId> calleesFirst(const Module& module, IdVector<GlobalId, uint32_t>& referenceCounts);

}  // namespace passlens
