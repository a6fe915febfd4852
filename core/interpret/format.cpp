// `printf`'s formats. Each conversion is checked and rebuilt before the host's C library sees it.
#include <algorithm>
#include <cstdio>

#include "core/interpret/machine.h"

namespace passlens::interpreter {
namespace {

constexpr int kWidestField = 1 << 16;

class Formatter {
 public:
  Formatter(Machine& machine, std::string_view format, Data arguments)
      : machine_(machine), rest_(format), arguments_(arguments) {}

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
      failUndefined("a format ends inside a conversion");
    }
    return std::exchange(rest_, rest_.substr(1))[0];
  }

  std::string takeAny(std::string_view letters, size_t most) {
    const size_t count = std::min({rest_.find_first_not_of(letters), rest_.size(), most});
    return std::string(std::exchange(rest_, rest_.substr(count)).substr(0, count));
  }

  const Datum& takeArgument(bool isFloat) {
    if (arguments_.empty() || arguments_[0].count != 1 || TypeStore::isFloat(arguments_[0].type) != isFloat) {
      failUndefined("a format does not match its arguments");
    }
    arguments_[0].number();
    return std::exchange(arguments_, arguments_.subspan(1))[0];
  }

  int takeCount() {
    const int64_t count = takeAny("*", 1).empty() ? std::strtoll(takeAny("0123456789", 18).c_str(), nullptr, 10)
                                                  : signExtend(takeArgument(false).number(), 32);
    if (count > kWidestField || count < -kWidestField) {
      throw Stop{Ending::Limit, "a format's field is wider than " + std::to_string(kWidestField) + " characters"};
    }
    return static_cast<int>(count);
  }

  template <typename Argument>
  void append(const std::string& conversion, int width, int precision, Argument argument) {
    const size_t start = text_.size();
    const auto size = static_cast<size_t>(std::snprintf(nullptr, 0, conversion.c_str(), width, precision, argument));
    machine_.spend(size);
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
      const Datum& argument = takeArgument(true);
      append(start + letter, width, precision, floatToDouble(formatOf(argument.type), argument[0].bits));
      return;
    }
    const Datum& argument = takeArgument(false);
    const uint32_t bits = std::min(argument[0].bits.width(), size == "hh"   ? 8U
                                                             : size == "h"  ? 16U
                                                             : size.empty() ? 32U
                                                                            : 64U);
    if (letter == 'd' || letter == 'i') {
      append(start + "lld", width, precision, static_cast<long long>(signExtend(argument.number(), bits)));
    } else if (letter == 'u' || letter == 'o' || letter == 'x' || letter == 'X') {
      append(start + "ll" + letter, width, precision,
             static_cast<unsigned long long>(argument.number() & lowMask(bits)));
    } else if (letter == 'p') {
      append("%#*.*llx", width, -1, static_cast<unsigned long long>(argument.number()));
    } else if (letter == 'c') {
      append(start + 'c', width, -1, static_cast<int>(argument.number() & 0xff));
    } else if (letter == 's') {
      append(start + 's', width, -1,
             machine_.readString(argument.number(), precision < 0 ? UINT64_MAX : precision).c_str());
    } else {
      throw Stop{Ending::Unsupported, std::string("the conversion '%") + letter + "' cannot be interpreted"};
    }
  }

  Machine& machine_;
  std::string_view rest_;
  Data arguments_;
  std::string text_;
};

}  // namespace

std::string formatText(Machine& machine, std::string_view format, Data arguments) {
  return Formatter(machine, format, arguments).run();
}

}  // namespace passlens::interpreter
