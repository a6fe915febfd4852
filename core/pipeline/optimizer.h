#pragma once

#include "core/pipeline/monitor.h"

namespace passlens {

// Runs the plan's passes. A failure, or IR that does not verify after a pass, is thrown with the pass's name.
void optimize(Module& module, const Plan& plan, PassContext& context, Monitor& monitor, RunChecker* checker = nullptr);

}  // namespace passlens
