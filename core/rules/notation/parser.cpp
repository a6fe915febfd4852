// The syntax of rules. Instructions are written as in IR, and what is computed from constants as in C.
#include <algorithm>
#include <bit>
#include <charconv>
#include <cstdlib>

#include "core/rules/notation/term.h"
#include "core/rules/notation/words.h"
#include "core/support/diagnostics.h"

namespace passlens::rules {
namespace {

bool isDigit(char letter) {
  return letter >= '0' && letter <= '9';
}

bool isWordLetter(char letter) {
  return isDigit(letter) || letter == '_' || letter == '.' || ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z');
}

class Parser {
 public:
  explicit Parser(std::string_view text) : text_(text) {}

  std::vector<WrittenRule> run() {
    std::vector<WrittenRule> rules;
    for (advance(); !token_.empty();) {
      rules.push_back(readRule());
    }
    return rules;
  }

 private:
  char letterAt(size_t place) const { return place < text_.size() ? text_[place] : '\0'; }
  uint32_t column() const { return static_cast<uint32_t>(start_ - lineStart_) + 1; }
  [[noreturn]] void fail(std::string message) const { failInvalid(std::move(message), line_, column()); }

  [[noreturn]] void failExpected(std::string_view wanted) const {
    if (token_.empty() || startsRule()) {
      failInvalid("expected " + std::string(wanted) + ", but the rule ends", previousLine_);
    }
    fail("expected " + std::string(wanted) + ", but found '" + std::string(token_) + "'");
  }

  // The comment lines that stand together give the reason for the rules below them.
  void skipBlanks() {
    bool continuesComment = false;
    while (end_ < text_.size()) {
      const char letter = text_[end_];
      if (letter == ';' || letter == '#') {
        const size_t stop = std::min(text_.find_first_of("\r\n", end_), text_.size());
        const size_t first = std::min(text_.find_first_not_of(";# ", end_), stop);
        if (end_ == lineStart_) {
          comment_ = (continuesComment ? comment_ + " " : "") + std::string(text_.substr(first, stop - first));
          continuesComment = true;
        }
        end_ = stop;
      } else if (letter == '\n') {
        continuesComment = continuesComment && (letterAt(lineStart_) == ';' || letterAt(lineStart_) == '#');
        ++line_;
        lineStart_ = ++end_;
      } else if (letter == ' ' || letter == '\t' || letter == '\r') {
        ++end_;
      } else if (text_.substr(end_).starts_with("\u00a0")) {
        end_ += 2;
      } else {
        break;
      }
    }
  }

  size_t tokenLength() const {
    const std::string_view rest = text_.substr(start_);
    for (const std::string_view symbol :
         {"u>>", "u<=", "u>=", "u<", "u>", "u/", "u%", "=>", "==", "!=", "<=", ">=", "<<", ">>", "&&", "||"}) {
      if (rest.starts_with(symbol)) {
        return symbol.size();
      }
    }
    size_t length = rest.starts_with('%') ? 1 : 0;
    while (isWordLetter(letterAt(start_ + length))) {
      ++length;
    }
    // A letter that is not ASCII is kept whole, for the message.
    while (length < rest.size() && (length == 0 || (rest[length] & 0xc0) == 0x80)) {
      ++length;
    }
    return length;
  }

  void advance() {
    spelling_ += std::string(start_ > previousEnd_ && !spelling_.empty() ? " " : "") + std::string(token_);
    previousEnd_ = end_;
    previousLine_ = line_;
    skipBlanks();
    start_ = end_;
    token_ = text_.substr(start_, tokenLength());
    end_ = start_ + token_.size();
  }

  bool accept(std::string_view word) {
    const bool isThere = token_ == word;
    if (isThere) {
      advance();
    }
    return isThere;
  }

  void expect(std::string_view word) {
    if (!accept(word)) {
      failExpected("'" + std::string(word) + "'");
    }
  }

  size_t endOfName() const {
    size_t place = start_;
    while (isWordLetter(letterAt(place)) || letterAt(place) == '-') {
      ++place;
    }
    return place;
  }

  bool startsRule() const {
    const std::string_view rest = text_.substr(endOfName());
    return line_ != previousLine_ && endOfName() != start_ && (rest.starts_with(':') || rest.starts_with(" ["));
  }

