#pragma once

#include "core/pipeline/trace/monitor.h"

namespace passlens {

class FunctionTargets;
class RunChecker;

// Runs the plan's passes. A failure, or IR that does not verify after a pass, is thrown with the pass's name. Where the
// context has a viewed function, function passes run only on those that can bear on its code; which are all, if it has
// atomics and `atomicsDependOnModule`. There are no `targets` for IR that names no machine.
void optimize(Module& module, const Plan& plan, PassContext& context, Monitor& monitor, FunctionTargets* targets,
              RunChecker* checker = nullptr, bool atomicsDependOnModule = false);

}  // namespace passlens
