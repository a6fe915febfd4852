// The values and types of numbers, characters and strings.
#include <algorithm>

#include "core/c/check/checker.h"
#include "core/support/float_text.h"
#include "core/support/text.h"
#include "core/support/utf8.h"

namespace passlens::c {
namespace {

constexpr uint32_t kNoDigit = 99;

uint32_t digitValue(char character) {
  if (character >= '0' && character <= '9') {
    return static_cast<uint32_t>(character - '0');
  }
  const int lower = character | 0x20;
  return lower >= 'a' && lower <= 'f' ? static_cast<uint32_t>(lower - 'a' + 10) : kNoDigit;
}

struct Numeral {
  uint32_t radix = 10;
  // With any point, but no separators.
  std::string digits;
  std::string exponent;
  // In lower case.
  std::string suffix;
  bool isFloat = false;
  bool isImaginary = false;
};

Numeral splitNumeral(std::string_view text) {
  Numeral numeral;
  if (text.size() > 2 && text[0] == '0' && ((text[1] | 0x20) == 'x' || (text[1] | 0x20) == 'b')) {
    numeral.radix = (text[1] | 0x20) == 'x' ? 16 : 2;
    text.remove_prefix(2);
  }
  const auto takeDigits = [&](std::string& digits, uint32_t radix) {
    for (; !text.empty() && (digitValue(text[0]) < radix || text[0] == '\''); text.remove_prefix(1)) {
      if (text[0] != '\'') {
        digits += text[0];
      }
    }
  };
  takeDigits(numeral.digits, std::max(numeral.radix, 10U));
  if (dropPrefix(text, ".")) {
    numeral.isFloat = true;
    takeDigits(numeral.digits += '.', numeral.radix);
  }
  const size_t signSize = text.size() > 1 && (text[1] == '+' || text[1] == '-') ? 1 : 0;
  if (text.size() > signSize + 1 && (text[0] | 0x20) == (numeral.radix == 16 ? 'p' : 'e') &&
      digitValue(text[signSize + 1]) < 10) {
    numeral.isFloat = true;
    numeral.exponent = text[1] == '-' ? "-" : "";
    text.remove_prefix(signSize + 1);
    takeDigits(numeral.exponent, 10);
  }
  for (const char letter : text) {
    const char lower = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter | 0x20) : letter;
    if (!numeral.isImaginary && (lower == 'i' || lower == 'j')) {
      numeral.isImaginary = true;
    } else {
      numeral.suffix += lower;
    }
  }
  if (numeral.radix == 10 && !numeral.isFloat && numeral.digits.starts_with('0')) {
    numeral.radix = 8;
  }
  return numeral;
}

std::optional<WideInteger> readHexadecimalFloat(FloatFormat format, const Numeral& numeral) {
  if (numeral.exponent.empty() || numeral.digits == ".") {
    return std::nullopt;
  }
  return floatFromHexadecimal(format, numeral.digits, numeral.exponent);
}

const Type* typeOfFloat(std::string_view suffix, const Types& types) {
  constexpr std::pair<std::string_view, Basic> kSuffixes[] = {
      {"", Basic::Double},    {"f", Basic::Float},     {"l", Basic::LongDouble},
      {"f16", Basic::Half},   {"bf16", Basic::BFloat}, {"f32", Basic::Float},
      {"f64", Basic::Double}, {"q", Basic::Float128},  {"f128", Basic::Float128}};
  for (const auto& [spelling, basic] : kSuffixes) {
    if (spelling == suffix) {
      return types.of(basic);
    }
  }
  return nullptr;
}

// Null if the suffix is wrong, and the error type if the value is too large.
const Type* typeOfInteger(const Numeral& numeral, const WideInteger& value, Types& types) {
  std::string_view suffix = numeral.suffix;
  bool isUnsigned = dropPrefix(suffix, "u");
  if (!isUnsigned && suffix.ends_with('u')) {
    isUnsigned = true;
    suffix.remove_suffix(1);
  }
  if (suffix == "wb") {
    const uint32_t bits = std::max(value.activeBits(), 1U) + (isUnsigned ? 0 : 1);
    return bits <= 128 ? types.bitInteger(bits, !isUnsigned) : types.error();
  }
  if (!suffix.empty() && suffix != "l" && suffix != "ll") {
    return nullptr;
  }
  for (size_t rank = static_cast<size_t>(Basic::Int) + (2 * suffix.size());; ++rank) {
    const Type* type = types.of(static_cast<Basic>(rank));
    const bool isLast = type->basic == Basic::UnsignedLongLong;
    const bool isAllowed = type->isSigned ? !isUnsigned : isUnsigned || numeral.radix != 10 || isLast;
    if (isAllowed && value.activeBits() <= type->bits - (type->isSigned ? 1U : 0U)) {
      return type;
    }
    if (isLast) {
      return types.error();
    }
  }
}

void appendUnit(std::string& bytes, uint32_t unit, uint64_t unitBytes) {
  for (uint64_t index = 0; index < unitBytes; ++index) {
    bytes += static_cast<char>(unit >> (8 * index));
  }
}

void appendCodePoint(std::string& bytes, uint32_t point, uint64_t unitBytes) {
  if (unitBytes == 2 && point > 0xffff) {
    appendUnit(bytes, 0xd800 + ((point - 0x10000) >> 10), 2);
    appendUnit(bytes, 0xdc00 + (point & 0x3ff), 2);
  } else if (unitBytes > 1 || point < 0x80) {
    appendUnit(bytes, point, unitBytes);
  } else {
    appendUtf8(bytes, point);
  }
}

// The text is what follows a backslash.
void readEscape(Program& program, uint32_t token, std::string_view& text, uint64_t unitBytes, std::string& bytes) {
  const char letter = text[0];
  const bool isUniversal = letter == 'u' || letter == 'U';
  const uint32_t radix = digitValue(letter) < 8 ? 8 : 16;
  text.remove_prefix(radix == 8 ? 0 : 1);
  if (radix == 16 && letter != 'x' && !isUniversal) {
    constexpr std::string_view kLetters = "abeEfnrtv\\'\"?";
    const size_t known = kLetters.find(letter);
    if (known == std::string_view::npos) {
      program.warn(at(token), "'\\{}' is no escape sequence", {std::string_view(&letter, 1)});
    }
    appendUnit(bytes, static_cast<uint8_t>(known < 9 ? "\a\b\033\033\f\n\r\t\v"[known] : letter), unitBytes);
    return;
  }
  const size_t universalDigits = letter == 'u' ? 4 : 8;
  const size_t most = std::min(text.size(), radix == 8 ? 3 : isUniversal ? universalDigits : text.size());
  uint64_t code = 0;
  size_t count = 0;
  for (; count < most && digitValue(text[count]) < radix; ++count) {
    code = std::min<uint64_t>((code * radix) + digitValue(text[count]), uint64_t{1} << 40);
  }
  text.remove_prefix(count);
  if (count == 0 || (isUniversal && count != universalDigits)) {
    program.error(at(token), "the escape sequence '\\{}' lacks hexadecimal digits", {std::string_view(&letter, 1)});
  } else if (isUniversal ? code > 0x10ffff || (code >= 0xd800 && code < 0xe000) : code >> (8 * unitBytes) != 0) {
    program.error(at(token), "an escape sequence here is out of range");
  }
  (isUniversal ? appendCodePoint : appendUnit)(bytes, static_cast<uint32_t>(code), unitBytes);
}

void readLiteral(Program& program, uint32_t token, uint64_t unitBytes, std::string& bytes) {
  std::string_view text = program.textOf(token);
  text.remove_prefix(text.find_first_of("\"'") + 1);
  text.remove_suffix(1);
  while (!text.empty()) {
    if (text.size() > 1 && dropPrefix(text, "\\")) {
      readEscape(program, token, text, unitBytes, bytes);
    } else if (const Utf8Character wide = unitBytes > 1 ? firstCharacter(text) : Utf8Character(); wide.bytes != 0) {
      appendCodePoint(bytes, wide.code, unitBytes);
      text.remove_prefix(wide.bytes);
    } else {
      appendUnit(bytes, static_cast<uint8_t>(text[0]), unitBytes);
      text.remove_prefix(1);
    }
  }
}

const Type* unitOfLiteral(std::string_view text, const Types& types) {
  if (text[0] == 'L') {
    return types.wideCharacter();
  }
  if (text[0] == 'u' && text[1] != '8') {
    return types.of(Basic::UnsignedShort);
  }
  return types.of(text[0] == 'U' ? Basic::UnsignedInt : Basic::Char);
}

}  // namespace

