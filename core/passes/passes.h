// The optimizer's passes. Each says whether it changed anything; the pass table gives their names.
#pragma once

#include "core/transform/pass_context.h"

namespace passlens {

bool promoteMemory(Function& function, PassContext& context);
bool eliminateDeadCode(Function& function, PassContext& context);
bool simplifyFlow(Function& function, PassContext& context);
bool combineInstructions(Function& function, PassContext& context);

}  // namespace passlens
