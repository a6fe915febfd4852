// `scanf`'s formats, as glibc has them in the C locale. Like glibc, it keeps no more than one letter in hand, so the
// start of a number that goes wrong is consumed.
#include <bitset>

#include "core/interpret/library/call.h"
#include "core/support/text.h"

namespace passlens::interpreter {
namespace {

class FormatScanner {
 public:
  FormatScanner(const Call& call, LetterSource& source, size_t position, bool takesList)
      : machine_(call.machine),
        source_(source),
        format_(call.text(position)),
        rest_(format_),
        arguments_(call, position + 1, takesList) {}

  uint64_t run() {
    while (!rest_.empty()) {
      room_ = UINT64_MAX;
      const char letter = takeFromFormat();
      if (isSpaceLetter(letter)) {
        skipSpaces();
      } else if (!(letter == '%' ? convert() : isInputLeft() && takeIf([&](int next) {
                                                 return next == static_cast<uint8_t>(letter);
                                               }))) {
        break;
      }
    }
    return hasInputFailed_ && assigned_ == 0 ? kEndOfFile : assigned_;
  }

 private:
  char takeFromFormat() {
    if (rest_.empty()) {
      failUndefined("a format ends inside a conversion");
    }
    return std::exchange(rest_, rest_.substr(1))[0];
  }

  std::string_view takeAnyFromFormat(std::string_view letters) {
    const size_t count = std::min(rest_.find_first_not_of(letters), rest_.size());
    return std::exchange(rest_, rest_.substr(count)).substr(0, count);
  }

  bool isInputLeft() {
    hasInputFailed_ = source_.peek() < 0;
    return !hasInputFailed_;
  }

  // Into the field, if that has room.
  template <typename Test>
  bool takeIf(Test test) {
    if (room_ == 0 || source_.peek() < 0 || !test(source_.peek())) {
      return false;
    }
    machine_.spend(++consumed_ % 8 == 0 ? 1 : 0);
    --room_;
    field_ += static_cast<char>(source_.peek());
    source_.advance();
    return true;
  }

  // The letters are given in lower case, and stand for both.
  bool takeOneOf(std::string_view letters) {
    return takeIf([&](int next) {
      return letters.find(static_cast<char>(next >= 'A' && next <= 'Z' ? next | 0x20 : next)) != std::string_view::npos;
    });
  }

  bool takeWord(std::string_view word) {
    return std::ranges::all_of(word, [&](const char& letter) { return takeOneOf({&letter, 1}); });
  }

  bool takeDigits(uint32_t base) {
    const size_t before = field_.size();
    while (takeIf([&](int next) { return digitOf(next) < base; })) {
    }
    return field_.size() > before;
  }

  void skipSpaces() {
    while (takeIf(isSpaceLetter)) {
    }
  }

  LetterAt fieldLetters() const {
    return [this](uint64_t offset) { return offset < field_.size() ? field_[static_cast<size_t>(offset)] : '\0'; };
  }

  uint64_t takeDestination() { return machine_.address(arguments_.take(kPointer)); }

  void assign(TypeId type, const ParsedNumber& number) {
    const Scalar scalar = {number.value.truncate(machine_.bitsOf(type))};
    if (!isSuppressed_) {
      machine_.write(takeDestination(), {type, &scalar, 1});
      ++assigned_;
    }
    if (number.error != 0) {
      machine_.setErrno(number.error);
    }
  }

  bool scanInteger(uint32_t base, bool isSigned, TypeId type) {
    takeOneOf("+-");
    const bool startsWithZero = takeOneOf("0");
    if (startsWithZero && (base == 0 || base == 16) && takeOneOf("x")) {
      base = 16;
    }
    base = base != 0 ? base : startsWithZero ? 8 : 10;
    if (!takeDigits(base) && !startsWithZero) {
      return false;
    }
    const uint32_t bits = std::max(machine_.bitsOf(type), machine_.bitsOf(typeOfSize(machine_, "l")));
    assign(type, parseInteger(fieldLetters(), {base, bits, isSigned, false}));
    return true;
  }

