#include "core/support/float_text.h"

#include <algorithm>
#include <cstdlib>

#include "core/support/text.h"
#include "core/support/unpacked_float.h"

namespace passlens {
namespace {

// The number 0.DIGITS times ten to the power `point`. Zero has no digits, and no other number ends in a zero.
struct Decimal {
  std::string digits;
  int point = 1;

  char digit(int index) const { return index >= 0 && index < static_cast<int>(digits.size()) ? digits[index] : '0'; }
  void trim() { digits.resize(digits.find_last_not_of('0') + 1); }

  // To nearest, with ties to even.
  void roundTo(int count) {
    if (count >= static_cast<int>(digits.size())) {
      return;
    }
    const bool isTie = digit(count) == '5' && count + 1 == static_cast<int>(digits.size());
    const bool goesUp = isTie ? digit(count - 1) % 2 != 0 : digit(count) >= '5';
    digits.resize(std::max(count, 0));
    if (!goesUp) {
      trim();
      return;
    }
    digits.resize(digits.find_last_not_of('9') + 1);
    if (digits.empty()) {
      digits = "0";
      ++point;
    }
    ++digits.back();
  }

  // The digits before position `end`, which are at least one, then a point and so many more.
  std::string spell(int end, int decimals, bool keepsPoint) const {
    std::string text = end > 0 ? "" : "0";
    for (int index = 0; index < end; ++index) {
      text += digit(index);
    }
    text += decimals > 0 || keepsPoint ? "." : "";
    for (int index = 0; index < decimals; ++index) {
      text += digit(end + index);
    }
    return text;
  }
};

// Dividing by two is multiplying by five and moving the point.
Decimal toDecimal(const UnpackedFloat& value) {
  if (value.isZero()) {
    return {};
  }
  const auto count = static_cast<uint32_t>(std::abs(value.exponent));
  const uint32_t width = value.significand.width() + (value.exponent >= 0 ? count : (count * 7 / 3) + 1);
  WideInteger whole = value.significand.zeroExtend(width);
  if (value.exponent >= 0) {
    whole = whole.shl(count);
  } else {
    WideInteger power(width, 5);
    for (uint32_t rest = count; rest != 0; rest /= 2, power = power * power) {
      whole = rest % 2 != 0 ? whole * power : whole;
    }
  }
  Decimal decimal{whole.toDecimal(false)};
  decimal.point = static_cast<int>(decimal.digits.size()) + std::min(value.exponent, 0);
  decimal.trim();
  return decimal;
}

std::string spellExponent(char letter, int exponent, bool hasTwoDigits) {
  return std::string{letter, exponent < 0 ? '-' : '+'} + (hasTwoDigits && std::abs(exponent) < 10 ? "0" : "") +
         std::to_string(std::abs(exponent));
}

// The point stands where the encoding has whole digits after it: so the x87's first digit has four bits, and a double's
// has one.
std::string toHexadecimal(FloatFormat format, const UnpackedFloat& value, int precision, bool keepsPoint) {
  const auto stored = static_cast<int>((std::max(floatPrecision(format), value.significand.width()) - 1) / 4);
  const int kept = precision < 0 ? stored : std::min(precision, stored);
  const int unit = value.exponent + ((stored - kept) * 4);
  int exponent = value.isZero() ? 0 : value.exponent + (stored * 4);
  const UnpackedFloat rounded = roundToUnit(value, unit, RoundingMode::NearestEven);
  std::string digits = rounded.significand.zeroExtend((kept + 2) * 4).toHexadecimal();
  if (digits[0] == '0') {
    digits.erase(0, 1);
  } else {
    digits.pop_back();
    exponent += 4;
  }
  digits.resize(precision < 0 ? std::max<size_t>(digits.find_last_not_of('0') + 1, 1) : size_t{1} + precision, '0');
  std::transform(digits.begin(), digits.end(), digits.begin(), [](char digit) { return digit | 0x20; });
  return digits.insert(1, digits.size() > 1 || keepsPoint ? "." : "") + spellExponent('p', exponent, false);
}

}  // namespace

std::string floatToText(FloatFormat format, const WideInteger& value, char conversion, int precision, bool keepsPoint) {
  const UnpackedFloat unpacked = unpackFloat(format, value);
  if (conversion == 'a') {
    return toHexadecimal(format, unpacked, precision, keepsPoint);
  }
  Decimal decimal = toDecimal(unpacked);
  int decimals = precision < 0 ? 6 : precision;
  if (conversion == 'g') {
    const int significant = std::max(decimals, 1);
    decimal.roundTo(significant);
    conversion = decimal.point > -4 && decimal.point <= significant ? 'f' : 'e';
    const int shown = keepsPoint ? significant : static_cast<int>(decimal.digits.size());
    decimals = std::max(shown - (conversion == 'f' ? decimal.point : 1), 0);
  }
  if (conversion == 'f') {
    decimal.roundTo(decimal.point + decimals);
    return decimal.spell(decimal.point, decimals, keepsPoint);
  }
  decimal.roundTo(1 + decimals);
  return decimal.spell(1, decimals, keepsPoint) + spellExponent('e', decimal.point - 1, true);
}

WideInteger floatFromHexadecimal(FloatFormat format, std::string_view digits, std::string_view power) {
  // More than any format has. The rest count only by whether they are all zeros.
  constexpr size_t kMostDigits = 32;
  constexpr int64_t kFarthest = 20000;
  const int64_t sign = dropPrefix(power, "-") ? -1 : 1;
  std::string significant(takeUntil(digits, '.'));
  significant += digits;
  int64_t exponent = (sign * wholeNumber(power).value_or(UINT32_MAX)) - (4 * std::ssize(digits));
  significant.erase(0, significant.find_first_not_of('0'));
  if (significant.size() > kMostDigits) {
    exponent += 4 * static_cast<int64_t>(significant.size() - kMostDigits - 1);
    const bool isExact = significant.find_first_not_of('0', kMostDigits) == std::string::npos;
    significant.replace(kMostDigits, std::string::npos, isExact ? "0" : "1");
  }
  constexpr uint32_t kWidth = 4 * (kMostDigits + 2);
  return packFloat(format,
                   {.exponent = static_cast<int32_t>(std::clamp(exponent, -kFarthest, kFarthest)),
                    .significand = WideInteger::fromHexadecimal(kWidth, significant).value_or(WideInteger(kWidth, 0))});
}

}  // namespace passlens
