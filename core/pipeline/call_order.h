#pragma once

#include <vector>

#include "core/ir/module.h"

namespace passlens {

// The functions that have bodies, each after those whose addresses it uses, except around a cycle.
std::vector<GlobalId> calleesFirst(const Module& module);

}  // namespace passlens
