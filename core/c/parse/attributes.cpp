// `__attribute__((...))`, `[[...]]` and `_Alignas`.
#include <algorithm>
#include <bit>

#include "core/c/parse/parser.h"

namespace passlens::c {

bool Parser::startsAttribute() const {
  return is(Keyword::Attribute) || (is(TokenKind::LeftBracket) && is(TokenKind::LeftBracket, 1));
}

void Parser::skipAttributes() {
  while (startsAttribute() && (is(TokenKind::LeftBracket) || is(TokenKind::LeftParenthesis, 1))) {
    accept(Keyword::Attribute);
    skipBracketed();
  }
}

void Parser::parseAlignment(Attributes& attributes) {
  const uint32_t opening = expect(TokenKind::LeftParenthesis);
  const uint64_t alignment = startsTypeName() ? parseTypeName()->alignment() : parseNumber("an alignment", 1 << 28);
  expectClosing(opening);
  if (std::popcount(alignment) > 1) {
    program_.error(from(opening), "an alignment must be a power of two");
    return;
  }
  attributes.set(Attribute::Aligned);
  attributes.alignment = std::max(attributes.alignment, static_cast<uint32_t>(alignment));
}

void Parser::parseAttributeArguments(Attribute attribute, Attributes& attributes) {
  const uint32_t opening = position_++;
  switch (attribute) {
    case Attribute::Alias:
    case Attribute::WeakReference:
    case Attribute::FieldsFrom:
      attributes.referent = parseText();
      break;
    case Attribute::Section:
      attributes.section = parseText();
      break;
    case Attribute::Visibility:
      attributes.visibility = parseText();
      break;
    case Attribute::Target:
    case Attribute::TlsModel:
      attributes.variant = parseText();
      break;
    case Attribute::Mode:
      attributes.referent = withoutUnderscores(program_.textOf(expectName("a mode")));
      break;
    case Attribute::VectorSize:
      attributes.vectorBytes = static_cast<uint32_t>(parseNumber("a vector's size", 1 << 13));
      break;
    case Attribute::Constructor:
    case Attribute::Destructor:
      attributes.priority = static_cast<uint16_t>(parseNumber("a priority", UINT16_MAX));
      break;
    case Attribute::LaunchBounds:
      attributes.mostThreads = static_cast<uint16_t>(parseNumber("a number of threads", UINT16_MAX));
      attributes.leastBlocks =
          static_cast<uint16_t>(accept(TokenKind::Comma) ? parseNumber("a number of blocks", UINT16_MAX) : 0);
      break;
    case Attribute::Cleanup: {
      const Expression* named = checker_.name(expectName("a function"), false);
      if (named->type->isFunction() && named->is(ExpressionKind::Name)) {
        attributes.cleanup = named->symbol;
      } else if (!named->type->isError()) {
        program_.error(named->range, "this must be a function");
      }
      break;
    }
    case Attribute::Format: {
      const std::string_view family = withoutUnderscores(program_.textOf(expectName("'printf' or 'scanf'")));
      expect(TokenKind::Comma);
      const auto format = static_cast<uint8_t>(parseNumber("a position", UINT8_MAX));
      expect(TokenKind::Comma);
      attributes.firstFormatted = static_cast<uint8_t>(parseNumber("a position", UINT8_MAX));
      attributes.isScanFormat = family.ends_with("scanf");
      attributes.format = attributes.isScanFormat || family.ends_with("printf") ? format : 0;
      break;
    }
    case Attribute::Optimize:
      attributes.optimizeToken = opening;
      [[fallthrough]];
    default:
      position_ = opening;
      skipBracketed();
      return;
  }
  expectClosing(opening);
}

void Parser::parseAttribute(Attributes& attributes) {
  position_ += is(TokenKind::ColonColon, 1) ? 2 : 0;
  if (!is(TokenKind::Name)) {
    failExpected("an attribute");
  }
  const uint32_t token = position_++;
  const std::string_view name = program_.textOf(token);
  std::optional<Attribute>& known = knownAttributes_[tokens_[token].text.index];
  known = known ? known : findAttribute(name);
  const Attribute attribute = known.value_or(Attribute::Harmless);
  if (!known) {
    program_.warn(at(token), "the attribute '{}' is unknown, and is ignored", {name});
  } else if (attribute == Attribute::Refused) {
    program_.refuse(at(token), "the attribute '{}' is not supported", {name});
  }
  attributes.set(attribute);
  if (is(TokenKind::LeftParenthesis) && is(TokenKind::RightParenthesis, 1)) {
    position_ += 2;
  }
  if (is(TokenKind::LeftParenthesis)) {
    attribute == Attribute::Aligned ? parseAlignment(attributes) : parseAttributeArguments(attribute, attributes);
  } else if (attribute == Attribute::Aligned) {
    attributes.alignment = std::max(attributes.alignment, types_.model().biggestAlignment);
  }
}

void Parser::parseAttributes(Attributes& attributes) {
  while (startsAttribute()) {
    const TokenKind bracket = accept(Keyword::Attribute) ? TokenKind::LeftParenthesis : TokenKind::LeftBracket;
    const uint32_t outer = expect(bracket);
    const uint32_t inner = expect(bracket);
    do {
      if (is(TokenKind::Name)) {
        parseAttribute(attributes);
      }
    } while (accept(TokenKind::Comma));
    expectClosing(inner);
    expectClosing(outer);
  }
}

}  // namespace passlens::c