  bool takeFloat() {
    takeOneOf("+-");
    if (takeOneOf("n")) {
      return takeWord("an");
    }
    if (takeOneOf("i")) {
      return takeWord("nf") && (!takeOneOf("i") || takeWord("nity"));
    }
    const bool startsWithZero = takeOneOf("0");
    const uint32_t base = startsWithZero && takeOneOf("x") ? 16 : 10;
    bool hasDigits = takeDigits(base) || (startsWithZero && base == 10);
    hasDigits = (takeOneOf(".") && takeDigits(base)) || hasDigits;
    if (hasDigits && takeOneOf(base == 16 ? "p" : "e")) {
      takeOneOf("+-");
      takeDigits(10);
    }
    return hasDigits;
  }

  std::bitset<256> takeSetFromFormat() {
    std::bitset<256> set;
    const bool isInverted = dropPrefix(rest_, "^");
    do {
      const auto first = static_cast<uint8_t>(takeFromFormat());
      set.set(first);
      if (rest_.size() > 1 && rest_[0] == '-' && rest_[1] != ']' && static_cast<uint8_t>(rest_[1]) >= first) {
        rest_.remove_prefix(1);
        for (uint32_t letter = first; letter < static_cast<uint8_t>(rest_[0]); ++letter) {
          set.set(letter);
        }
      }
    } while (!dropPrefix(rest_, "]"));
    return isInverted ? ~set : set;
  }

  bool scanLetters(char conversion) {
    const std::bitset<256> set = conversion == '[' ? takeSetFromFormat() : std::bitset<256>();
    while (
        takeIf([&](int next) { return conversion == '[' ? set[next] : conversion == 'c' || !isSpaceLetter(next); })) {
    }
    if (!field_.empty() && !isSuppressed_) {
      machine_.writeBytes(takeDestination(), {field_.c_str(), field_.size() + (conversion == 'c' ? 0 : 1)});
      ++assigned_;
    }
    return !field_.empty();
  }

  bool convert() {
    isSuppressed_ = dropPrefix(rest_, "*");
    const uint32_t width = leadingNumber(takeAnyFromFormat("0123456789")).value_or(0);
    const std::string_view size = takeAnyFromFormat("hlLqjzt");
    const char conversion = takeFromFormat();
    const auto isAnyOf = [&](std::string_view letters) { return letters.find(conversion) != std::string_view::npos; };
    if (!isAnyOf("%ndiuoxXpaefgAEFGcs[") || (isAnyOf("cs[") && !size.empty())) {
      throw Stop{Ending::Unsupported,
                 "the interpreter's scanf has no conversion '%" + std::string(size) + conversion + "'"};
    }
    if (conversion == 'n') {
      if (!isSuppressed_) {
        machine_.writeNumber(takeDestination(), typeOfSize(machine_, size), consumed_);
      }
      return true;
    }
    if (!isAnyOf("c[")) {
      skipSpaces();
    }
    field_.clear();
    room_ = width != 0 ? width : conversion == 'c' ? 1 : UINT64_MAX;
    if (!isInputLeft()) {
      return false;
    }
    if (isAnyOf("%cs[")) {
      return conversion == '%' ? takeOneOf("%") : scanLetters(conversion);
    }
    if (isAnyOf("diuoxXp")) {
      const uint32_t base = isAnyOf("du") ? 10 : conversion == 'o' ? 8 : conversion == 'i' ? 0 : 16;
      return scanInteger(base, isAnyOf("di"), typeOfSize(machine_, conversion == 'p' ? "z" : size));
    }
    if (!takeFloat()) {
      return false;
    }
    const TypeId type = size.empty() ? kFloat : size == "l" ? kDouble : longDoubleType(machine_);
    assign(type, parseFloat(machine_, fieldLetters(), formatOf(type)));
    return true;
  }

  Machine& machine_;
  LetterSource& source_;
  const std::string format_;
  std::string_view rest_;
  FormatArguments arguments_;
  std::string field_;
  uint64_t room_ = 0;
  uint64_t consumed_ = 0;
  uint64_t assigned_ = 0;
  bool isSuppressed_ = false;
  bool hasInputFailed_ = false;
};

}  // namespace

uint64_t scanText(const Call& call, LetterSource& source, size_t position, bool takesList) {
  return FormatScanner(call, source, position, takesList).run();
}

}  // namespace passlens::interpreter
