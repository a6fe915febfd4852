// Declarators: a name among the pointers, arrays and functions that make its type.
#include "core/c/parse/parser.h"

namespace passlens::c {

uint8_t Parser::parsePointerQualifiers(Attributes& attributes) {
  Specifiers found;
  for (;;) {
    Attributes own;
    parseAttributes(own);
    attributes.merge(own);
    const bool isNameAfterAll =
        isName() && !is(TokenKind::Name, 1) && !is(TokenKind::Star, 1) && !is(Keyword::Restrict);
    if (keyword() < Keyword::Const || keyword() > Keyword::Atomic || isNameAfterAll ||
        !parseStorageOrQualifier(found)) {
      return found.qualifiers;
    }
  }
}

// Or else the parenthesis starts a list of parameters.
bool Parser::startsInnerDeclarator(Naming naming) {
  if (!is(TokenKind::LeftParenthesis) || naming == Naming::Required) {
    return is(TokenKind::LeftParenthesis);
  }
  const uint32_t opening = position_++;
  skipAttributes();
  const bool isList = is(TokenKind::RightParenthesis) || is(TokenKind::Ellipsis) || startsDeclaration();
  position_ = opening;
  return !isList;
}

Parser::Derivation Parser::parseArraySuffix() {
  Derivation array{.kind = TypeKind::Array, .token = position_++};
  Attributes ignored;
  accept(Keyword::Static);
  array.qualifiers = parsePointerQualifiers(ignored);
  accept(Keyword::Static);
  if (is(TokenKind::Star) && is(TokenKind::RightBracket, 1)) {
    // Any length that is no constant will do, since a prototype's are never computed.
    array.length = checker_.make(ExpressionKind::Shared, types_.size(), at(position_++));
    if (checker_.scopes.isAtFile() || !isInParameters_) {
      program_.error(array.length->range, "'[*]' belongs in a prototype");
    }
  } else if (!is(TokenKind::RightBracket)) {
    array.length = parseAssignment();
  }
  expectClosing(array.token);
  return array;
}

Symbol* Parser::parseParameter() {
  const uint32_t first = position_;
  Specifiers specifiers;
  if (isName() && !startsDeclaration() &&
      (is(TokenKind::Star, 1) || is(TokenKind::Ampersand, 1) || is(TokenKind::Comma, 1) ||
       is(TokenKind::RightParenthesis, 1))) {
    checker_.reportUndeclared(position_++, true);
    specifiers.declaration.type = types_.error();
  } else {
    specifiers = parseSpecifiers();
  }
  if (position_ == first || specifiers.declaration.type == nullptr) {
    position_ = first;
    failExpected("a parameter's type");
  }
  Derivations derivations;
  const Declaration declaration = parseDeclarator(specifiers, Naming::Optional, derivations);
  Symbol* parameter = checker_.declareParameter(declaration);
  if (!derivations.empty() && derivations.back().kind == TypeKind::Array) {
    parameter->type = types_.qualified(parameter->type, derivations.back().qualifiers);
    // The array is only a pointer, so its own length matters to nothing.
    if (declaration.type->length != nullptr && !derivations.back().length->hasEffects) {
      checker_.lengths.pop_back();
    }
  }
  if (parameter->type->isVoid()) {
    program_.error(from(first), "a parameter cannot be 'void', unless that is all of the list");
    parameter->type = types_.error();
  }
  return parameter;
}

Parser::Derivation Parser::parseFunctionSuffix() {
  constexpr uint32_t kMostParameters = 4096;
  Derivation function{.kind = TypeKind::Function, .token = position_++};
  const uint32_t lengthCount = checker_.lengths.size();
  const bool isOldStyle =
      !program_.isCuda() && isName() && !startsDeclaration() &&
      (is(TokenKind::Comma, 1) ? isName(2) && !startsTypeName(2) : is(TokenKind::RightParenthesis, 1));
  function.hasPrototype = program_.isCuda() || !(isOldStyle || is(TokenKind::RightParenthesis));
  const bool isVoidAlias =
      isName() && startsTypeName() && keyword() == Keyword::None && checker_.scopes[peek().text].symbol->type->isVoid();
  position_ += (is(Keyword::Void) || isVoidAlias) && is(TokenKind::RightParenthesis, 1) ? 1 : 0;
  SmallVector<Symbol*, 8> parameters;
  SmallVector<Expression*, 2> defaults;
  const bool wasInParameters = std::exchange(isInParameters_, true);
  checker_.scopes.enter();
  while (parameters.empty() ? !is(TokenKind::RightParenthesis) : accept(TokenKind::Comma)) {
    if (accept(TokenKind::Ellipsis)) {
      function.isVariadic = true;
      break;
    }
    if (parameters.size() == kMostParameters) {
      program_.stopAtLimit(at(position_), "this function has more than {} parameters", {kMostParameters});
    }
    if (isOldStyle) {
      const uint32_t token = expectName("a parameter's name");
      parameters.push_back(
          checker_.declareParameter({.name = tokens_[token].text, .token = token, .type = types_.integer()}));
    } else {
      parameters.push_back(parseParameter());
    }
    if (program_.isCuda() && (is(TokenKind::Equal) || !defaults.empty())) {
      expect(TokenKind::Equal);
      Expression* fallback = checker_.fold(checker_.value(parseAssignment()));
      if (!fallback->isNumber()) {
        refuseForClang(fallback->range.first, "a default argument that is no constant");
      }
      defaults.push_back(fallback);
    }
  }
  checker_.scopes.leave();
  isInParameters_ = wasInParameters;
  expectClosing(function.token);
  accept(Keyword::Noexcept);
  function.length = checker_.afterLengths(lengthCount, nullptr);
  function.parameters = program_.arena.copy(parameters.data(), parameters.size());
  function.defaults = program_.arena.copy(defaults.data(), defaults.size());
  return function;
}

void Parser::parseDerivations(Declaration& declaration, Naming naming, Derivations& derivations) {
  const Nested nested(*this);
  parseAttributes(declaration.attributes);
  while (is(TokenKind::Star) || (program_.isCuda() && is(TokenKind::Ampersand))) {
    Derivation pointer{.token = position_, .isReference = is(TokenKind::Ampersand)};
    ++position_;
    pointer.qualifiers = parsePointerQualifiers(declaration.attributes);
    derivations.push_back(pointer);
  }
  Derivations inner;
  declaration.token = std::min(position_, lastToken_);
  if (startsInnerDeclarator(naming)) {
    const uint32_t opening = position_++;
    parseDerivations(declaration, naming, inner);
    parseAttributes(declaration.attributes);
    expectClosing(opening);
  } else if (naming == Naming::Required || (naming == Naming::Optional && isName())) {
    declaration.name = tokens_[expectName("a name to declare")].text;
  }
  const uint32_t firstSuffix = derivations.size();
  while (is(TokenKind::LeftBracket) || is(TokenKind::LeftParenthesis)) {
    // In C++ a value in parentheses initializes.
    if (program_.isCuda() && naming == Naming::Required && is(TokenKind::LeftParenthesis) && startsValue(1)) {
      break;
    }
    if (startsAttribute()) {
      parseAttributes(declaration.attributes);
    } else {
      derivations.push_back(is(TokenKind::LeftBracket) ? parseArraySuffix() : parseFunctionSuffix());
    }
  }
  std::reverse(derivations.begin() + firstSuffix, derivations.end());
  derivations.append(inner);
}

const Type* Parser::derive(const Type* type, const Derivations& derivations, Declaration& declaration) {
  type = checker_.applyAttributes(type, declaration.attributes, declaration.token);
  for (const Derivation& step : derivations) {
    if (step.kind == TypeKind::Function) {
      SmallVector<const Type*, 8> parameters;
      for (const Symbol* parameter : step.parameters.first(step.hasPrototype ? step.parameters.size() : 0)) {
        parameters.push_back(parameter->type);
      }
      type = checker_.functionReturning(type, parameters, step.isVariadic, step.hasPrototype, step.token);
      declaration.defaults = step.defaults;
    } else if (type->isError()) {
      continue;
    } else if (step.kind == TypeKind::Array) {
      type = checker_.arrayOf(type, step.length, step.token);
    } else {
      type = step.isReference ? types_.referenceTo(type) : types_.pointerTo(type);
      type = types_.qualified(checker_.limitNesting(type, step.token), step.qualifiers);
    }
  }
  return declaration.isConstexpr ? types_.qualified(type, kConst) : type;
}

Declaration Parser::parseDeclarator(const Specifiers& specifiers, Naming naming, Derivations& derivations) {
  Declaration declaration = specifiers.declaration;
  parseDerivations(declaration, naming, derivations);
  parseAttributes(declaration.attributes);
  if (naming == Naming::Required && accept(Keyword::Asm)) {
    const uint32_t opening = expect(TokenKind::LeftParenthesis);
    declaration.linkName = parseText();
    expectClosing(opening);
    parseAttributes(declaration.attributes);
  }
  if (declaration.type != nullptr) {
    declaration.type = derive(declaration.type, derivations, declaration);
  }
  return declaration;
}

const Type* Parser::parseTypeName() {
  if (!startsTypeName()) {
    if (isName() && keyword() == Keyword::None) {
      checker_.reportUndeclared(position_, true);
      throw SyntaxError();
    }
    failExpected("a type");
  }
  const Specifiers specifiers = parseSpecifiers();
  if (specifiers.declaration.type == nullptr) {
    failExpected("a type");
  }
  Derivations derivations;
  const Declaration declaration = parseDeclarator(specifiers, Naming::Forbidden, derivations);
  const uint32_t alignment = declaration.attributes.alignment;
  return alignment != 0 && !declaration.type->isError() ? types_.aliased(declaration.type, {}, alignment)
                                                        : declaration.type;
}

}  // namespace passlens::c
