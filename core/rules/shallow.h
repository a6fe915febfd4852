// The rules for one operation on a value and a constant, for a caller whose values are not yet instructions.
#pragma once

#include <optional>

#include "core/ir/opcodes.h"
#include "core/support/wide_integer.h"

namespace passlens::rules {

struct ShallowOperation {
  Opcode opcode;
  // For a comparison.
  Predicate predicate;
  bool isConstantFirst;
  WideInteger constant;
};

// The value, a constant, or an operation on the two.
struct ShallowResult {
  std::optional<WideInteger> constant;
  // `Erased` for no operation. Only a product becomes another.
  Opcode opcode = Opcode::Erased;
  bool isConstantFirst = false;
};

std::optional<ShallowResult> applyShallowRules(const ShallowOperation& operation);

}  // namespace passlens::rules
