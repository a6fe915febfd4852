#pragma once

#include "core/pipeline/trace/monitor.h"
#include "core/support/bit_set.h"

namespace passlens {

// Runs the plan's passes. A failure, or IR that does not verify after a pass, is thrown with the pass's name.
class RunChecker;

// Function passes run on `only` those functions, if it is given.
void optimize(Module& module, const Plan& plan, PassContext& context, Monitor& monitor, RunChecker* checker = nullptr,
              const BitSet* only = nullptr);

}  // namespace passlens
