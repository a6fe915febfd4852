// What happens to a module between the verifier and the first pass, so that the usual surprises get a message.
#pragma once

#include "core/ir/module.h"
#include "core/pipeline/plan/plan.h"
#include "core/pipeline/results/result.h"

namespace passlens {

// A module runs as the platform that it was made for, since its front end has built in that platform's offsets and
// `va_list`. Gives false if the target that is asked for has another layout, so that its passes see other code.
bool adoptPlatformToRun(Module& module, const Plan& plan, CompileResult& result);

void warnOfNoDefinitions(CompileResult& result, bool isFromC);

// Passes look for `optsize`, as a front end writes it under -Os.
void markForSize(Module& module);

// `clang -O0` puts `optnone` and `noinline` on everything, which would make the optimizer seem broken.
void dropOptnone(Module& module, CompileResult& result);

}  // namespace passlens
