#include "core/c/preprocess/condition.h"

#include "core/c/source/characters.h"
#include "core/support/text.h"
#include "core/support/utf8.h"

namespace passlens::c {
namespace {

struct ConditionValue {
  uint64_t bits = 0;
  bool isUnsigned = false;

  int64_t asSigned() const { return static_cast<int64_t>(bits); }
};

// Thrown once the error is reported.
struct BadCondition {};

constexpr uint32_t kCommaPrecedence = 1;
constexpr uint32_t kChoicePrecedence = 2;
constexpr uint32_t kUnaryPrecedence = 13;

uint32_t conditionPrecedence(TokenKind kind) {
  if (const uint32_t precedence = precedenceOf(kind)) {
    return kChoicePrecedence + precedence;
  }
  return kind == TokenKind::Question ? kChoicePrecedence : kind == TokenKind::Comma ? kCommaPrecedence : 0;
}

ConditionValue truth(bool isTrue) {
  return {isTrue ? 1U : 0U};
}

// A divisor is not zero.
ConditionValue applyOperator(TokenKind kind, ConditionValue left, ConditionValue right) {
  using enum TokenKind;
  const bool isUnsigned = left.isUnsigned || right.isUnsigned;
  const bool isLess = isUnsigned ? left.bits < right.bits : left.asSigned() < right.asSigned();
  const bool isEqual = left.bits == right.bits;
  const uint64_t shift = std::min<uint64_t>(right.bits, 63);
  switch (kind) {
    case Star:
      return {left.bits * right.bits, isUnsigned};
    case Slash:
    case Percent: {
      const uint64_t quotient = isUnsigned               ? left.bits / right.bits
                                : right.asSigned() == -1 ? 0 - left.bits
                                                         : static_cast<uint64_t>(left.asSigned() / right.asSigned());
      return {kind == Slash ? quotient : left.bits - (quotient * right.bits), isUnsigned};
    }
    case Plus:
      return {left.bits + right.bits, isUnsigned};
    case Minus:
      return {left.bits - right.bits, isUnsigned};
    case ShiftLeft:
      return {right.bits > 63 ? 0 : left.bits << shift, left.isUnsigned};
    case ShiftRight:
      return {left.isUnsigned ? left.bits >> shift : static_cast<uint64_t>(left.asSigned() >> shift), left.isUnsigned};
    case Less:
    case GreaterEqual:
      return truth(isLess == (kind == Less));
    case LessEqual:
    case Greater:
      return truth((isLess || isEqual) == (kind == LessEqual));
    case EqualEqual:
    case NotEqual:
      return truth(isEqual == (kind == EqualEqual));
    case Ampersand:
      return {left.bits & right.bits, isUnsigned};
    case Caret:
      return {left.bits ^ right.bits, isUnsigned};
    case Bar:
      return {left.bits | right.bits, isUnsigned};
    case AndAnd:
      return truth(left.bits != 0 && right.bits != 0);
    case OrOr:
      return truth(left.bits != 0 || right.bits != 0);
    default:
      return right;
  }
}

// Takes one character or escape from the inside of a character constant.
uint32_t takeConstantCharacter(std::string_view& text, bool isWide) {
  if (!dropPrefix(text, "\\")) {
    const Utf8Character character = isWide ? firstCharacter(text) : Utf8Character();
    const uint32_t code = character.bytes == 0 ? static_cast<uint8_t>(text[0]) : character.code;
    text.remove_prefix(std::max(character.bytes, 1U));
    return code;
  }
  const char letter = text[0];
  const bool isOctal = letter >= '0' && letter <= '7';
  text.remove_prefix(isOctal ? 0 : 1);
  if (isOctal || letter == 'x' || letter == 'u' || letter == 'U') {
    const std::string_view digits = text.substr(0, isOctal ? 3 : letter == 'u' ? 4 : letter == 'U' ? 8 : text.size());
    uint32_t code = 0;
    text.remove_prefix(std::from_chars(digits.data(), digits.data() + digits.size(), code, isOctal ? 8 : 16).ptr -
                       digits.data());
    return code;
  }
  const size_t place = std::string_view("abefnrtvE").find(letter);
  return static_cast<uint8_t>(place == std::string_view::npos ? letter : "\a\b\033\f\n\r\t\v\033"[place]);
}

class ConditionReader {
 public:
  ConditionReader(PreprocessorContext& context, Macros& macros, Expander& expander)
      : context_(context), macros_(macros), expander_(expander), token_(expander.next()) {}

  int64_t readAll() {
    const ConditionValue value = read(kCommaPrecedence, true);
    if (token_.kind != TokenKind::End) {
      failExpecting(token_.kind == TokenKind::Equal ? "an operator such as '=='" : "an operator");
    }
    return value.asSigned();
  }

 private:
  [[noreturn]] void fail(const Token& at, std::string_view before, std::string_view after) {
    context_.error(at, std::string(before) + inQuotes(context_.spelling(at)) + std::string(after));
    throw BadCondition();
  }

  [[noreturn]] void failExpecting(std::string_view what) {
    if (token_.kind == TokenKind::Stray) {
      context_.error(token_, describeStray(context_.spelling(token_)));
    } else {
      context_.expected(what, token_);
    }
    throw BadCondition();
  }

  Token take() { return std::exchange(token_, expander_.next()); }

  void expect(TokenKind kind, std::string_view what) {
    if (token_.kind != kind) {
      failExpecting(what);
    }
    take();
  }

