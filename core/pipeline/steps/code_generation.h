#pragma once

#include "core/pipeline/trace/monitor.h"

namespace passlens {

// Takes each function in focus through the back end, as far as the plan's output needs, and fills in that output unless
// it is IR. A function that fails gets its diagnostic, and the others go on.
void generateCode(Module& module, const TargetInfo& target, const Plan& plan, PassContext& context, Monitor& monitor,
                  CompileResult& result);

}  // namespace passlens
