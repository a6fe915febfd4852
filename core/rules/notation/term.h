// A rule as it is written: trees, before their types are known.
#pragma once

#include <string>
#include <vector>

#include "core/rules/notation/rule.h"

namespace passlens::rules {

struct Term {
  Node node;
  std::vector<Term> operands;
  // A variable's.
  std::string_view name;
  // A type that is written beside it.
  TypeVariable stated;
  uint32_t line = 0;
  uint32_t column = 0;
  // While its type is inferred, its place among the unknowns.
  uint32_t unknown = 0;
};

struct WrittenRule {
  std::string_view name;
  // On one line.
  std::string text;
  std::string reason;
  Term pattern;
  // None or one.
  std::vector<Term> condition;
  Term result;
  uint32_t line = 0;
};

// Throws CompileError. The names are views of the text.
std::vector<WrittenRule> parseRules(std::string_view text);

}  // namespace passlens::rules
