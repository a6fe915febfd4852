// What one condition says about another, and which pointers cannot be null.
#pragma once

#include <optional>

#include "core/ir/function.h"

namespace passlens {

// A comparison of integers or pointers, which need not be an instruction.
struct Comparison {
  Predicate predicate;
  ValueId left;
  ValueId right;
};

// If a condition is an `and`, or else an `or`, bitwise or as a select: its second side. Its first operand is the first.
ValueId secondCondition(const Function& function, ValueId condition, bool isAnd);
// What `asked` must be where `known` has the given truth.
std::optional<bool> impliedTruth(Function& function, ValueId known, bool truth, ValueId asked);
std::optional<bool> impliedTruth(Function& function, ValueId known, bool truth, const Comparison& asked);
// What `asked` must be on an edge, by its constants or by the nearest branches before the edge.
std::optional<bool> truthOnEdge(Function& function, BlockId from, BlockId to, const Comparison& asked);
bool isNeverNull(Function& function, ValueId pointer);

// The numbers from `first` to `first + span`, which may wrap around.
struct NumberRange {
  uint64_t first;
  uint64_t span;
};

// The numbers of this width that satisfy a comparison with `bound`; nothing if none does.
std::optional<NumberRange> satisfyingRange(Predicate predicate, uint64_t bound, uint32_t width);
// The comparison's answer, if it is the same for every number of the range.
std::optional<bool> compareRange(NumberRange range, Predicate predicate, uint64_t bound, uint32_t width);
// The outcomes that satisfy an integer predicate: 1 equal, 2 greater, 4 less.
uint32_t outcomesOf(Predicate predicate);

}  // namespace passlens
