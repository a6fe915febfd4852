// Each operation computes its exact result, or enough bits of it and whether any more follow, and rounds once.
#include "core/support/exact_float.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/support/unpacked_float.h"

namespace passlens {
namespace {

using Kind = UnpackedFloat::Kind;

double asDouble(const WideInteger& bits) {
  return std::bit_cast<double>(bits.low64());
}
float asSingle(const WideInteger& bits) {
  return std::bit_cast<float>(static_cast<uint32_t>(bits.low64()));
}
WideInteger bitsOf(double value) {
  return {64, std::bit_cast<uint64_t>(value)};
}
WideInteger bitsOf(float value) {
  return {32, std::bit_cast<uint32_t>(value)};
}

// Hosts agree on `float` and `double` arithmetic, except on the bits of a NaN.
template <typename Operation>
std::optional<WideInteger> onHost(FloatFormat format, const WideInteger& left, const WideInteger& right,
                                  Operation operation) {
  if (format == FloatFormat::Double) {
    const double result = operation(asDouble(left), asDouble(right));
    return std::isnan(result) ? std::nullopt : std::optional(bitsOf(result));
  }
  if (format == FloatFormat::Single) {
    const float result = operation(asSingle(left), asSingle(right));
    return std::isnan(result) ? std::nullopt : std::optional(bitsOf(result));
  }
  return std::nullopt;
}

UnpackedFloat quieted(UnpackedFloat value) {
  if (value.isNan()) {
    value.significand.setBit(value.significand.width() - 1);
  }
  return value;
}

template <typename Operation>
WideInteger compute(FloatFormat format, const WideInteger& leftBits, const WideInteger& rightBits,
                    Operation operation) {
  const UnpackedFloat left = unpackFloat(format, leftBits);
  const UnpackedFloat right = unpackFloat(format, rightBits);
  if (left.isNan() || right.isNan()) {
    return packFloat(format, quieted(left.isNan() ? left : right));
  }
  return packFloat(format, operation(left, right));
}

UnpackedFloat exactDifference(const UnpackedFloat& left, UnpackedFloat right) {
  right.negative = !right.negative;
  return exactSum(left, right);
}

UnpackedFloat exactProduct(const UnpackedFloat& left, const UnpackedFloat& right) {
  const bool negative = left.negative != right.negative;
  if (left.isInfinity() || right.isInfinity()) {
    return left.isZero() || right.isZero() ? UnpackedFloat::invalid() : UnpackedFloat::infinity(negative);
  }
  const uint32_t width = left.significand.width() + right.significand.width();
  return {Kind::Finite, negative, left.exponent + right.exponent,
          left.significand.zeroExtend(width) * right.significand.zeroExtend(width)};
}

UnpackedFloat quotientOf(const UnpackedFloat& left, const UnpackedFloat& right, uint32_t precision) {
  const bool negative = left.negative != right.negative;
  if ((left.isInfinity() && right.isInfinity()) || (left.isZero() && right.isZero())) {
    return UnpackedFloat::invalid();
  }
  if (left.isInfinity() || right.isZero()) {
    return UnpackedFloat::infinity(negative);
  }
  if (left.isZero() || right.isInfinity()) {
    return UnpackedFloat::zero(negative);
  }
  const uint32_t width = std::max(left.significand.activeBits(), right.significand.activeBits() + precision + 3);
  const int32_t unit = left.ceilingExponent() - static_cast<int32_t>(width);
  WideInteger quotient;
  WideInteger remainder;
  left.alignedTo(unit, width).divide(right.significand.zeroExtend(width), quotient, remainder);
  if (!remainder.isZero()) {
    quotient.setBit(0);
  }
  return {Kind::Finite, negative, unit - right.exponent, quotient};
}

UnpackedFloat remainderOf(const UnpackedFloat& left, const UnpackedFloat& right) {
  if (left.isInfinity() || right.isZero()) {
    return UnpackedFloat::invalid();
  }
  if (right.isInfinity() || left.isZero() || left.ceilingExponent() < right.ceilingExponent()) {
    return left;
  }
  const int32_t unit = std::min(left.exponent, right.exponent);
  const auto width = static_cast<uint32_t>(left.ceilingExponent() - unit);
  return {Kind::Finite, left.negative, unit, left.alignedTo(unit, width).urem(right.alignedTo(unit, width))};
}

UnpackedFloat rootOf(const UnpackedFloat& value, uint32_t precision) {
  if (value.isNan() || value.isZero()) {
    return quieted(value);
  }
  if (value.negative || value.isInfinity()) {
    return value.negative ? UnpackedFloat::invalid() : value;
  }
  const int32_t unit = (value.exponent - static_cast<int32_t>(2 * (precision + 3))) & ~1;
  const auto bits = static_cast<uint32_t>(value.ceilingExponent() - unit);
  const WideInteger square = value.alignedTo(unit, bits + 2);
  // Newton's iteration falls from any overestimate to the root's floor.
  WideInteger root = WideInteger::oneBit(square.width(), (bits + 1) / 2);
  while (true) {
    const WideInteger next = (root + square.udiv(root)).lshr(1);
    if (!next.ult(root)) {
      break;
    }
    root = next;
  }
  if (root * root != square) {
    root.setBit(0);
  }
  return {Kind::Finite, false, unit / 2, root};
}

WideInteger powerOfFive(uint32_t power) {
  const uint32_t width = (power * 7 / 3) + 3;
  WideInteger result(width, 1);
  for (int position = 31 - std::countl_zero(power); position >= 0; --position) {
    result = result * result * WideInteger(width, ((power >> position) & 1) != 0 ? 5 : 1);
  }
  return result;
}

// The value of decimal digits, none of them a leading or trailing zero, times a power of ten.
UnpackedFloat scaledDigits(FloatFormat format, std::string digits, int64_t power, bool negative) {
  // No format reaches 1e5000 or 1e-5000, and no halfway point between two floats has 12,000 digits.
  constexpr int64_t kLargestMagnitude = 5000;
  constexpr size_t kDecidingDigits = 12000;
  const int64_t magnitude = power + static_cast<int64_t>(digits.size());
  if (digits.empty() || magnitude < -kLargestMagnitude) {
    return UnpackedFloat::zero(negative);
  }
  if (magnitude > kLargestMagnitude) {
    return UnpackedFloat::infinity(negative);
  }
  if (digits.size() > kDecidingDigits) {
    digits.resize(kDecidingDigits);
    digits += '1';
  }
  const auto exponent = static_cast<int32_t>(magnitude - static_cast<int64_t>(digits.size()));
  const auto width = static_cast<uint32_t>((digits.size() * 10 / 3) + 1);
  const UnpackedFloat whole{Kind::Finite, negative, exponent,
                            WideInteger::fromDecimal(width, digits).value_or(WideInteger())};
  const UnpackedFloat fives{Kind::Finite, false, 0, powerOfFive(static_cast<uint32_t>(std::abs(exponent)))};
  return exponent >= 0 ? exactProduct(whole, fives) : quotientOf(whole, fives, floatPrecision(format));
}

bool takeSign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  text.remove_prefix(negative || text.starts_with('+') ? 1 : 0);
  return negative;
}

std::string_view takeDigits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

}  // namespace

