#pragma once

#include "core/pipeline/trace/monitor.h"

namespace passlens {

// Puts a run of the function into the result. The output is the buffers, one after another, and then what was printed.
// Throws OptionError if the arguments did not fit.
void reportRun(const Module& module, GlobalId function, const Execution& execution, const Monitor& monitor,
               CompileResult& result);

}  // namespace passlens
