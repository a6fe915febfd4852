// The encodings of the floating-point formats, and rounding.
#include "core/support/unpacked_float.h"

#include <algorithm>

namespace passlens {
namespace {

struct Encoding {
  uint32_t width;
  uint32_t precision;
  uint32_t exponentBits;

  uint32_t fractionBits() const { return precision - 1; }
  uint32_t exponentPosition() const { return width - 1 - exponentBits; }
  uint32_t specialField() const { return (1U << exponentBits) - 1; }
  int32_t bias() const { return static_cast<int32_t>(specialField() / 2); }
  int32_t smallestUnit() const { return 1 - bias() - static_cast<int32_t>(fractionBits()); }
};

constexpr Encoding kEncodings[] = {{16, 11, 5},  {16, 8, 8},     {32, 24, 8},   {64, 53, 11},
                                   {80, 64, 15}, {128, 113, 15}, {128, 106, 11}};

const Encoding& encodingOf(FloatFormat format) {
  return kEncodings[static_cast<uint8_t>(format)];
}

UnpackedFloat unpackSingleNumber(FloatFormat format, const WideInteger& bits) {
  const Encoding& encoding = encodingOf(format);
  const auto field = static_cast<uint32_t>(bits.extract(encoding.exponentPosition(), encoding.exponentBits).low64());
  const bool negative = bits.isNegative();
  WideInteger fraction = bits.truncate(encoding.fractionBits());
  const bool leadingOne = format == FloatFormat::X87 ? bits.bit(encoding.fractionBits()) : field != 0;
  if (field != 0 && !leadingOne) {
    // The x87 refuses an encoding whose explicit leading bit contradicts its exponent.
    return UnpackedFloat::invalid();
  }
  if (field == encoding.specialField()) {
    return {fraction.isZero() ? UnpackedFloat::Kind::Infinity : UnpackedFloat::Kind::Nan, negative, 0, fraction};
  }
  fraction = fraction.zeroExtend(encoding.precision);
  if (leadingOne) {
    fraction.setBit(encoding.fractionBits());
  }
  const int32_t exponent = encoding.smallestUnit() + static_cast<int32_t>(std::max(field, 1U)) - 1;
  return {UnpackedFloat::Kind::Finite, negative, exponent, fraction};
}

WideInteger assemble(const Encoding& encoding, bool negative, uint32_t field, const WideInteger& significand) {
  WideInteger bits = significand.zeroExtend(encoding.width);
  if (field != 0) {
    // Only the x87 keeps this bit: elsewhere the exponent overwrites it.
    bits.setBit(encoding.fractionBits());
  }
  bits.insert(encoding.exponentPosition(), WideInteger(encoding.exponentBits, field));
  if (negative) {
    bits.setBit(encoding.width - 1);
  }
  return bits;
}

WideInteger packSingleNumber(FloatFormat format, const UnpackedFloat& value) {
  const Encoding& encoding = encodingOf(format);
  if (value.isNan()) {
    const uint32_t have = value.significand.width();
    const uint32_t want = encoding.fractionBits();
    WideInteger payload = have > want ? value.significand.extract(have - want, want)
                                      : value.significand.zeroExtend(want).shl(want - have);
    if (payload.isZero()) {
      payload.setBit(want - 1);
    }
    return assemble(encoding, value.negative, encoding.specialField(), payload);
  }
  if (value.isZero() || value.isInfinity()) {
    return assemble(encoding, value.negative, value.isZero() ? 0 : encoding.specialField(), {});
  }
  int32_t unit = std::max(value.ceilingExponent() - static_cast<int32_t>(encoding.precision), encoding.smallestUnit());
  WideInteger significand = roundToUnit(value, unit, RoundingMode::NearestEven).alignedTo(unit, encoding.precision + 1);
  if (significand.bit(encoding.precision)) {
    significand = significand.lshr(1);
    ++unit;
  }
  const auto field =
      static_cast<uint32_t>(significand.bit(encoding.fractionBits()) ? unit - encoding.smallestUnit() + 1 : 0);
  if (field >= encoding.specialField()) {
    return assemble(encoding, value.negative, encoding.specialField(), {});
  }
  return assemble(encoding, value.negative, field, significand);
}

}  // namespace

uint32_t floatWidth(FloatFormat format) {
  return encodingOf(format).width;
}
uint32_t floatPrecision(FloatFormat format) {
  return encodingOf(format).precision;
}
int32_t floatMaximumExponent(FloatFormat format) {
  return encodingOf(format).bias();
}

bool isSubnormal(FloatFormat format, const UnpackedFloat& value) {
  return value.ceilingExponent() <= 1 - encodingOf(format).bias();
}

UnpackedFloat unpackFloat(FloatFormat format, const WideInteger& bits) {
  if (format != FloatFormat::PairOfDoubles) {
    return unpackSingleNumber(format, bits);
  }
  const UnpackedFloat high = unpackSingleNumber(FloatFormat::Double, bits.extract(0, 64));
  const UnpackedFloat low = unpackSingleNumber(FloatFormat::Double, bits.extract(64, 64));
  const bool bothCount = high.kind == UnpackedFloat::Kind::Finite && low.kind == high.kind && !low.isZero();
  return bothCount ? exactSum(high, low) : high;
}

WideInteger packFloat(FloatFormat format, const UnpackedFloat& value) {
  if (format != FloatFormat::PairOfDoubles) {
    return packSingleNumber(format, value);
  }
  const Encoding& pair = encodingOf(format);
  const int32_t unit = std::max(value.ceilingExponent() - static_cast<int32_t>(pair.precision),
                                encodingOf(FloatFormat::Double).smallestUnit());
  const bool finite = value.kind == UnpackedFloat::Kind::Finite;
  const UnpackedFloat rounded = finite ? roundToUnit(value, unit, RoundingMode::NearestEven) : value;
  const WideInteger highBits = packSingleNumber(FloatFormat::Double, rounded);
  WideInteger bits = highBits.zeroExtend(pair.width);
  UnpackedFloat high = unpackSingleNumber(FloatFormat::Double, highBits);
  if (high.kind == UnpackedFloat::Kind::Finite) {
    high.negative = !high.negative;
    bits.insert(64, packSingleNumber(FloatFormat::Double, exactSum(rounded, high)));
  }
  return bits;
}

UnpackedFloat roundToUnit(const UnpackedFloat& value, int32_t unitExponent, RoundingMode mode) {
  if (value.exponent >= unitExponent || value.isZero()) {
    return value;
  }
  const auto dropped = static_cast<uint32_t>(unitExponent - value.exponent);
  const WideInteger& digits = value.significand;
  WideInteger kept = digits.extract(dropped, std::max(digits.activeBits(), dropped) - dropped + 1);
  const bool half = dropped <= digits.width() && digits.bit(dropped - 1);
  const bool belowHalf = digits.countTrailingZeros() < dropped - 1;
  bool increment = false;
  if (mode == RoundingMode::NearestEven) {
    increment = half && (belowHalf || kept.bit(0));
  } else if (mode == RoundingMode::NearestAway) {
    increment = half;
  } else if (mode != RoundingMode::TowardZero) {
    increment = (half || belowHalf) && value.negative == (mode == RoundingMode::Down);
  }
  kept = kept + WideInteger(kept.width(), increment ? 1 : 0);
  return {UnpackedFloat::Kind::Finite, value.negative, unitExponent, kept};
}

UnpackedFloat exactSum(const UnpackedFloat& left, const UnpackedFloat& right) {
  if (left.isInfinity() && right.isInfinity() && left.negative != right.negative) {
    return UnpackedFloat::invalid();
  }
  if (left.isZero() && right.isZero()) {
    return UnpackedFloat::zero(left.negative && right.negative);
  }
  if (left.isInfinity() || right.isZero()) {
    return left;
  }
  if (right.isInfinity() || left.isZero()) {
    return right;
  }
  const int32_t unit = std::min(left.exponent, right.exponent);
  const auto width = static_cast<uint32_t>(std::max(left.ceilingExponent(), right.ceilingExponent()) - unit + 2);
  const WideInteger first = left.alignedTo(unit, width);
  const WideInteger second = right.alignedTo(unit, width);
  const WideInteger sum = (left.negative ? -first : first) + (right.negative ? -second : second);
  return {UnpackedFloat::Kind::Finite, sum.isNegative(), unit, sum.abs()};
}

}  // namespace passlens
