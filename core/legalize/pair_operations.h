// The operations that use a carry flag, on numbers of two words: `(left low, left high, right low, right high)`. A sum
// or a difference is a struct of two words. LLVM has no such intrinsics, so they are functions of our own.
#pragma once

#include "core/ir/function.h"

namespace passlens {

inline bool isComparison(const Function& function, ValueId value) {
  return isComparison(function.opcode(value)) || isPairComparison(function.intrinsic(value));
}

Predicate predicateOfPair(Intrinsic comparison);
// Gives a body to each of these and of the lane operations that the module calls, so that its legal IR can be run
// anywhere. Selection needs none.
void defineOwnIntrinsics(Module& module);

}  // namespace passlens
