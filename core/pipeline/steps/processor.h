// `--cpu` and `--features` become each function's "target-cpu" and "target-features", so that the passes and the back
// end have one place to look, and the IR that is printed means the same to another compiler.
#pragma once

#include "core/machine/ir/target_info.h"

namespace passlens {

inline bool namesProcessor(const CompileOptions& options) {
  return !options.cpu.empty() || !options.features.empty();
}

void adoptProcessor(Module& module, const CompileOptions& options);

}  // namespace passlens
