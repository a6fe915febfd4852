// Expressions with operators.
#include <algorithm>

#include "core/c/parse/parser.h"

namespace passlens::c {
namespace {

Operator shifted(Operator first, TokenKind kind, TokenKind firstKind) {
  return static_cast<Operator>(static_cast<uint8_t>(first) + static_cast<uint8_t>(kind) -
                               static_cast<uint8_t>(firstKind));
}

}  // namespace

Expression* Parser::parseExpression() {
  Expression* expression = parseAssignment();
  while (accept(TokenKind::Comma)) {
    expression = checker_.comma(expression, parseAssignment());
  }
  return expression;
}

Expression* Parser::parseAssignment() {
  const Nested nested(*this);
  Expression* target = parseConditional();
  const TokenKind kind = peek().kind;
  if (kind < TokenKind::StarEqual) {
    return target;
  }
  ++position_;
  if (kind == TokenKind::Equal) {
    const bool isBraced = program_.isCuda() && is(TokenKind::LeftBrace);
    return checker_.assign(target, isBraced ? parseBraced(target->type->unqualified, position_) : parseAssignment());
  }
  Expression* operand = parseAssignment();
  return checker_.update(shifted(Operator::Multiply, kind, TokenKind::StarEqual), target, operand,
                         from(target->range.first));
}

Expression* Parser::parseConditional() {
  Expression* test = parseBinary(1);
  if (!accept(TokenKind::Question)) {
    return test;
  }
  const Nested nested(*this);
  Expression* whenTrue = is(TokenKind::Colon) ? nullptr : parseExpression();
  expect(TokenKind::Colon);
  return checker_.conditional(test, whenTrue, parseConditional());
}

Expression* Parser::parseBinary(uint32_t leastPrecedence) {
  Expression* left = parseUnary();
  for (uint32_t precedence = 0; (precedence = precedenceOf(peek().kind)) >= leastPrecedence;) {
    const TokenKind kind = tokens_[position_++].kind;
    // It counts as read before the right side is, and each of them that waits is a frame on the stack.
    left = checker_.value(left);
    const Nested nested(*this);
    Expression* right = parseBinary(precedence + 1);
    if (kind <= TokenKind::OrOr) {
      left = checker_.logical(kind == TokenKind::AndAnd ? ExpressionKind::LogicalAnd : ExpressionKind::LogicalOr, left,
                              right);
    } else {
      const bool compares = kind < TokenKind::Star;
      left = checker_.binary(compares ? shifted(Operator::Less, kind, TokenKind::Less)
                                      : shifted(Operator::Multiply, kind, TokenKind::Star),
                             left, right);
    }
  }
  return left;
}

Expression* Parser::parseUnary() {
  const uint32_t first = position_;
  const TokenKind kind = peek().kind;
  const Keyword word = keyword();
  if (kind == TokenKind::LeftParenthesis && startsTypeName(1)) {
    const bool isFunctionalCast =
        program_.isCuda() && (is(TokenKind::LeftBrace, 2) || (is(TokenKind::LeftParenthesis, 2) &&
                                                              !is(TokenKind::Star, 3) && keyword(1) < Keyword::Typeof));
    return isFunctionalCast ? parsePostfix(parsePrimary()) : parseCastOrLiteral();
  }
  if (word == Keyword::Sizeof || word == Keyword::Alignof) {
    return parseSizeQuery();
  }
  if (accept(TokenKind::AndAnd)) {
    return checker_.labelAddress(expectName("a label"));
  }
  const bool isPrefix = (kind >= TokenKind::PlusPlus && kind <= TokenKind::Exclamation) || kind == TokenKind::Star ||
                        kind == TokenKind::Plus || kind == TokenKind::Minus || kind == TokenKind::Ampersand ||
                        (word >= Keyword::Extension && word <= Keyword::Imaginary);
  if (!isPrefix) {
    return parsePostfix(parsePrimary());
  }
  const Nested nested(*this);
  ++position_;
  Expression* operand = parseUnary();
  const TokenRange range = from(first);
  switch (kind) {
    case TokenKind::PlusPlus:
    case TokenKind::MinusMinus:
      return checker_.step(kind == TokenKind::PlusPlus ? Operator::Add : Operator::Subtract, operand, false, range);
    case TokenKind::Star:
      return checker_.dereference(operand, range);
    case TokenKind::Ampersand:
      return checker_.addressOf(operand, range);
    case TokenKind::Plus:
      return checker_.unary(ExpressionKind::Convert, operand, range);
    case TokenKind::Minus:
      return checker_.unary(ExpressionKind::Negate, operand, range);
    case TokenKind::Tilde:
      return checker_.unary(ExpressionKind::Complement, operand, range);
    case TokenKind::Exclamation:
      return checker_.unary(ExpressionKind::Not, operand, range);
    default:
      if (word == Keyword::Extension) {
        return operand;
      }
      return checker_.complexPart(word == Keyword::Real ? ExpressionKind::RealPart : ExpressionKind::ImaginaryPart,
                                  operand, range);
  }
}

void Parser::setHeight(Expression* whole, uint16_t outerTallest) {
  whole->height = checker_.tallest + 4;
  checker_.tallest = std::max(outerTallest, whole->height);
}

Expression* Parser::parseCompoundLiteral(const Type* type, uint32_t first) {
  const uint16_t outerTallest = std::exchange(checker_.tallest, 0);
  Initializer* initializer = parseInitializer(type, checker_.function == nullptr);
  Expression* literal = checker_.compoundLiteral(type, initializer, from(first));
  setHeight(literal, outerTallest);
  return literal;
}

Expression* Parser::parseCastOrLiteral() {
  const Nested nested(*this);
  const uint32_t opening = position_++;
  const uint32_t lengthCount = checker_.lengths.size();
  const Type* type = parseTypeName();
  expectClosing(opening);
  if (is(TokenKind::LeftBrace)) {
    return checker_.afterLengths(lengthCount, parsePostfix(parseCompoundLiteral(type, opening)));
  }
  Expression* operand = parseUnary();
  return checker_.afterLengths(lengthCount, checker_.cast(type, operand, from(opening)));
}

Expression* Parser::parseSizeQuery() {
  const Nested nested(*this);
  const uint32_t first = position_;
  const bool wantsSize = is(Keyword::Sizeof);
  const uint32_t lengthCount = checker_.lengths.size();
  ++position_;
  ++checker_.unevaluatedDepth;
  Expression* operand = nullptr;
  const Type* type = nullptr;
  if (is(TokenKind::LeftParenthesis) && startsTypeName(1)) {
    const uint32_t opening = position_++;
    type = parseTypeName();
    expectClosing(opening);
    operand = is(TokenKind::LeftBrace) ? parsePostfix(parseCompoundLiteral(type, opening)) : nullptr;
  } else {
    operand = parseUnary();
  }
  --checker_.unevaluatedDepth;
  type = operand != nullptr ? operand->type : type;
  if (!wantsSize || !type->hasVariableSize()) {
    checker_.lengths.resize(lengthCount);
  }
  return checker_.afterLengths(lengthCount, wantsSize ? checker_.sizeOf(type, operand, from(first))
                                                      : checker_.alignOf(type, operand, from(first)));
}

Expression* Parser::parsePostfix(Expression* operand) {
  for (;;) {
    const uint32_t first = operand->range.first;
    const uint32_t opening = position_;
    const TokenKind kind = peek().kind;
    if (accept(TokenKind::LeftBracket)) {
      Expression* subscript = parseExpression();
      expectClosing(opening);
      operand = checker_.index(operand, subscript, from(first));
    } else if (accept(TokenKind::LeftParenthesis)) {
      Checker::Arguments arguments;
      while (arguments.empty() ? !is(TokenKind::RightParenthesis) : accept(TokenKind::Comma)) {
        arguments.push_back(parseAssignment());
      }
      expectClosing(opening);
      operand = checker_.call(operand, arguments, from(first));
    } else if (accept(TokenKind::Dot) || accept(TokenKind::Arrow)) {
      operand = checker_.member(operand, kind == TokenKind::Arrow, expectName("a member's name"));
    } else if (accept(TokenKind::PlusPlus) || accept(TokenKind::MinusMinus)) {
      operand =
          checker_.step(kind == TokenKind::PlusPlus ? Operator::Add : Operator::Subtract, operand, true, from(first));
    } else {
      return operand;
    }
  }
}

Expression* Parser::parseParenthesized() {
  const uint32_t opening = expect(TokenKind::LeftParenthesis);
  Expression* expression = parseExpression();
  expectClosing(opening);
  return expression;
}

Expression* Parser::parseString() {
  const uint32_t first = position_;
  if (!is(TokenKind::String)) {
    failExpected("a string");
  }
  while (accept(TokenKind::String)) {
  }
  return checker_.string(from(first));
}

std::string_view Parser::parseText() {
  const Expression* string = parseString();
  return string->is(ExpressionKind::String) ? std::string_view(string->bytes) : "";
}

uint64_t Parser::parseNumber(std::string_view what, uint64_t most) {
  const Expression* number = checker_.requireConstant(parseConditional(), what);
  if (number->type->isError()) {
    throw SyntaxError();
  }
  if (number->bits[0] > most || number->bits[1] != 0 || (number->type->isSigned && number->number().isNegative())) {
    program_.error(number->range, "{} must be from 0 to {}", {what, most});
    throw SyntaxError();
  }
  return number->bits[0];
}

}  // namespace passlens::c
