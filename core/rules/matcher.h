// Matches one rule against an instruction, and builds its result.
#pragma once

#include "core/analysis/value_facts.h"
#include "core/ir/builder.h"
#include "core/rules/calculator.h"

namespace passlens::rules {

class Matcher final : FunctionView, Calculator {
 public:
  // Without facts, no condition on a value holds.
  Matcher(Function& function, ValueFacts* facts) : FunctionView(function), facts_(facts) {}

  // It tries both orders of each commutative instruction and comparison. A rule does not match where instructions that
  // others use would outlive it, and leave more than it promises.
  // `orders` has a bit for each order of the instruction's own operands that is worth trying.
  bool matches(const Rule& candidate, ValueId instruction, uint32_t orders);
  // These two follow a match. What is new goes before the instruction.
  ValueId build();
  ValueId matched(uint32_t node) const { return ValueId(matched_[node]); }

 private:
  WideInteger matchedBits(uint8_t node) const override;
  bool matchFrom(uint32_t place);
  bool matchInstruction(uint32_t place, uint32_t orders);
  bool matchesLiteral(const Node& node, ValueId value) const;
  ValueId laneOf(ValueId value) const;
  bool bindTypes();
  bool holds(const Node& node);
  Facts factsOfNode(const Node& node);
  bool isWorthIt() const;
  bool canBuild(const Node& node) const;
  ValueId build(const Node& node, Builder& builder);
  ValueId buildInstruction(const Node& node, Builder& builder);
  uint32_t flagsFor(const Node& node) const;

  ValueFacts* facts_;
  // By node of the pattern: a value's id, or a predicate's code. A match sets each before it reads it.
  uint32_t matched_[kMostNodes];
  TypeId bound_[kMostTypes];
};

}  // namespace passlens::rules
