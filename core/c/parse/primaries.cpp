// Expressions with no operator: names, literals, and the forms that start with a keyword.
#include "core/c/parse/parser.h"

namespace passlens::c {

Expression* Parser::parsePrimary() {
  const uint32_t first = position_;
  switch (peek().kind) {
    case TokenKind::Number:
      return checker_.number(position_++);
    case TokenKind::Character:
      return checker_.character(position_++);
    case TokenKind::String:
      return parseString();
    case TokenKind::LeftParenthesis: {
      Expression* inner = is(TokenKind::LeftBrace, 1) ? parseStatementExpression() : parseParenthesized();
      inner->isParenthesized = true;
      inner->range = from(first);
      return inner;
    }
    case TokenKind::Name:
      if (program_.isCuda() && startsTypeName() && (is(TokenKind::LeftParenthesis, 1) || is(TokenKind::LeftBrace, 1))) {
        return parseFunctionalCast();
      }
      if (const Keyword word = keyword(); word != Keyword::None) {
        return parseKeywordExpression(word);
      }
      if (program_.isCuda() && is(TokenKind::ColonColon, 1)) {
        refuseForClang(first, inQuotes(filled("{}::", {program_.textOf(first)})));
      }
      ++position_;
      return checker_.name(first, is(TokenKind::LeftParenthesis));
    default:
      if (program_.isCuda() && is(TokenKind::LeftBracket)) {
        refuseForClang(first, "a lambda");
      }
      failExpected("an expression");
  }
}

Expression* Parser::parseUnevaluated() {
  ++checker_.unevaluatedDepth;
  Expression* expression = parseAssignment();
  --checker_.unevaluatedDepth;
  return expression;
}

Expression* Parser::parseKeywordExpression(Keyword word) {
  const uint32_t first = position_;
  if (word < Keyword::Generic || word > Keyword::NamedCast) {
    failExpected("an expression");
  }
  ++position_;
  switch (word) {
    case Keyword::True:
    case Keyword::False:
      return checker_.integer(types_.of(Basic::Bool), word == Keyword::True ? 1 : 0, at(first));
    case Keyword::Nullptr:
      return checker_.integer(types_.voidPointer(), 0, at(first));
    case Keyword::FunctionName:
      return checker_.stringOf(checker_.function != nullptr ? checker_.function->name : "",
                               types_.qualified(types_.of(Basic::Char), kConst), at(first));
    case Keyword::NamedCast:
      return parseNamedCast();
    default:
      break;
  }
  const uint32_t opening = expect(TokenKind::LeftParenthesis);
  const uint32_t lengthCount = checker_.lengths.size();
  Expression* result = nullptr;
  if (word == Keyword::Generic || word == Keyword::Offsetof) {
    result = word == Keyword::Generic ? parseGeneric() : parseOffsetof();
  } else if (word == Keyword::TypesCompatible) {
    const Type* left = parseTypeName();
    expect(TokenKind::Comma);
    result = checker_.integer(types_.integer(), areAlike(left, parseTypeName()) ? 1 : 0, at(first));
  } else if (word == Keyword::Choose) {
    const bool takesFirst = !checker_.requireConstant(parseAssignment(), "the choice")->isZero();
    for (const bool isTaken : {takesFirst, !takesFirst}) {
      expect(TokenKind::Comma);
      Expression* choice = isTaken ? parseAssignment() : parseUnevaluated();
      result = isTaken ? choice : result;
    }
  } else {
    const Type* type = word == Keyword::BitCast ? parseTypeName() : nullptr;
    Expression* operand = type == nullptr ? parseAssignment() : nullptr;
    expect(TokenKind::Comma);
    operand = operand != nullptr ? operand : parseAssignment();
    type = type != nullptr ? type : parseTypeName();
    result = checker_.afterLengths(lengthCount,
                                   checker_.callWithType(program_.textOf(first), operand, type, {first, position_}));
  }
  checker_.lengths.resize(lengthCount);
  expectClosing(opening);
  result->range = from(first);
  return result;
}

Expression* Parser::parseGeneric() {
  ++checker_.unevaluatedDepth;
  const Expression* subject = checker_.value(parseAssignment());
  --checker_.unevaluatedDepth;
  Expression* chosen = nullptr;
  Expression* fallback = nullptr;
  while (accept(TokenKind::Comma)) {
    const uint32_t first = position_;
    const bool isDefault = accept(Keyword::Default);
    const bool matches = !isDefault && areCompatible(parseTypeName(), subject->type);
    if (((matches && chosen != nullptr) || (isDefault && fallback != nullptr)) && !subject->type->isError()) {
      program_.error(from(first), "an earlier choice of this '_Generic' fits too");
    }
    expect(TokenKind::Colon);
    Expression* choice = matches || (isDefault && chosen == nullptr) ? parseAssignment() : parseUnevaluated();
    chosen = matches ? choice : chosen;
    fallback = isDefault ? choice : fallback;
  }
  if (subject->type->isError()) {
    return checker_.failure(subject->range);
  }
  if (chosen == nullptr && fallback == nullptr) {
    return checker_.fail(subject->range, "this '_Generic' has no choice for {}", {types_.quote(subject->type)});
  }
  return chosen != nullptr ? chosen : fallback;
}

Expression* Parser::parseOffsetof() {
  const TokenRange start = at(position_);
  Expression* object = checker_.dereference(checker_.integer(types_.pointerTo(parseTypeName()), 0, start), start);
  expect(TokenKind::Comma);
  object = parsePostfix(checker_.member(object, false, expectName("a member's name")));
  return checker_.fold(checker_.cast(types_.size(), checker_.addressOf(object, object->range), object->range));
}

Expression* Parser::parseStatementExpression() {
  const uint32_t opening = position_++;
  if (checker_.function == nullptr) {
    program_.error(at(opening), "a statement expression belongs in a function");
    throw SyntaxError();
  }
  const uint16_t outerTallest = std::exchange(checker_.tallest, 0);
  const Extent* outer = checker_.extent;
  const bool wasInside = std::exchange(isInStatementExpression_, true);
  checker_.enterExtent(nullptr);
  Statement* block = parseBlock();
  checker_.extent = outer;
  isInStatementExpression_ = wasInside;
  expectClosing(opening);
  Expression* result = checker_.statementExpression(block, from(opening));
  setHeight(result, outerTallest);
  return result;
}

}  // namespace passlens::c
