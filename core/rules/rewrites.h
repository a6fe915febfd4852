// The rewrites that no pattern says well. They are C++, but have names and reasons as rules do, and can be turned off.
#pragma once

#include <cstdint>
#include <string_view>

namespace passlens::rules {

// clang-format off
#define PASSLENS_REWRITES(X) \
  X(FoldConstants, "fold-constants", "All the operands are known.") \
  X(PoisonOperand, "poison-operand", "Poison spreads, a choice may pass over it, and `undef` may be any number.") \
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
  X(ReverseBits, "reverse-bits", "Each bit comes from one value, in reverse.") \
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
  X(Reciprocal, "reciprocal", "The reciprocal is exact, or `arcp` allows it not to be.") \
  X(AppendNothing, "append-nothing", "An empty string adds nothing to another.") \
  X(CallToIntrinsic, "call-to-intrinsic", "The intrinsic does the same, and every pass knows it.") \
  X(CompareConstants, "compare-constants", "Both texts are known.") \
  X(CompareNothing, "compare-nothing", "No bytes, or the same ones, compare equal.") \
  X(CompareOneByte, "compare-one-byte", "The first byte decides the comparison.") \
  X(ExactMath, "exact-math", "The arguments are known, and the result needs no rounding.") \
  X(FprintfToFputs, "fprintf-to-fputs", "The format only passes a string on.") \
  X(IsasciiToRange, "isascii-to-range", "The ASCII letters are those below 128.") \
  X(IsdigitToRange, "isdigit-to-range", "The digits are ten neighbours in every locale.") \
  X(MemcmpToWords, "memcmp-to-words", "Only equality is asked, which one word of each shows.") \
  X(PowIsOne, "pow-is-one", "One to any power, and anything to the power of zero, is one.") \
  X(PowOfOne, "pow-of-one", "The first power is the number itself.") \
  X(PowToProduct, "pow-to-product", "A small whole power is a product.") \
  X(PowToReciprocal, "pow-to-reciprocal", "The power of minus one is a quotient.") \
  X(PowToSqrt, "pow-to-sqrt", "The power of one half is a root.") \
  X(PrintNothing, "print-nothing", "There is nothing to print.") \
  X(PrintToFputc, "print-to-fputc", "One letter is printed.") \
  X(PrintToFwrite, "print-to-fwrite", "The length of the text is known.") \
  X(PrintfToPutchar, "printf-to-putchar", "One letter is printed, and no format is needed.") \
  X(PrintfToPuts, "printf-to-puts", "One line is printed, and no format is needed.") \
  X(PutsToPutchar, "puts-to-putchar", "An empty line is one letter.") \
  X(ReallocToMalloc, "realloc-to-malloc", "There is no old block to keep.") \
  X(SearchConstant, "search-constant", "The text that is searched is known.") \
  X(SearchNothing, "search-nothing", "What is searched, or searched for, is empty.") \
  X(SearchOneLetter, "search-one-letter", "What is searched for is one letter.") \
  X(SnprintfOnlyMeasures, "snprintf-only-measures", "There is no room to write to, and the length is known.") \
  X(SprintfToMemcpy, "sprintf-to-memcpy", "The text that is written is known.") \
  X(SprintfToStores, "sprintf-to-stores", "One letter and its end are written.") \
  X(SprintfToStrcpy, "sprintf-to-strcpy", "The format only copies a string.") \
  X(SqrtToFloat, "sqrt-to-float", "The root of a float rounds the same by way of a double.") \
  X(StrcatToMemcpy, "strcat-to-memcpy", "The length of what is appended is known.") \
  X(StrchrToStrlen, "strchr-to-strlen", "The only zero byte of a string is its end.") \
  X(StrcpyToMemcpy, "strcpy-to-memcpy", "The length of what is copied is known.") \
  X(StrlenOfChoice, "strlen-of-choice", "The string is one of two whose lengths are known.") \
  X(StrlenOfConstant, "strlen-of-constant", "The string is known.") \
  X(StrlenTestedForZero, "strlen-tested-for-zero", "A string is empty if its first byte is zero.") \
  X(StrncpyToMemcpy, "strncpy-to-memcpy", "The text and the room for it are known.") \
  X(ToasciiToMask, "toascii-to-mask", "ASCII has seven bits.") \
  X(FreeOfNull, "free-of-null", "Freeing a null pointer does nothing.") \
  X(MallocToCalloc, "malloc-to-calloc", "The whole new block is set to zero.") \
  X(UnusedAllocation, "unused-allocation", "Nothing reads the block, so it need not exist.")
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

constexpr std::string_view nameOf(Rewrite rewrite) {
  return kRewrites[static_cast<uint8_t>(rewrite)].name;
}

}  // namespace passlens::rules
