// The C of each target. The front end's wasm module has these, and nothing else of the targets.
#pragma once

#include "core/c/translate.h"
#include "core/description/cpu.h"

namespace passlens {

// By the name that `allTargets` gives the target. Null for any other.
const c::Abi* findCAbi(std::string_view target, const CpuRequest& cpu = {});

}  // namespace passlens
