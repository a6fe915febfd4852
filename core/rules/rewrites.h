// The rewrites that no pattern says well. They are C++, but have names and reasons as rules do, and can be turned off.
#pragma once

#include <cstdint>
#include <string_view>

namespace passlens::rules {

// clang-format off
#define PASSLENS_REWRITES(X) \
  X(FoldConstants, "fold-constants", "All the operands are known.") \
  X(PoisonOperand, "poison-operand", "Poison spreads, and a choice may pass over it.") \
  X(UndefinedOperation, "undefined-operation", "A division by zero, or a shift by the width or more, may give anything.") \
  X(SameEntries, "same-entries", "Every way into the block brings the same value.") \
  X(ConstantLoad, "constant-load", "The bytes belong to a constant.") \
  X(InsertedPart, "inserted-part", "The part is at hand from when it was put in.") \
  X(NeedlessFreeze, "needless-freeze", "The value is never poison.") \
  X(FixedAddress, "fixed-address", "The address is its base, or is known.") \
  X(UndoneCast, "undone-cast", "The bits come back to the type that they had.") \
  X(NeverNull, "never-null", "The pointer leads to an object.") \
  X(KnownValue, "known-value", "What is known of its operands' bits and ranges leaves one result.") \
  X(KnownComparison, "known-comparison", "What is known of the two sides decides it.") \
  X(CannotOverflow, "cannot-overflow", "The operands' ranges keep the result in range, or nothing asks.") \
  X(BoundProduct, "bound-product", "A product with a constant overflows just where its other factor is above a bound.") \
  X(ConstantToTheRight, "constant-to-the-right", "One order of operands serves all later rules.") \
  X(FoldIntoChoice, "fold-into-choice", "An operation on a choice of constants is a choice of the results.") \
  X(SinkThroughPhi, "sink-through-phi", "What is done on every way in can be done once, after they meet.") \
  X(TwinPhi, "twin-phi", "Another phi of the block gets the same values on every way in.") \
  X(RebuiltAggregate, "rebuilt-aggregate", "All the parts are put back where they were taken from.") \
  X(CombineLanes, "combine-lanes", "Two vectors of constants in a row are one.") \
  X(Resize, "compute-in-type", "The whole expression can be done in the type that is wanted, with no cast.") \
  X(TraceBytes, "trace-bytes", "Each byte comes from one value in reverse, or from neighbouring memory.") \
  X(SwapTwice, "swap-twice", "Two byte swaps cancel, also across a test for equality.") \
  X(ImpliedCondition, "implied-condition", "One of the two conditions decides the other.") \
  X(JoinRanges, "join-ranges", "The numbers that pass the two tests form one range.") \
  X(CompareAddresses, "compare-addresses", "Pointers compare as their addresses, or their offsets in one object, do.") \
  X(PointerDifference, "pointer-difference", "Two addresses in one object differ by their offsets.") \
  X(SplitAddress, "split-address", "An address adds one scaled index at a time, and its constant last.") \
  X(SmallCopy, "small-copy", "A copy or a fill of one word is a load and a store.") \
  X(NoEffect, "no-effect", "It does nothing that can be seen.") \
  X(AnswerIntrinsic, "answer-intrinsic", "What the intrinsic asks of the compiler is known by now.") \
  X(LoadAsType, "load-as-type", "The bytes can be loaded as the type that is wanted.") \
  X(SplitAggregate, "split-aggregate", "A part can be had without the whole.") \
  X(NarrowFloat, "narrow-float", "The operands are floats, and a double's digits would not change the result.") \
  X(Reciprocal, "reciprocal", "The reciprocal is exact, or `arcp` allows it not to be.")
// clang-format on

enum class Rewrite : uint8_t {
#define PASSLENS_ENUMERATOR(enumerator, name, reason) enumerator,
  PASSLENS_REWRITES(PASSLENS_ENUMERATOR)
#undef PASSLENS_ENUMERATOR
};

struct RewriteInfo {
  std::string_view name;
  std::string_view reason;
};

#define PASSLENS_INFO(enumerator, name, reason) {name, reason},
inline constexpr RewriteInfo kRewrites[] = {PASSLENS_REWRITES(PASSLENS_INFO)};
#undef PASSLENS_INFO

}  // namespace passlens::rules
