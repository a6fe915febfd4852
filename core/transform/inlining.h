// Replaces a call with a copy of the function that it calls.
#pragma once

#include "core/transform/pass_context.h"

namespace passlens {

// Why the call must stay a call, as a remark whose subject is the callee; or null.
const char* findInliningObstacle(Function& caller, ValueId call, const Function& callee);
void inlineCall(Function& caller, PassContext& context, ValueId call, const Function& callee);

}  // namespace passlens
