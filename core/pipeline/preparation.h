// What happens to a module between the verifier and the first pass, so that the usual surprises get a message.
#pragma once

#include "core/ir/module.h"
#include "core/pipeline/result.h"

namespace passlens {

void warnOfNoDefinitions(CompileResult& result);

// `clang -O0` puts `optnone` and `noinline` on everything, which would make the optimizer seem broken.
void dropOptnone(Module& module, CompileResult& result);

}  // namespace passlens
