// Numbers of which some bits are `undef` or were never written, as in a struct with padding that travels as an integer.
// A bit of a result is defined if it is the same whatever those bits are. The rules find every such bit for what
// compilers do to packed fields: masks, shifts, sums, comparisons and choices.
#pragma once

#include <optional>
#include <span>

#include "core/ir/instruction.h"
#include "core/ir/types.h"
#include "core/support/wide_integer.h"

namespace passlens::interpreter {

struct PartlyDefined {
  // Zero where it is undefined, so this is also the least value that it can have.
  WideInteger bits;
  WideInteger undefined;

  static PartlyDefined exactly(const WideInteger& value) { return {value, WideInteger(value.width(), 0)}; }
  static PartlyDefined unknown(uint32_t width) { return {WideInteger(width, 0), WideInteger::allOnes(width)}; }
  static PartlyDefined masked(const WideInteger& value, const WideInteger& mask) { return {value & ~mask, mask}; }
  bool isDefined() const { return undefined.isZero(); }
  WideInteger greatest() const { return bits | undefined; }
  PartlyDefined resize(uint32_t width) const { return {bits.zeroExtend(width), undefined.zeroExtend(width)}; }
};

PartlyDefined add(const PartlyDefined& left, const PartlyDefined& right);
// What is known of a number that is one of the two.
PartlyDefined either(const PartlyDefined& first, const PartlyDefined& second);

// One lane, as `foldScalar` takes it; nothing for poison. A flag such as `nsw` is taken to hold.
std::optional<PartlyDefined> foldPartly(const TypeStore& types, const Instruction& header, TypeId operandType,
                                        TypeId resultType, uint32_t width, std::span<const PartlyDefined> operands);

}  // namespace passlens::interpreter