WideInteger floatZero(FloatFormat format, bool negative) {
  return packFloat(format, UnpackedFloat::zero(negative));
}

WideInteger floatInfinity(FloatFormat format, bool negative) {
  return packFloat(format, UnpackedFloat::infinity(negative));
}

WideInteger floatQuietNan(FloatFormat format) {
  return packFloat(format, UnpackedFloat::invalid());
}

FloatClass floatClassify(FloatFormat format, const WideInteger& value) {
  const UnpackedFloat number = unpackFloat(format, value);
  if (number.isNan()) {
    return number.significand.isNegative() ? FloatClass::QuietNan : FloatClass::SignalingNan;
  }
  if (number.isInfinity() || number.isZero()) {
    return number.isZero() ? FloatClass::Zero : FloatClass::Infinity;
  }
  return isSubnormal(format, number) ? FloatClass::Subnormal : FloatClass::Normal;
}

bool floatIsNan(FloatFormat format, const WideInteger& value) {
  return unpackFloat(format, value).isNan();
}

bool floatIsNegative(FloatFormat format, const WideInteger& value) {
  return format == FloatFormat::PairOfDoubles ? value.bit(63) : value.isNegative();
}

FloatOrder floatCompare(FloatFormat format, const WideInteger& left, const WideInteger& right) {
  if (format == FloatFormat::Double || format == FloatFormat::Single) {
    const double first = format == FloatFormat::Double ? asDouble(left) : asSingle(left);
    const double second = format == FloatFormat::Double ? asDouble(right) : asSingle(right);
    if (first < second || first > second) {
      return first < second ? FloatOrder::Less : FloatOrder::Greater;
    }
    return first == second ? FloatOrder::Equal : FloatOrder::Unordered;
  }
  const UnpackedFloat first = unpackFloat(format, left);
  const UnpackedFloat second = unpackFloat(format, right);
  if (first.isNan() || second.isNan()) {
    return FloatOrder::Unordered;
  }
  const UnpackedFloat difference = exactDifference(first, second);
  if (difference.isZero() || difference.isNan()) {
    return FloatOrder::Equal;
  }
  return difference.negative ? FloatOrder::Less : FloatOrder::Greater;
}

