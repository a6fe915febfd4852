// What a copy of a function would cost at one of its calls, once the constants that it is passed have done their work.
#pragma once

#include "core/ir/function.h"

namespace passlens {

// In simple instructions, and beyond what the call itself costs, so it may be negative. Past the limit, it is any
// number that is so.
int32_t estimateInliningCost(const Function& caller, ValueId call, Function& callee, int32_t limit);

}  // namespace passlens