  ConditionValue read(uint32_t leastPrecedence, bool isEvaluated) {
    if (++depth_ > kDeepestMacroNesting) {
      context_.exceed({"levels of nesting in a condition", kDeepestMacroNesting}, token_);
    }
    ConditionValue left = readOperand(isEvaluated);
    while (conditionPrecedence(token_.kind) >= leastPrecedence) {
      const Token operation = take();
      const bool isTrue = left.bits != 0;
      if (operation.kind == TokenKind::Question) {
        const ConditionValue first = read(kCommaPrecedence, isEvaluated && isTrue);
        expect(TokenKind::Colon, "':'");
        const ConditionValue second = read(kChoicePrecedence, isEvaluated && !isTrue);
        left = {isTrue ? first.bits : second.bits, first.isUnsigned || second.isUnsigned};
        continue;
      }
      const bool isDecided = operation.kind == (isTrue ? TokenKind::OrOr : TokenKind::AndAnd);
      ConditionValue right = read(conditionPrecedence(operation.kind) + 1, isEvaluated && !isDecided);
      if (right.bits == 0 && (operation.kind == TokenKind::Slash || operation.kind == TokenKind::Percent)) {
        if (isEvaluated) {
          fail(operation, "this ", " divides by zero");
        }
        right.bits = 1;
      }
      left = applyOperator(operation.kind, left, right);
    }
    --depth_;
    return left;
  }

  ConditionValue readOperand(bool isEvaluated) {
    using enum TokenKind;
    const TokenKind kind = token_.kind;
    if (kind == Plus || kind == Minus || kind == Tilde || kind == Exclamation) {
      take();
      const auto [bits, isUnsigned] = read(kUnaryPrecedence, isEvaluated);
      return kind == Exclamation ? truth(bits == 0)
                                 : ConditionValue{kind == Plus    ? bits
                                                  : kind == Minus ? 0 - bits
                                                                  : ~bits,
                                                  isUnsigned};
    }
    if (kind == LeftParenthesis) {
      take();
      const ConditionValue value = read(kCommaPrecedence, isEvaluated);
      expect(RightParenthesis, "')'");
      return value;
    }
    if (kind != Name && kind != Number && kind != Character) {
      failExpecting("a value");
    }
    return kind == Name ? readName() : kind == Number ? readNumber(take()) : readCharacter(take());
  }

  ConditionValue readName() {
    if (!context_.isName(token_, "defined")) {
      const Token name = take();
      if (token_.kind == TokenKind::LeftParenthesis) {
        fail(name, "there is no macro ",
             context_.isName(name, "sizeof") ? ", and the preprocessor knows no types" : " that takes arguments");
      }
      return truth(context_.isName(name, "true"));
    }
    token_ = expander_.nextUnexpanded();
    const bool hasParentheses = token_.kind == TokenKind::LeftParenthesis;
    if (hasParentheses) {
      token_ = expander_.nextUnexpanded();
    }
    if (token_.kind != TokenKind::Name) {
      failExpecting("the name of a macro after 'defined'");
    }
    const MacroId macro = macros_.find(take().text);
    if (hasParentheses) {
      expect(TokenKind::RightParenthesis, "')'");
    }
    return truth(static_cast<bool>(macro));
  }

  [[gnu::noinline]] ConditionValue readNumber(const Token& token) {
    std::string digits;
    for (const char character : context_.spelling(token)) {
      if (character != '\'') {
        digits += character >= 'A' && character <= 'Z' ? static_cast<char>(character | 0x20) : character;
      }
    }
    std::string_view text = digits;
    const int base = dropPrefix(text, "0x") ? 16 : dropPrefix(text, "0b") ? 2 : text[0] == '0' ? 8 : 10;
    ConditionValue value;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value.bits, base);
    text.remove_prefix(end - text.data());
    if (error == std::errc::result_out_of_range) {
      fail(token, "", " does not fit in 64 bits");
    }
    if (error != std::errc() || !isListed(",u,l,ll,ul,ull,lu,llu,wb,uwb,wbu", text)) {
      fail(token, "a condition takes only integers, and ", " is not one");
    }
    value.isUnsigned = text.find('u') != std::string_view::npos || value.asSigned() < 0;
    return value;
  }

  [[gnu::noinline]] ConditionValue readCharacter(const Token& token) {
    std::string_view text = context_.spelling(token);
    const std::string_view prefix = takeUntil(text, '\'');
    text.remove_suffix(1);
    if (text.empty()) {
      fail(token, "", " has no character");
    }
    uint32_t code = 0;
    uint32_t count = 0;
    for (; !text.empty(); ++count) {
      const uint32_t next = takeConstantCharacter(text, !prefix.empty());
      code = prefix.empty() ? (code << 8) | (next & 0xff) : next;
    }
    const DataModel& model = context_.model;
    const bool isSigned = prefix.empty() ? count > 1 || model.isCharSigned : prefix == "L" && model.isWideCharSigned;
    if (!isSigned) {
      return {code, true};
    }
    const int64_t value = prefix.empty() && count == 1 ? static_cast<int8_t>(code) : static_cast<int32_t>(code);
    return {static_cast<uint64_t>(value)};
  }

  PreprocessorContext& context_;
  Macros& macros_;
  Expander& expander_;
  Token token_;
  uint32_t depth_ = 0;
};

}  // namespace

int64_t evaluateCondition(PreprocessorContext& context, Macros& macros, Expander& expander) {
  try {
    return ConditionReader(context, macros, expander).readAll();
  } catch (const BadCondition&) {
    return 0;
  }
}

}  // namespace passlens::c