WideInteger floatNegate(FloatFormat format, const WideInteger& value) {
  WideInteger signs = WideInteger::signedMinimum(value.width());
  if (format == FloatFormat::PairOfDoubles) {
    signs.setBit(63);
  }
  return value ^ signs;
}

WideInteger floatAbsolute(FloatFormat format, const WideInteger& value) {
  return floatIsNegative(format, value) ? floatNegate(format, value) : value;
}

WideInteger floatCopySign(FloatFormat format, const WideInteger& magnitude, const WideInteger& sign) {
  const bool same = floatIsNegative(format, magnitude) == floatIsNegative(format, sign);
  return same ? magnitude : floatNegate(format, magnitude);
}

WideInteger floatAdd(FloatFormat format, const WideInteger& left, const WideInteger& right) {
  const auto quick = onHost(format, left, right, [](auto first, auto second) { return first + second; });
  return quick ? *quick : compute(format, left, right, exactSum);
}

WideInteger floatSubtract(FloatFormat format, const WideInteger& left, const WideInteger& right) {
  const auto quick = onHost(format, left, right, [](auto first, auto second) { return first - second; });
  return quick ? *quick : compute(format, left, right, exactDifference);
}

WideInteger floatMultiply(FloatFormat format, const WideInteger& left, const WideInteger& right) {
  const auto quick = onHost(format, left, right, [](auto first, auto second) { return first * second; });
  return quick ? *quick : compute(format, left, right, exactProduct);
}

WideInteger floatDivide(FloatFormat format, const WideInteger& left, const WideInteger& right) {
  if (const auto quick = onHost(format, left, right, [](auto first, auto second) { return first / second; })) {
    return *quick;
  }
  return compute(format, left, right, [format](const UnpackedFloat& first, const UnpackedFloat& second) {
    return quotientOf(first, second, floatPrecision(format));
  });
}

WideInteger floatRemainder(FloatFormat format, const WideInteger& left, const WideInteger& right) {
  return compute(format, left, right, remainderOf);
}

WideInteger floatFusedMultiplyAdd(FloatFormat format, const WideInteger& left, const WideInteger& right,
                                  const WideInteger& addend) {
  const UnpackedFloat third = unpackFloat(format, addend);
  return compute(format, left, right, [&third](const UnpackedFloat& first, const UnpackedFloat& second) {
    if (third.isNan()) {
      return quieted(third);
    }
    const UnpackedFloat product = exactProduct(first, second);
    return product.isNan() ? product : exactSum(product, third);
  });
}

WideInteger floatSquareRoot(FloatFormat format, const WideInteger& value) {
  const auto quick = onHost(format, value, value, [](auto number, auto) { return std::sqrt(number); });
  return quick ? *quick : packFloat(format, rootOf(unpackFloat(format, value), floatPrecision(format)));
}

WideInteger floatRoundToIntegral(FloatFormat format, const WideInteger& value, RoundingMode mode) {
  const UnpackedFloat number = unpackFloat(format, value);
  return packFloat(format, number.kind == Kind::Finite ? roundToUnit(number, 0, mode) : quieted(number));
}

