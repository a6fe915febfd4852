#include "core/support/print_format.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "core/support/bits.h"

namespace passlens {
namespace {

constexpr int kWidestField = 1 << 16;

class Formatter {
 public:
  Formatter(std::string_view format, FormatSource& source) : source_(source), rest_(format) {}

  std::string run() {
    while (!rest_.empty()) {
      const char letter = takeLetter();
      if (letter == '%' && takeAny("%", 1).empty()) {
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

  std::string takeAny(std::string_view letters, size_t most) {
    const size_t count = std::min({rest_.find_first_not_of(letters), rest_.size(), most});
    return std::string(std::exchange(rest_, rest_.substr(count)).substr(0, count));
  }

  int takeCount() {
    uint32_t bits = 32;
    const int64_t count = takeAny("*", 1).empty() ? std::strtoll(takeAny("0123456789", 18).c_str(), nullptr, 10)
                                                  : signExtend(source_.takeInteger(bits), 32);
    if (count > kWidestField || count < -kWidestField) {
      source_.fail(FormatFailure::TooWide,
                   "a format's field is wider than " + std::to_string(kWidestField) + " characters");
    }
    return static_cast<int>(count);
  }

  template <typename Argument>
  void append(const std::string& conversion, int width, int precision, Argument argument) {
    const size_t start = text_.size();
    const auto size = static_cast<size_t>(std::snprintf(nullptr, 0, conversion.c_str(), width, precision, argument));
    source_.spend(size);
    text_.resize(start + size);
    std::snprintf(text_.data() + start, size + 1, conversion.c_str(), width, precision, argument);
  }

  void convert() {
    const std::string start = "%" + takeAny("-+ #0", 8) + "*.*";
    const int width = takeCount();
    const int precision = takeAny(".", 1).empty() ? -1 : takeCount();
    const std::string size = takeAny("hlLqjzt", 2);
    const char letter = takeLetter();
    if (std::string_view("aAeEfFgG").find(letter) != std::string_view::npos) {
      append(start + letter, width, precision, source_.takeFloat());
      return;
    }
    uint32_t bits = size == "hh" ? 8 : size == "h" ? 16 : size.empty() && letter != 'p' && letter != 's' ? 32 : 64;
    const uint64_t number = source_.takeInteger(bits);
    if (letter == 'd' || letter == 'i') {
      append(start + "lld", width, precision, static_cast<long long>(signExtend(number, bits)));
    } else if (letter == 'u' || letter == 'o' || letter == 'x' || letter == 'X') {
      append(start + "ll" + letter, width, precision, static_cast<unsigned long long>(number & lowMask(bits)));
    } else if (letter == 'p') {
      append("%#*.*llx", width, -1, static_cast<unsigned long long>(number));
    } else if (letter == 'c') {
      append(start + 'c', width, -1, static_cast<int>(number & 0xff));
    } else if (letter == 's') {
      append(start + 's', width, -1, source_.readString(number, precision < 0 ? UINT64_MAX : precision).c_str());
    } else {
      source_.fail(FormatFailure::Unknown, std::string("the conversion '%") + letter + "' cannot be interpreted");
    }
  }

  FormatSource& source_;
  std::string_view rest_;
  std::string text_;
};

}  // namespace

std::string formatText(std::string_view format, FormatSource& source) {
  return Formatter(format, source).run();
}

}  // namespace passlens
