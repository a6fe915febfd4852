#include "targets/ptx/simulate/tokens.h"

#include <algorithm>
#include <charconv>

#include "core/support/diagnostics.h"
#include "core/support/exact_float.h"

namespace passlens::ptx::simulator {

namespace {

bool isDigit(char character) {
  return character >= '0' && character <= '9';
}

bool isInWord(char character) {
  return isDigit(character) || ((character | 32) >= 'a' && (character | 32) <= 'z') || character == '_' ||
         character == '$' || character == '.';
}

}  // namespace

std::string mention(std::string_view name) {
  constexpr size_t kLongest = 80;
  return std::string("'").append(name.substr(0, kLongest)) + (name.size() > kLongest ? "...'" : "'");
}

void Tokens::skipBlanks() {
  while (!rest_.empty()) {
    size_t length = rest_[0] == ' ' || (rest_[0] >= '\t' && rest_[0] <= '\r') ? 1 : 0;
    if (rest_.starts_with("//")) {
      length = std::min(rest_.find('\n'), rest_.size());
    } else if (rest_.starts_with("/*")) {
      length = std::min(rest_.find("*/", 2), rest_.size() - 2) + 2;
    } else if (length == 0) {
      return;
    }
    line_ += static_cast<uint32_t>(std::count(rest_.begin(), rest_.begin() + static_cast<ptrdiff_t>(length), '\n'));
    rest_.remove_prefix(length);
  }
}

void Tokens::advance() {
  skipBlanks();
  size_t length = std::min<size_t>(rest_.size(), 1);
  if (rest_.starts_with('"')) {
    length = std::min(rest_.find_first_of("\"\n", 1), rest_.size());
    length += rest_.substr(length).starts_with('"') ? 1 : 0;
  } else if (length != 0 && (isInWord(rest_[0]) || rest_[0] == '%')) {
    while (length < rest_.size()) {
      const bool isExponentSign = (rest_[length] == '-' || rest_[length] == '+') && (rest_[length - 1] | 32) == 'e' &&
                                  isDigit(rest_[0]) && (isDigit(rest_[1]) || rest_[1] == '.' || length == 2);
      if (rest_.substr(length).starts_with("::")) {
        length += 2;
      } else if (isInWord(rest_[length]) || isExponentSign) {
        ++length;
      } else {
        break;
      }
    }
  }
  token_ = rest_.substr(0, length);
  rest_.remove_prefix(length);
}

bool Tokens::atName() const {
  return !token_.empty() && (token_[0] == '%' || (isInWord(token_[0]) && !isDigit(token_[0]) && token_[0] != '.'));
}

std::string_view Tokens::take() {
  if (token_.empty()) {
    fail("the PTX ends too soon");
  }
  const std::string_view token = token_;
  advance();
  return token;
}

bool Tokens::accept(std::string_view token) {
  const bool isNext = token_ == token;
  if (isNext) {
    advance();
  }
  return isNext;
}

void Tokens::expect(std::string_view token) {
  if (!accept(token)) {
    failExpected(mention(token));
  }
}

std::string_view Tokens::takeName() {
  if (!atName()) {
    failExpected("a name");
  }
  return take();
}

Argument Tokens::takeNumber() {
  const bool isNegative = accept("-");
  std::string_view digits = token_.substr(0, token_.size() - (token_.ends_with('U') ? 1 : 0));
  const char form = digits.size() > 1 && digits[0] == '0' ? static_cast<char>(digits[1] | 32) : 'n';
  Argument number{.source = Source::Constant,
                  .floatBits = static_cast<uint8_t>(form == 'f'   ? 32
                                                    : form == 'd' ? 64
                                                                  : 0)};
  const int base = form == 'x' || number.floatBits != 0 ? 16 : form == 'b' ? 2 : isDigit(form) ? 8 : 10;
  digits.remove_prefix(base == 16 || base == 2 ? 2 : 0);
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number.value, base);
  if (error != std::errc() || end != digits.data() + digits.size()) {
    const bool mayBeFloat =
        !token_.empty() && token_.size() < 400 && token_.find_first_of(".eE") != std::string_view::npos;
    const std::optional<WideInteger> bits = mayBeFloat ? floatFromDecimal(FloatFormat::Double, token_) : std::nullopt;
    if (!bits) {
      failExpected("a number");
    }
    number.value = bits->low64();
    number.floatBits = 64;
  }
  if (isNegative) {
    number.value = number.floatBits != 0 ? number.value ^ (uint64_t{1} << (number.floatBits - 1)) : 0 - number.value;
  }
  advance();
  return number;
}

uint64_t Tokens::takeCount(uint64_t most) {
  const uint32_t start = line_;
  const Argument number = takeNumber();
  if (number.floatBits != 0 || number.value > most) {
    failInvalid("expected a whole number up to " + std::to_string(most), start);
  }
  return number.value;
}

void Tokens::skipLine() {
  for (const uint32_t start = line_; line_ == start && !token_.empty();) {
    advance();
  }
}

void Tokens::skipPast(std::string_view token) {
  while (!accept(token)) {
    take();
  }
}

void Tokens::fail(const std::string& message) const {
  failInvalid(message, line_);
}

void Tokens::failExpected(std::string_view what) const {
  fail(std::string("expected ").append(what) + ", but found " + (token_.empty() ? "the end" : mention(token_)));
}

}  // namespace passlens::ptx::simulator
