// Fits a module to its target. IR from a front end has one platform's offsets built in, so it keeps that platform's
// sizes wherever the target's pointers fit in them.
#pragma once

#include "core/ir/module.h"
#include "core/pipeline/plan/plan.h"
#include "core/pipeline/results/result.h"

namespace passlens {

Platform platformOf(const Module& module, const Plan& plan);

// The target that is asked for, else the module's own, else the default one if code is to be made, else null.
const TargetInfo* adoptTarget(Module& module, const Plan& plan, CompileResult& result);

}  // namespace passlens
