// The expressions of `#if`.
#pragma once

#include "core/c/preprocess/expander.h"

namespace passlens::c {

// Reads to the end of the expander's line. It is 0 after an error.
int64_t evaluateCondition(PreprocessorContext& context, Macros& macros, Expander& expander);

}  // namespace passlens::c
