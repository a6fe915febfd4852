// Mathematical calls. A GPU has no libm to link with, so they become operations, or calls of our runtime.
#pragma once

#include "core/transform/pass_context.h"

namespace passlens::ptx {

// For a call of libm's or libdevice's function of this name. No id if it is none that we have.
ValueId replaceMathCall(Function& function, ValueId call, std::string_view name, uint32_t gpu);

// The hardware's approximation in place of an intrinsic on `float`s. No id if it has none.
ValueId approximate(Function& function, ValueId call, uint32_t gpu);

// Copies the runtime's `float` functions into their callers, which `ptxas` would not do. For size, and in a very large
// function, they stay calls.
bool inlineMathematics(Function& function, PassContext& context);

}  // namespace passlens::ptx
