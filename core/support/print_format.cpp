#include "core/support/print_format.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "core/support/bits.h"
#include "core/support/float_text.h"

namespace passlens {
namespace {

constexpr int kWidestField = 1 << 16;
constexpr std::string_view kDigits = "0123456789";

bool isAmong(char letter, std::string_view letters) {
  return letters.find(letter) != std::string_view::npos;
}

FormatSource::Float takeDouble(FormatSource& source) {
  return {FloatFormat::Double, WideInteger(64, std::bit_cast<uint64_t>(source.takeFloat()))};
}

class Formatter {
 public:
  Formatter(std::string_view format, FormatSource& source) : source_(source), rest_(format) {}

  std::string run() {
    while (!rest_.empty() && !source_.hasEncodingError) {
      const char letter = takeLetter();
      if (letter == '%') {
        readConversion();
        convert();
      } else {
        text_ += letter;
      }
    }
    return text_;
  }

 private:
  char takeLetter() {
    if (rest_.empty()) {
      source_.fail(FormatFailure::Malformed, "a format ends inside a conversion");
    }
    return std::exchange(rest_, rest_.substr(1))[0];
  }

  std::string takeAny(std::string_view letters, size_t most = SIZE_MAX) {
    const size_t count = std::min({rest_.find_first_not_of(letters), rest_.size(), most});
    return std::string(std::exchange(rest_, rest_.substr(count)).substr(0, count));
  }

  int64_t takeNumber() { return std::strtoll(takeAny(kDigits).c_str(), nullptr, 10); }

  // The N of `N$`, or 0.
  uint32_t takePosition() {
    const size_t end = rest_.find_first_not_of(kDigits);
    if (end == 0 || end == std::string_view::npos || rest_[end] != '$') {
      return 0;
    }
    const auto position = static_cast<uint32_t>(std::min<int64_t>(takeNumber(), UINT32_MAX));
    takeLetter();
    return position;
  }

  void seek(uint32_t position) {
    if (position != 0) {
      source_.seek(position - 1);
    }
  }

  uint64_t takeInteger(uint32_t bits) {
    const uint64_t given = source_.takeInteger(bits);
    return given & lowMask(bits);
  }

  int takeCount() {
    int64_t count = 0;
    if (takeAny("*", 1).empty()) {
      count = takeNumber();
    } else {
      seek(takePosition());
      count = signExtend(takeInteger(32), 32);
    }
    if (count > kWidestField || count < -kWidestField) {
      source_.fail(FormatFailure::TooWide,
                   "a format's field is wider than " + std::to_string(kWidestField) + " characters");
    }
    return static_cast<int>(count);
  }

  void readConversion() {
    const uint32_t position = takePosition();
    flags_ = takeAny("-+ #0'I");
    width_ = takeCount();
    precision_ = takeAny(".", 1).empty() ? -1 : takeCount();
    size_ = takeAny("hlLqjzZt", 2);
    letter_ = takeLetter();
    seek(position);
  }

  bool has(char flag) const { return isAmong(flag, flags_); }
  std::string sign(bool isNegative) const { return isNegative ? "-" : has('+') ? "+" : has(' ') ? " " : ""; }

  // Zeros go between the prefix and the body.
  void append(const std::string& prefix, const std::string& body, bool takesZeros = false) {
    const size_t length = prefix.size() + body.size();
    const size_t padding = std::max<size_t>(std::abs(width_), length) - length;
    source_.spend(length + padding);
    std::string field = prefix + body;
    if (has('-') || width_ < 0) {
      field.append(padding, ' ');
    } else if (takesZeros && has('0')) {
      field.insert(prefix.size(), padding, '0');
    } else {
      field.insert(0, padding, ' ');
    }
    for (char& letter : field) {
      letter = isAmong(letter_, "AEFGX") && letter >= 'a' ? static_cast<char>(letter - 'a' + 'A') : letter;
    }
    text_ += field;
  }

  void appendNumber(const std::string& prefix, uint64_t number, uint32_t base) {
    std::string digits;
    for (; number != 0; number /= base) {
      digits += "0123456789abcdef"[number % base];
    }
    const size_t least = precision_ < 0 ? 1 : precision_;
    digits.resize(std::max(least, digits.size() + (base == 8 && has('#') ? 1 : 0)), '0');
    append(prefix, {digits.rbegin(), digits.rend()}, precision_ < 0);
  }

