// Stack protectors: a secret word above a function's arrays, which is checked before the function leaves.
#pragma once

#include "core/machine/ir/target.h"

namespace passlens {

// It works on legal IR. Returns the alloca that holds the word, or no id if the function needs none.
ValueId insertStackGuard(Function& function, const Target& target, const CodeRules& rules, PassContext& context);
// The alloca has an array in it, or is one.
bool holdsArray(const Function& function, ValueId alloca);

}  // namespace passlens
