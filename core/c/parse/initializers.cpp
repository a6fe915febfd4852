// Initializers, with their braces and designators.
#include "core/c/check/initializer_builder.h"
#include "core/c/parse/parser.h"

namespace passlens::c {
namespace {

struct Designator {
  TokenRange range;
  bool isMember = false;
  uint64_t low = 0;
  uint64_t high = 0;
  uint64_t current = 0;
};

// Counts through the ranges, the last one fastest. False when all have been had.
bool advanceRanges(std::span<Designator> designators) {
  for (; !designators.empty(); designators = designators.first(designators.size() - 1)) {
    Designator& last = designators.back();
    if (last.current++ < last.high) {
      return true;
    }
    last.current = last.low;
  }
  return false;
}

}  // namespace

Initializer* Parser::parseInitializer(const Type*& type, bool isStatic) {
  const bool isEmpty = is(TokenKind::LeftBrace) && is(TokenKind::RightBrace, 1);
  if (type->hasVariableSize() && !isEmpty) {
    program_.error(at(position_), "an array of varying length can only have '{}' as its initializer", {"{}"});
    type = types_.error();
  } else if (!type->isOpenArray() && (!type->isComplete() || type->isFunction())) {
    program_.error(at(position_), "this initializes {}, which is not a complete type", {types_.quote(type)});
    type = types_.error();
  }
  InitializerBuilder builder(program_, checker_, type, isStatic);
  parseInitialValue(builder);
  Initializer* initializer = builder.finish();
  type = builder.completedType();
  return initializer;
}

void Parser::parseInitialValue(InitializerBuilder& builder) {
  if (!is(TokenKind::LeftBrace)) {
    builder.add(parseAssignment());
    return;
  }
  const Nested nested(*this);
  const uint32_t opening = position_++;
  builder.openBrace(opening);
  while (!is(TokenKind::RightBrace)) {
    const bool isDesignated = is(TokenKind::Dot) || is(TokenKind::LeftBracket) || (isName() && is(TokenKind::Colon, 1));
    isDesignated ? parseDesignated(builder) : parseInitialValue(builder);
    if (!accept(TokenKind::Comma)) {
      break;
    }
  }
  expectClosing(opening);
  builder.closeBrace();
}

void Parser::parseDesignated(InitializerBuilder& builder) {
  constexpr uint64_t kMostRepeated = 1 << 22;
  SmallVector<Designator, 4> designators;
  if (isName()) {
    designators.push_back({.range = at(position_), .isMember = true});
    position_ += 2;
  }
  while (is(TokenKind::Dot) || is(TokenKind::LeftBracket)) {
    const uint32_t opening = position_++;
    if (tokens_[opening].kind == TokenKind::Dot) {
      designators.push_back({.range = at(expectName("a member's name")), .isMember = true});
      continue;
    }
    const uint64_t low = parseNumber("an index", UINT32_MAX);
    const uint64_t high = accept(TokenKind::Ellipsis) ? parseNumber("an index", UINT32_MAX) : low;
    expectClosing(opening);
    designators.push_back({.range = from(opening), .low = low, .high = high, .current = low});
  }
  accept(TokenKind::Equal);
  const uint32_t start = position_;
  Expression* plain = is(TokenKind::LeftBrace) ? nullptr : parseAssignment();
  for (bool isRepeat = false;; isRepeat = true) {
    for (const Designator& designator : designators) {
      const bool isFirst = &designator == designators.begin();
      designator.isMember ? builder.designateMember(designator.range.first, isFirst)
                          : builder.designateIndex(designator.current, designator.range, isFirst);
    }
    const uint32_t effectCount = checker_.effectCount;
    if (plain != nullptr) {
      builder.add(plain);
    } else {
      position_ = start;
      parseInitialValue(builder);
    }
    if (isRepeat && (plain != nullptr ? plain->hasEffects : checker_.effectCount != effectCount)) {
      program_.refuse(from(start), "a range of designators cannot have a value with side effects");
    }
    repeatedCount_ += isRepeat ? position_ - start : 0;
    if (repeatedCount_ > kMostRepeated) {
      program_.stopAtLimit(from(start), "ranges of designators repeat more than {} tokens", {kMostRepeated});
    }
    if (program_.hasFailed() || !advanceRanges(designators)) {
      return;
    }
  }
}

}  // namespace passlens::c