WideInteger floatScale(FloatFormat format, const WideInteger& value, int32_t power) {
  constexpr int32_t kPastEveryRange = 100000;
  UnpackedFloat number = quieted(unpackFloat(format, value));
  number.exponent += std::clamp(power, -kPastEveryRange, kPastEveryRange);
  return packFloat(format, number);
}

WideInteger floatConvert(FloatFormat from, FloatFormat to, const WideInteger& value) {
  if (from == FloatFormat::Single && to == FloatFormat::Double && !std::isnan(asSingle(value))) {
    return bitsOf(static_cast<double>(asSingle(value)));
  }
  return packFloat(to, quieted(unpackFloat(from, value)));
}

std::optional<WideInteger> floatConvertExactly(FloatFormat from, FloatFormat to, const WideInteger& value) {
  if (from == to) {
    return value;
  }
  const WideInteger result = packFloat(to, unpackFloat(from, value));
  return packFloat(from, unpackFloat(to, result)) == value ? std::optional(result) : std::nullopt;
}

WideInteger floatFromInteger(FloatFormat format, const WideInteger& integer, bool isSigned) {
  const bool negative = isSigned && integer.isNegative();
  return packFloat(format, {Kind::Finite, negative, 0, negative ? -integer : integer});
}

std::optional<WideInteger> floatToInteger(FloatFormat format, const WideInteger& value, uint32_t width, bool isSigned) {
  const UnpackedFloat number = unpackFloat(format, value);
  if (number.kind != Kind::Finite) {
    return std::nullopt;
  }
  const UnpackedFloat whole = roundToUnit(number, 0, RoundingMode::TowardZero);
  if (whole.isZero()) {
    return WideInteger(width, 0);
  }
  if (whole.ceilingExponent() > static_cast<int32_t>(width) || (whole.negative && !isSigned)) {
    return std::nullopt;
  }
  const WideInteger magnitude = whole.alignedTo(0, width);
  const WideInteger result = whole.negative ? -magnitude : magnitude;
  return isSigned && result.isNegative() != whole.negative ? std::nullopt : std::optional(result);
}

WideInteger floatToIntegerSaturating(FloatFormat format, const WideInteger& value, uint32_t width, bool isSigned) {
  if (const auto exact = floatToInteger(format, value, width, isSigned)) {
    return *exact;
  }
  if (floatIsNan(format, value)) {
    return {width, 0};
  }
  const WideInteger largest = isSigned ? WideInteger::signedMaximum(width) : WideInteger::allOnes(width);
  return floatIsNegative(format, value) ? ~largest : largest;
}

WideInteger floatFromDouble(FloatFormat format, double value) {
  return floatConvert(FloatFormat::Double, format,
                      std::isnan(value) ? floatQuietNan(FloatFormat::Double) : bitsOf(value));
}

double floatToDouble(FloatFormat format, const WideInteger& value) {
  return asDouble(format == FloatFormat::Double ? value : floatConvert(format, FloatFormat::Double, value));
}

std::optional<WideInteger> floatFromDecimal(FloatFormat format, std::string_view text) {
  const bool negative = takeSign(text);
  std::string digits(takeDigits(text));
  int64_t power = 0;
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    const std::string_view fraction = takeDigits(text);
    digits += fraction;
    power -= static_cast<int64_t>(fraction.size());
  }
  if (text.starts_with('e') || text.starts_with('E')) {
    text.remove_prefix(1);
    const bool negativePower = takeSign(text);
    const std::string_view powerDigits = takeDigits(text);
    if (powerDigits.empty()) {
      return std::nullopt;
    }
    int64_t written = 0;
    for (const char digit : powerDigits) {
      written = std::min((written * 10) + (digit - '0'), int64_t{1} << 40);
    }
    power += negativePower ? -written : written;
  }
  if (digits.empty() || !text.empty()) {
    return std::nullopt;
  }
  const size_t length = digits.find_last_not_of('0') + 1;
  power += static_cast<int64_t>(digits.size() - length);
  digits.resize(length);
  digits.erase(0, digits.find_first_not_of('0'));
  return packFloat(format, scaledDigits(format, std::move(digits), power, negative));
}

}  // namespace passlens
