// What `strtol`, `strtod` and their kin read.
#include "core/interpret/library/call.h"
#include "core/support/float_text.h"

namespace passlens::interpreter {
namespace {

constexpr uint32_t kGreatestBase = 36;

// Moves past spaces and a sign, and says whether that is a minus.
bool skipToDigits(const LetterAt& text, uint64_t& at) {
  while (isSpaceLetter(text(at))) {
    ++at;
  }
  const bool isNegative = text(at) == '-';
  at += isNegative || text(at) == '+' ? 1 : 0;
  return isNegative;
}

// The word is in lower case, and stands for both.
bool skipWord(const LetterAt& text, uint64_t& at, std::string_view word) {
  for (size_t index = 0; index < word.size(); ++index) {
    if ((text(at + index) | (word[index] >= 'a' ? 0x20 : 0)) != word[index]) {
      return false;
    }
  }
  at += word.size();
  return true;
}

std::string takeDigitsAt(const LetterAt& text, uint64_t& at, uint32_t base) {
  std::string digits;
  for (; digitOf(text(at)) < base; ++at) {
    digits += text(at);
  }
  return digits;
}

// Without its sign. It moves only past a number.
ParsedNumber parseMagnitude(Machine& machine, const LetterAt& text, uint64_t at, FloatFormat format, uint32_t base) {
  const std::string whole = takeDigitsAt(text, at, base);
  const std::string fraction = skipWord(text, at, ".") ? takeDigitsAt(text, at, base) : "";
  if (whole.empty() && fraction.empty()) {
    return {floatZero(format)};
  }
  std::string exponent = "0";
  if (uint64_t after = at; skipWord(text, after, base == 16 ? "p" : "e")) {
    const bool isNegative = skipWord(text, after, "-");
    after += !isNegative && text(after) == '+' ? 1 : 0;
    if (const std::string digits = takeDigitsAt(text, after, 10); !digits.empty()) {
      exponent = (isNegative ? "-" : "") + digits;
      at = after;
    }
  }
  const std::string digits = "0" + whole + "." + fraction + "0";
  // Exact arithmetic takes time by the square of the digits and of the exponent.
  const uint64_t words =
      (digits.size() + std::min<uint64_t>(std::strtoull(exponent.c_str() + (exponent[0] == '-' ? 1 : 0), nullptr, 10),
                                          floatMaximumExponent(format))) /
      16;
  machine.spend(16 + (words * words));
  const WideInteger value =
      base == 16 ? floatFromHexadecimal(format, digits, exponent) : *floatFromDecimal(format, digits + "e" + exponent);
  // A small number that is written in hexadecimal is taken to be exact.
  const FloatClass kind = floatClassify(format, value);
  const bool isLost = kind == FloatClass::Infinity || (kind == FloatClass::Subnormal && base == 10) ||
                      (kind == FloatClass::Zero && digits.find_first_not_of("0.") != std::string::npos);
  return {value, at, isLost ? kOutOfRange : 0U};
}

}  // namespace

uint32_t digitOf(int letter) {
  const int lower = letter | 0x20;
  if (letter >= '0' && letter <= '9') {
    return letter - '0';
  }
  return lower >= 'a' && lower <= 'z' ? lower - 'a' + 10 : kGreatestBase;
}

ParsedNumber parseInteger(const LetterAt& text, const IntegerSyntax& syntax) {
  uint32_t base = syntax.base;
  ParsedNumber parsed = {WideInteger(64, 0)};
  if (base == 1 || base > kGreatestBase) {
    parsed.error = kInvalidArgument;
    return parsed;
  }
  uint64_t at = 0;
  const bool isNegative = skipToDigits(text, at);
  if (text(at) == '0') {
    const int mark = text(at + 1) | 0x20;
    const uint32_t marked = mark == 'x' ? 16 : mark == 'b' && syntax.hasBinaryPrefix ? 2 : 0;
    if (marked != 0 && (base == 0 || base == marked) && digitOf(text(at + 2)) < marked) {
      base = marked;
      at += 2;
    }
  }
  base = base != 0 ? base : text(at) == '0' ? 8 : 10;
  const uint64_t limit = syntax.isSigned ? lowMask(syntax.bits - 1) + (isNegative ? 1 : 0) : lowMask(syntax.bits);
  uint64_t value = 0;
  for (uint32_t digit = digitOf(text(at)); digit < base; digit = digitOf(text(at))) {
    parsed.error = value > (limit - digit) / base ? kOutOfRange : parsed.error;
    value = parsed.error != 0 ? limit : (value * base) + digit;
    parsed.length = ++at;
  }
  parsed.value = {64, isNegative && (syntax.isSigned || parsed.error == 0) ? 0 - value : value};
  return parsed;
}

ParsedNumber parseFloat(Machine& machine, const LetterAt& text, FloatFormat format) {
  uint64_t at = 0;
  const bool isNegative = skipToDigits(text, at);
  ParsedNumber parsed;
  if (skipWord(text, at, "inf")) {
    skipWord(text, at, "inity");
    parsed = {floatInfinity(format), at};
  } else if (skipWord(text, at, "nan")) {
    uint64_t after = at;
    const bool isOpened = skipWord(text, after, "(");
    while (isOpened && (digitOf(text(after)) < kGreatestBase || text(after) == '_')) {
      ++after;
    }
    parsed = {floatQuietNan(format), isOpened && text(after) == ')' ? after + 1 : at};
  } else {
    if (uint64_t after = at; skipWord(text, after, "0x")) {
      parsed = parseMagnitude(machine, text, after, format, 16);
    }
    parsed = parsed.length != 0 ? parsed : parseMagnitude(machine, text, at, format, 10);
  }
  parsed.value = isNegative && parsed.length != 0 ? floatNegate(format, parsed.value) : parsed.value;
  return parsed;
}

}  // namespace passlens::interpreter
