// The working form of `exact_float.h`: a number as sign, integer and power of two, on which sums and products are
// exact.
#pragma once

#include "core/support/exact_float.h"

namespace passlens {

struct UnpackedFloat {
  enum class Kind : uint8_t { Finite, Infinity, Nan };

  Kind kind = Kind::Finite;
  bool negative = false;
  int32_t exponent = 0;
  // Of any width. For a NaN, the fraction field, whose top bit says quiet.
  WideInteger significand;

  static UnpackedFloat infinity(bool negative) { return {Kind::Infinity, negative, 0, {}}; }
  static UnpackedFloat zero(bool negative) { return {Kind::Finite, negative, 0, {}}; }
  static UnpackedFloat invalid() { return {Kind::Nan, false, 0, WideInteger(1, 1)}; }
  bool isNan() const { return kind == Kind::Nan; }
  bool isInfinity() const { return kind == Kind::Infinity; }
  bool isZero() const { return kind == Kind::Finite && significand.isZero(); }
  // The magnitude is below two to this power.
  int32_t ceilingExponent() const { return exponent + static_cast<int32_t>(significand.activeBits()); }
  // The significand as it is when counted in units of two to a power not above `exponent`.
  WideInteger alignedTo(int32_t unitExponent, uint32_t width) const {
    return significand.zeroExtend(width).shl(static_cast<uint32_t>(exponent - unitExponent));
  }
};

UnpackedFloat unpackFloat(FloatFormat format, const WideInteger& bits);
// Rounds to nearest. An inexact input marks that in its lowest bit, at least two bits below the format's last.
WideInteger packFloat(FloatFormat format, const UnpackedFloat& value);
bool isSubnormal(FloatFormat format, const UnpackedFloat& value);
// Rounds a finite value to a multiple of two to a power.
UnpackedFloat roundToUnit(const UnpackedFloat& value, int32_t unitExponent, RoundingMode mode);
// Neither operand is a NaN.
UnpackedFloat exactSum(const UnpackedFloat& left, const UnpackedFloat& right);

}  // namespace passlens
