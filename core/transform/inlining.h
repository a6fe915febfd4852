// Replaces a call with a copy of the function that it calls.
#pragma once

#include "core/transform/pass_context.h"

namespace passlens {

// Why the call must stay a call, as a remark whose subject is the callee; or null.
const char* findInliningObstacle(Function& caller, PassContext& context, ValueId call, const Function& callee);

// The copied calls that deserve another look.
struct CopiedCalls {
  // They were indirect, and the arguments have made them calls of a defined function.
  SmallVector<ValueId> direct;
  // The inlining of their callees was put off.
  SmallVector<ValueId> postponed;
};

CopiedCalls inlineCall(Function& caller, PassContext& context, ValueId call, const Function& callee);

}  // namespace passlens