Expression* Checker::number(uint32_t token) {
  const std::string_view text = program_.textOf(token);
  if (const std::optional<uint32_t> small = text.size() < 10 ? wholeNumber(text) : std::nullopt) {
    if (text[0] != '0' || *small == 0) {
      return integer(types_.integer(), *small, at(token));
    }
  }
  const Numeral numeral = splitNumeral(text);
  const Type* type = nullptr;
  std::optional<WideInteger> result = WideInteger(numeral.digits.size() < 16 ? 64 : 192, 0);
  if (!numeral.isFloat) {
    for (const char digit : numeral.digits) {
      if (digitValue(digit) >= numeral.radix) {
        return fail(at(token), "'{}' is {} number, which cannot have the digit {}",
                    {text, numeral.radix == 8 ? "an octal" : "a binary", digitValue(digit)});
      }
      if (result->fitsUnsigned(129)) {
        result =
            (*result * WideInteger(result->width(), numeral.radix)) + WideInteger(result->width(), digitValue(digit));
      }
    }
    type = numeral.digits.empty() ? nullptr : typeOfInteger(numeral, *result, types_);
  } else if (numeral.radix != 2 && (type = typeOfFloat(numeral.suffix, types_)) != nullptr) {
    const std::string decimal =
        filled("0{}e{}", {numeral.digits, numeral.exponent.empty() ? "0" : numeral.exponent.c_str()});
    result =
        numeral.radix == 16 ? readHexadecimalFloat(type->format, numeral) : floatFromDecimal(type->format, decimal);
    if (result && floatClassify(type->format, *result) == FloatClass::Infinity) {
      program_.warn(at(token), "'{}' is too large for {}, and becomes infinity", {text, quote(type)});
    }
  }
  if (type == nullptr || !result) {
    return fail(at(token), "'{}' is not a valid number", {text});
  }
  if (type->isError()) {
    return fail(at(token), "'{}' is too large for any integer type", {text});
  }
  Expression* real = constant(type, *result, at(token));
  if (numeral.isImaginary) {
    return make(ExpressionKind::MakeComplex, types_.complexOf(type), at(token), integer(type, 0, at(token)), real);
  }
  return real;
}