  WrittenRule readRule() {
    end_ = endOfName();
    token_ = text_.substr(start_, end_ - start_);
    WrittenRule rule{.name = token_, .reason = comment_, .line = line_};
    const size_t next = text_.find_first_not_of(" \t", end_);
    if (token_.empty() || (letterAt(next) != ':' && letterAt(next) != '[')) {
      fail("a rule starts with its name and a colon, as in 'twice: add %x, %x => shl %x, 1'");
    }
    spelling_.clear();
    termCount_ = 0;
    advance();
    if (accept("[")) {
      expect("narrow");
      expect("]");
    }
    expect(":");
    rule.pattern = readExpression();
    if (accept("if")) {
      rule.condition.push_back(readInfix(0));
    }
    expect("=>");
    rule.result = readExpression();
    if (!token_.empty() && line_ == previousLine_) {
      failExpected("the end of the rule");
    }
    rule.text = spelling_;
    return rule;
  }

  // This also bounds the recursion.
  Term start(Node node) {
    if (++termCount_ > kMostNodes * 2) {
      fail("this rule is too large");
    }
    return {.node = node, .line = line_, .column = column()};
  }

  Term number(int64_t value) { return start({.kind = NodeKind::Number, .number = value}); }

  Term readExpression() {
    const InstructionWord* word = findWord(kInstructionWords, token_);
    const bool isFunction = letterAt(end_) == '(' && findWord(kFunctionWords, token_) != nullptr;
    return word != nullptr && !isFunction ? readInstruction(*word) : readInfix(0);
  }

  Term readInstruction(const InstructionWord& word) {
    Term term =
        start({.kind = NodeKind::Instruction, .opcode = word.opcode, .variant = static_cast<uint8_t>(word.intrinsic)});
    advance();
    readFlags(term.node, word);
    std::vector<Term> predicate;
    if (isComparison(word.opcode)) {
      if (const std::optional<Predicate> fixed = predicateNamed(token_, word.opcode == Opcode::FCmp)) {
        term.node.variant = static_cast<uint8_t>(*fixed);
        advance();
      } else if (token_.starts_with('P') || findWord(kFunctionWords, token_) != nullptr) {
        predicate.push_back(readPrimary());
      } else {
        failExpected("a predicate");
      }
      readFlags(term.node, word);
    }
    for (uint32_t index = 0; index < word.operandCount; ++index) {
      if (index != 0) {
        expect(",");
      }
      const TypeVariable stated = readType();
      term.operands.push_back(readInfix(0));
      term.operands.back().stated = stated.width != 0 ? stated : term.operands.back().stated;
    }
    if (word.name == "not" || word.name == "neg") {
      term.operands.insert(word.name == "not" ? term.operands.end() : term.operands.begin(),
                           number(word.name == "not" ? -1 : 0));
    }
    std::move(predicate.begin(), predicate.end(), std::back_inserter(term.operands));
    if (accept("to") && (term.stated = readType()).width == 0) {
      failExpected("a type such as i32");
    }
    return term;
  }

  void readFlags(Node& node, const InstructionWord& word) {
    for (;;) {
      const FlagWord* flag = findWord(kFlagWords, token_);
      if (flag != nullptr && (flag->flag & word.flags) == 0) {
        fail("'" + std::string(word.name) + "' does not take '" + std::string(token_) + "'");
      }
      if (flag != nullptr) {
        advance();
        (accept("?") ? node.optionalFlags : node.flags) |= flag->flag;
      } else if (accept("once")) {
        node.isUsedOnce = true;
      } else {
        return;
      }
    }
  }

  // Its width is 0 if there is none.
  TypeVariable readType() {
    uint16_t width = token_ == "half" ? 16 : token_ == "float" ? 32 : token_ == "double" ? 64 : 0;
    const TypeSort sort = width != 0 ? TypeSort::Float : TypeSort::Integer;
    if (token_.starts_with('i')) {
      std::from_chars(token_.data() + 1, token_.data() + token_.size(), width);
    }
    if (width > 128) {
      fail("a rule can name no type that is wider than i128; leave the type out for any width");
    }
    if (width == 0) {
      return {};
    }
    advance();
    return {.sort = sort, .width = width};
  }

  Term calculate(Opcode opcode, Term left, Term right, Predicate predicate = {}) {
    Term term = start({.kind = NodeKind::Calculation, .opcode = opcode, .variant = static_cast<uint8_t>(predicate)});
    term.line = left.line;
    term.column = left.column;
    term.operands.push_back(std::move(left));
    term.operands.push_back(std::move(right));
    return term;
  }

  Term readInfix(uint32_t leastPrecedence) {
    Term left = readUnary();
    for (const OperatorWord* word = nullptr;
         (word = findWord(kOperatorWords, token_)) != nullptr && word->precedence >= leastPrecedence;) {
      advance();
      left = calculate(word->opcode, std::move(left), readInfix(word->precedence + 1), word->predicate);
      left.stated = word->name == "&&" || word->name == "||" ? kTruth : left.stated;
    }
    return left;
  }

