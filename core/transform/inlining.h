// Replaces a call with a copy of the function that it calls.
#pragma once

#include "core/transform/pass_context.h"

namespace passlens {

// Why the call must stay a call, as a remark whose subject is the callee; or null.
const char* findInliningObstacle(Function& caller, ValueId call, const Function& callee);
// Returns the copied calls that were indirect, and that the arguments have made calls of a defined function.
SmallVector<ValueId> inlineCall(Function& caller, PassContext& context, ValueId call, const Function& callee);

}  // namespace passlens