Expression* Checker::character(uint32_t token) {
  const std::string_view text = program_.textOf(token);
  const Type* unit = text.starts_with("u8") ? types_.of(Basic::UnsignedChar) : unitOfLiteral(text, types_);
  std::string bytes;
  readLiteral(program_, token, unit->size(), bytes);
  if (bytes.empty()) {
    return fail(at(token), "a character constant cannot be empty");
  }
  uint64_t code = 0;
  if (bytes.size() == unit->size()) {
    std::memcpy(&code, bytes.data(), bytes.size());
    Expression* single = integer(unit, code, at(token));
    return text[0] == '\'' && !program_.isCuda() ? convert(single, types_.integer()) : single;
  }
  if (text[0] != '\'' || std::ranges::any_of(text, [](char byte) { return (byte & 0x80) != 0; })) {
    return fail(at(token), "{} does not fit in {}", {text, quote(unit)});
  }
  program_.warn(at(token), "{} has more than one character; a string takes double quotes", {text});
  for (const char byte : bytes) {
    code = (code << 8) | static_cast<uint8_t>(byte);
  }
  return integer(types_.integer(), code, at(token));
}

Expression* Checker::string(TokenRange range) {
  const Type* unit = types_.of(Basic::Char);
  for (uint32_t token = range.first; token <= range.last; ++token) {
    const Type* own = unitOfLiteral(program_.textOf(token), types_);
    if (own->size() > 1 && unit->size() > 1 && own != unit) {
      return fail(range, "strings with different prefixes cannot be joined");
    }
    unit = own->size() > 1 ? own : unit;
  }
  std::string bytes;
  for (uint32_t token = range.first; token <= range.last; ++token) {
    readLiteral(program_, token, unit->size(), bytes);
  }
  return stringOf(bytes, unit, range);
}

Expression* Checker::stringOf(std::string_view bytes, const Type* element, TokenRange range) {
  const std::string_view kept = program_.arena.fill("{}{}", {bytes, std::string(element->size(), '\0')});
  Expression* literal = make(ExpressionKind::String, types_.arrayOf(element, kept.size() / element->size()), range);
  literal->isLvalue = true;
  literal->bytes = kept.data();
  literal->count = static_cast<uint32_t>(kept.size());
  return literal;
}

}  // namespace passlens::c