  Term readUnary() {
    if (token_ != "-" && token_ != "~" && token_ != "!") {
      return readPrimary();
    }
    const char sign = token_[0];
    Term constant = number(sign == '-' ? 0 : -1);
    advance();
    Term operand = readUnary();
    if (sign == '-' && operand.node.kind == NodeKind::Number) {
      operand.node.number = static_cast<int64_t>(0 - static_cast<uint64_t>(operand.node.number));
      return operand;
    }
    if (sign == '-' && operand.node.kind == NodeKind::Float) {
      operand.node.number ^= INT64_MIN;
      return operand;
    }
    constant.stated = sign == '!' ? kTruth : constant.stated;
    return calculate(sign == '-' ? Opcode::Sub : Opcode::Xor, std::move(constant), std::move(operand));
  }

  Term readNumber() {
    const bool isHexadecimal = token_.starts_with("0x");
    const char* end = token_.data() + token_.size();
    uint64_t value = 0;
    const auto [stop, error] =
        std::from_chars(token_.data() + (isHexadecimal ? 2 : 0), end, value, isHexadecimal ? 16 : 10);
    if (error != std::errc() || (stop != end && (*stop != '.' || !std::all_of(stop + 1, end, isDigit)))) {
      fail("'" + std::string(token_) + "' is no number of up to 64 bits");
    }
    Term term = number(static_cast<int64_t>(value));
    if (stop != end) {
      double fraction = 0;
      for (const char* digit = end - 1; digit != stop; --digit) {
        fraction = (fraction + (*digit - '0')) / 10;
      }
      term.node = {.kind = NodeKind::Float, .number = std::bit_cast<int64_t>(static_cast<double>(value) + fraction)};
    }
    advance();
    return term;
  }

  Term readCall(const FunctionWord& word) {
    const bool isCast = isIntegerResize(word.opcode);
    Term term = start({.kind = isCast ? NodeKind::Calculation : NodeKind::Function,
                       .opcode = word.opcode,
                       .variant = static_cast<uint8_t>(word.builtin)});
    advance();
    const bool isWidthOf = word.name == "width" && token_ == "(";
    term.node.variant = isWidthOf ? static_cast<uint8_t>(Builtin::WidthOf) : term.node.variant;
    const size_t count = signatureOf(term.node).size() - 1;
    for (size_t index = 0; index < count; ++index) {
      expect(index == 0 ? "(" : ",");
      term.operands.push_back(readInfix(0));
    }
    if (count != 0) {
      expect(")");
    }
    return term;
  }

  Term readPrimary() {
    if (token_.empty() || startsRule()) {
      failExpected("a value");
    }
    if (token_ == "(") {
      start({});
      advance();
      Term term = readExpression();
      expect(")");
      return term;
    }
    if (isDigit(token_[0])) {
      return readNumber();
    }
    if (const FunctionWord* word = findWord(kFunctionWords, token_)) {
      return readCall(*word);
    }
    Term term = start({});
    if (token_ == "true" || token_ == "false") {
      term.node = {.kind = NodeKind::Number, .number = token_ == "true" ? -1 : 0};
      term.stated = kTruth;
    } else if (const std::optional<Predicate> predicate = predicateNamed(token_, false)) {
      term.node = {.kind = NodeKind::Number, .number = static_cast<uint8_t>(*predicate)};
      term.stated = {.sort = TypeSort::Predicate, .width = 8};
    } else if ((token_[0] == '%' && token_.size() > 1) || token_[0] == 'C' || token_[0] == 'P') {
      term.node.kind = token_[0] == '%' ? NodeKind::Value : token_[0] == 'C' ? NodeKind::Constant : NodeKind::Predicate;
      term.name = token_;
    } else if (findWord(kInstructionWords, token_) != nullptr) {
      fail("an instruction within another needs parentheses");
    } else {
      failExpected("an instruction that rules know, a value such as %x, a constant such as C1, or a number");
    }
    advance();
    return term;
  }

  std::string_view text_;
  std::string_view token_;
  size_t start_ = 0;
  size_t end_ = 0;
  size_t previousEnd_ = 0;
  size_t lineStart_ = 0;
  uint32_t line_ = 1;
  uint32_t previousLine_ = 0;
  uint32_t termCount_ = 0;
  std::string comment_;
  std::string spelling_;
};

}  // namespace

std::vector<WrittenRule> parseRules(std::string_view text) {
  return Parser(text).run();
}

}  // namespace passlens::rules
