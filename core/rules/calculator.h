// Computes what a rule says of its constants.
#pragma once

#include <optional>

#include "core/rules/notation/rule.h"
#include "core/support/exact_float.h"

namespace passlens::rules {

class Calculator {
 public:
  // Nothing where it is undefined, as a quotient by zero is. The rule does not apply then.
  std::optional<WideInteger> calculate(const Node& node) const;

  const Rule* rule = nullptr;
  // By the rule's types.
  uint32_t widths[kMostTypes] = {};
  FloatFormat formats[kMostTypes] = {};

 protected:
  ~Calculator() = default;
  // What a node of the pattern has matched.
  virtual WideInteger matchedBits(uint8_t node) const = 0;

  const Node& operandOf(const Node& node, uint32_t index) const { return rule->nodes[node.operands[index]]; }
};

// Whether the widths are among those that the rule is for.
bool takesWidths(const Rule& rule, const uint32_t* widths);

}  // namespace passlens::rules
