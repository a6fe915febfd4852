// Structs, unions and enumerations.
#include "core/c/parse/parser.h"

namespace passlens::c {

const Type* Parser::parseTag() {
  const TagKind kind = is(Keyword::Struct)  ? TagKind::Struct
                       : is(Keyword::Union) ? TagKind::Union
                                            : TagKind::Enumeration;
  uint32_t token = position_++;
  Attributes attributes;
  parseAttributes(attributes);
  if (program_.isCuda() && accept(Keyword::Alignas)) {
    parseAlignment(attributes);
  }
  const bool isNamed = isName();
  token = isNamed ? position_++ : token;
  const bool isFixed = kind == TagKind::Enumeration && is(TokenKind::Colon) && startsTypeName(1);
  const Type* underlying = isFixed && accept(TokenKind::Colon) ? parseSpecifiers().declaration.type : nullptr;
  const bool isDefinition = is(TokenKind::LeftBrace);
  if (!isNamed && !isDefinition) {
    failExpected("a name or '{'");
  }
  if (program_.isCuda() && is(TokenKind::Colon) && kind == TagKind::Struct) {
    refuseForClang(position_, "inheritance");
  }
  Tag& tag = *checker_.findTag(kind, token, isNamed, is(TokenKind::Semicolon), isDefinition);
  if (isFixed && (underlying == nullptr || !underlying->isInteger())) {
    program_.error(from(token), "an enumeration's type must be an integer");
  } else if (isFixed) {
    Types::setUnderlying(tag, underlying);
    tag.isComplete = true;
  }
  if (isDefinition) {
    tag.isBeingDefined = true;
    kind == TagKind::Enumeration ? parseEnumerators(tag, attributes, isFixed) : parseMembers(tag, attributes);
    tag.isBeingDefined = false;
  }
  return attributes.has(Attribute::MayAlias) ? types_.qualified(tag.type, kMayAlias) : tag.type;
}

void Parser::parseMember(List<Member>& members) {
  const uint32_t first = position_;
  const Specifiers specifiers = parseSpecifiers();
  const Type* base = specifiers.declaration.type;
  if (program_.isCuda() &&
      (specifiers.declaration.storage == Storage::Static || specifiers.declaration.attributes.has(Attribute::Device))) {
    refuseForClang(first, "a struct with functions or static members");
  }
  if (base == nullptr || position_ == first) {
    position_ = first;
    failExpected("a member's type");
  }
  if (specifiers.declaration.storage != Storage::None) {
    program_.error(from(first), "a member cannot have a storage class");
  }
  if (is(TokenKind::Semicolon) && base->isRecord() && base->tag->name.empty() && base->isComplete()) {
    members.push_back({.token = first, .type = base, .askedAlignment = specifiers.declaration.attributes.alignment});
  }
  for (bool isFirst = true; isFirst ? !is(TokenKind::Semicolon) : accept(TokenKind::Comma); isFirst = false) {
    Derivations derivations;
    Declaration declaration =
        parseDeclarator(specifiers, is(TokenKind::Colon) ? Naming::Forbidden : Naming::Required, derivations);
    if (program_.isCuda() &&
        (declaration.type->isFunction() || declaration.type->isReference || is(TokenKind::Equal))) {
      refuseForClang(declaration.token, "a struct with functions, references or default values");
    }
    Expression* width = accept(TokenKind::Colon) ? parseConditional() : nullptr;
    parseAttributes(declaration.attributes);
    Member member{.name = declaration.name,
                  .token = declaration.token,
                  .type = declaration.type,
                  .askedAlignment = declaration.attributes.alignment,
                  .isPacked = declaration.attributes.has(Attribute::Packed)};
    if (checker_.checkMember(member, width)) {
      members.push_back(member);
    }
  }
  if (!is(TokenKind::RightBrace)) {
    expectSemicolon("a member");
  }
}

void Parser::parseMembers(Tag& tag, Attributes& attributes) {
  const uint32_t opening = position_++;
  List<Member> members;
  while (!is(TokenKind::RightBrace) && !is(TokenKind::End)) {
    if (is(TokenKind::Pragma)) {
      parsePragma();
    } else if (is(Keyword::StaticAssert)) {
      parseStaticAssertion();
    } else if (!accept(TokenKind::Semicolon)) {
      const Checkpoint saved = checkpoint();
      try {
        parseMember(members);
      } catch (const SyntaxError&) {
        if (program_.isCuda()) {
          throw;
        }
        recover(saved);
      }
    }
  }
  expectClosing(opening);
  parseAttributes(attributes);
  checker_.defineRecord(tag, members, attributes, packing_);
}

void Parser::parseEnumerators(Tag& tag, Attributes& attributes, bool isFixed) {
  const uint32_t opening = position_++;
  const Type* widest = types_.of(Basic::Int128);
  List<uint32_t> enumerators;
  WideInteger next(128, 0);
  while (!is(TokenKind::RightBrace)) {
    const uint32_t token = expectName("an enumerator");
    Attributes ignored;
    parseAttributes(ignored);
    if (accept(TokenKind::Equal)) {
      const Expression* given =
          checker_.convert(checker_.requireConstant(parseConditional(), "an enumerator's value"), widest);
      next = given->type->isError() ? next : given->number();
    }
    const Basic basic = next.fitsSigned(32)     ? Basic::Int
                        : next.fitsUnsigned(32) ? Basic::UnsignedInt
                        : next.fitsSigned(64)   ? Basic::LongLong
                                                : Basic::UnsignedLongLong;
    const Type* type = isFixed ? tag.type : types_.of(basic);
    if (type->isSigned ? !next.fitsSigned(type->bits) : !next.fitsUnsigned(type->bits)) {
      program_.error(at(token), "{} does not fit in {}", {next.toDecimal(true), types_.quote(type)});
    }
    checker_.declareEnumerator(token, checker_.constant(type, next, at(token)));
    enumerators.push_back(token);
    next = next + WideInteger(128, 1);
    if (!accept(TokenKind::Comma)) {
      break;
    }
  }
  expectClosing(opening);
  parseAttributes(attributes);
  checker_.defineEnumeration(tag, enumerators, isFixed, attributes.has(Attribute::Packed));
  if (attributes.has(Attribute::Mode)) {
    Types::setUnderlying(tag, checker_.applyAttributes(types_.of(tag.type->basic), attributes, opening));
  }
}

}  // namespace passlens::c
