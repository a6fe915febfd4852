// Tries a rule on every input at narrow widths, and on special and scattered ones at wider widths. That is no proof,
// but it needs no solver, and a wrong rule seldom survives it.
#pragma once

#include <optional>
#include <string>

#include "core/rules/notation/rule.h"

namespace passlens::rules {

struct Verdict {
  // In words. Empty if none was found.
  std::string counterexample;
  // Whether its condition ever held.
  bool everApplies = false;
};

// `variables` has their names by node, or is empty.
Verdict checkRule(const Rule& rule, std::span<const std::string> variables);

}  // namespace passlens::rules
