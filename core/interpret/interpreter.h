// Runs a function of a module, with a small C library, and says how it ended.
#pragma once

#include "core/interpret/machine/execution.h"

namespace passlens {

// A plain run that ends on poison, or leaves some, is made again to find the cause.
Execution interpret(Module& module, GlobalId function, std::span<const RunArgument> arguments, const RunLimits& limits,
                    interpreter::Variation variation = {}, Strictness strictness = Strictness::Plain,
                    IntrinsicTables intrinsics = {}, const Surroundings& surroundings = {});

// As an argument is written, or "poison" or "undef". An address is "pointer".
std::string spell(const Module& module, const ResultNumber& number);

}  // namespace passlens
