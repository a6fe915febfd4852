// What happens to a module between the verifier and the first pass, so that the usual surprises get a message.
#pragma once

#include "core/ir/module.h"
#include "core/pipeline/plan.h"
#include "core/pipeline/result.h"

namespace passlens {

// The target that is asked for, else the module's own, else the default one if code is to be made, else null.
// The module takes the target's data layout.
const TargetInfo* adoptTarget(Module& module, const Plan& plan, CompileResult& result);

void warnOfNoDefinitions(CompileResult& result);

// Some attributes ask for checks or calls that no back end adds, and their absence would not show in a run.
void noteIgnoredInstrumentation(const Module& module, CompileResult& result);

// `clang -O0` puts `optnone` and `noinline` on everything, which would make the optimizer seem broken.
void dropOptnone(Module& module, CompileResult& result);

}  // namespace passlens