  void convertInteger() {
    uint32_t bits = size_ == "hh" ? 8 : size_ == "h" ? 16 : size_.empty() ? 32 : 64;
    if (size_.size() == 1 && isAmong(size_[0], "lzt")) {
      bits = source_.bitsOfSize(size_[0]);
    }
    const uint64_t given = source_.takeInteger(bits);
    const uint64_t number = given & lowMask(bits);
    if (isAmong(letter_, "di")) {
      const bool isNegative = signExtend(number, bits) < 0;
      appendNumber(sign(isNegative), isNegative ? (0 - number) & lowMask(bits) : number, 10);
    } else if (isAmong(letter_, "uo")) {
      appendNumber("", number, letter_ == 'u' ? 10 : 8);
    } else {
      appendNumber(has('#') && number != 0 ? std::string{'0', letter_} : "", number, isAmong(letter_, "bB") ? 2 : 16);
    }
  }

  void convertFloat() {
    const auto [format, bits] =
        size_ == "L" || size_ == "ll" || size_ == "q" ? source_.takeLongFloat() : takeDouble(source_);
    const auto conversion = static_cast<char>(letter_ | 0x20);
    const std::string prefix = sign(floatIsNegative(format, bits));
    if (floatClassify(format, bits) >= FloatClass::Infinity) {
      append(prefix, floatIsNan(format, bits) ? "nan" : "inf");
    } else {
      append(prefix + (conversion == 'a' ? "0x" : ""), floatToText(format, bits, conversion, precision_, has('#')),
             true);
    }
  }

  bool isWide() const { return size_.starts_with('l') || isAmong(letter_, "CS"); }

  char narrow(uint64_t wide) {
    source_.hasEncodingError = wide > 0x7f;
    return static_cast<char>(wide);
  }

  std::string takeString() {
    const uint64_t address = takeInteger(source_.bitsOfSize('z'));
    const uint64_t most = precision_ < 0 ? UINT64_MAX : precision_;
    if (address == 0) {
      return most < 6 ? "" : "(null)";
    }
    if (!isWide()) {
      return source_.readString(address, most);
    }
    std::string text;
    while (text.size() < most && !source_.hasEncodingError) {
      const char letter = narrow(source_.readWideCharacter(address, text.size()));
      if (letter == 0) {
        break;
      }
      text += letter;
    }
    return text;
  }

  void convertText() {
    const std::string text =
        isAmong(letter_, "sS") ? takeString()
                               : std::string(1, isWide() ? narrow(takeInteger(32)) : static_cast<char>(takeInteger(8)));
    if (!source_.hasEncodingError) {
      append("", text);
    }
  }

  void convert() {
    if (letter_ == '%') {
      text_ += '%';
    } else if (isAmong(letter_, "diuoxXbB")) {
      convertInteger();
    } else if (isAmong(letter_, "aAeEfFgG")) {
      convertFloat();
    } else if (isAmong(letter_, "cCsS")) {
      convertText();
    } else if (letter_ == 'n') {
      source_.writeCount(takeInteger(source_.bitsOfSize('z')), size_, text_.size());
    } else if (letter_ != 'p') {
      source_.fail(FormatFailure::Unknown, std::string("the conversion '%") + letter_ + "' cannot be interpreted");
    } else if (const uint64_t address = takeInteger(source_.bitsOfSize('z'))) {
      appendNumber(sign(false) + "0x", address, 16);
    } else {
      append("", "(nil)");
    }
  }

  FormatSource& source_;
  std::string_view rest_;
  std::string text_;

  // The conversion in hand. A negative precision is none.
  std::string flags_;
  int width_ = 0;
  int precision_ = -1;
  std::string size_;
  char letter_ = 0;
};

}  // namespace

FormatSource::Float FormatSource::takeLongFloat() {
  return takeDouble(*this);
}

uint32_t FormatSource::bitsOfSize(char /*size*/) {
  return 64;
}

void FormatSource::seek(uint32_t /*index*/) {
  fail(FormatFailure::Unknown, "a conversion that numbers its argument cannot be interpreted");
}

uint32_t FormatSource::readWideCharacter(uint64_t /*string*/, uint64_t /*index*/) {
  fail(FormatFailure::Unknown, "the conversion '%ls' cannot be interpreted");
  return 0;
}

void FormatSource::writeCount(uint64_t /*address*/, std::string_view /*size*/, uint64_t /*count*/) {
  fail(FormatFailure::Unknown, "the conversion '%n' cannot be interpreted");
}

std::string formatText(std::string_view format, FormatSource& source) {
  return Formatter(format, source).run();
}

}  // namespace passlens
