// Instructions as the expressions that remarks show, such as `(%a | %b) - (%a & %b)`.
#pragma once

#include <functional>
#include <string>

#include "core/ir/function.h"

namespace passlens {

// `flagsToShow` gives nothing for an operand that is to be named, and not spelled out.
using ExpressionShape = std::function<std::optional<uint32_t>(ValueId instruction)>;

std::string spellExpression(Function& function, ValueId value, const ExpressionShape& flagsToShow);
// The instruction, with those operands spelled out that only it uses.
std::string spellExpression(Function& function, ValueId value);
// Of a comparison of integers, such as "u<".
std::string_view symbolOf(Predicate predicate);
std::string spellComparison(Function& function, Predicate predicate, ValueId left, ValueId right);
// "%name", "@name" or a number; for an unnamed instruction, what it is and where.
std::string spellName(Function& function, ValueId value);

}  // namespace passlens
