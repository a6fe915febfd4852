// What a declaration starts with: storage, qualifiers and the base type.
#include "core/c/parse/parser.h"

namespace passlens::c {
namespace {

// The words of a basic type, which may come in any order.
struct TypeWords {
  void add(Keyword word);
  // Null if they make no type.
  const Type* resolve(Types& types) const;
  bool isEmpty() const {
    return core == Keyword::None && named == nullptr && longCount == 0 && !isShort && !isSigned && !isUnsigned &&
           !isComplex;
  }

  Keyword core = Keyword::None;
  const Type* named = nullptr;
  uint32_t longCount = 0;
  bool isShort = false;
  bool isSigned = false;
  bool isUnsigned = false;
  bool isComplex = false;
  bool isWrong = false;
};

void TypeWords::add(Keyword word) {
  if (word == Keyword::Long) {
    ++longCount;
  } else if (word == Keyword::Short || word == Keyword::Complex) {
    (word == Keyword::Short ? isShort : isComplex) = true;
  } else if (word == Keyword::Signed || word == Keyword::Unsigned) {
    (word == Keyword::Signed ? isSigned : isUnsigned) = true;
  } else {
    isWrong |= std::exchange(core, word) != Keyword::None;
  }
}

const Type* TypeWords::resolve(Types& types) const {
  const bool hasSign = isSigned || isUnsigned;
  const uint32_t sizeCount = longCount + (isShort ? 2 : 0);
  if (isWrong || (isSigned && isUnsigned) || sizeCount > 2 || (named != nullptr && core != Keyword::None)) {
    return nullptr;
  }
  const Type* type = named;
  const bool isPlainComplex = isComplex && core == Keyword::None && named == nullptr && !hasSign && sizeCount == 0;
  if (core == Keyword::Double || isPlainComplex) {
    type = sizeCount < 2 ? types.of(longCount == 1 ? Basic::LongDouble : Basic::Double) : nullptr;
  } else if (core == Keyword::Int || (core == Keyword::None && named == nullptr)) {
    constexpr Basic kByLongs[] = {Basic::Int, Basic::Long, Basic::LongLong};
    type = types.of(isShort ? Basic::Short : kByLongs[longCount]);
  } else if (sizeCount != 0) {
    return nullptr;
  } else if (core == Keyword::Char) {
    type = types.of(hasSign ? Basic::SignedChar : Basic::Char);
  } else if (core != Keyword::None) {
    type = types.of(core == Keyword::Void    ? Basic::Void
                    : core == Keyword::Bool  ? Basic::Bool
                    : core == Keyword::Float ? Basic::Float
                                             : Basic::Int128);
  }
  if (type == nullptr || type->isError()) {
    return type;
  }
  if ((hasSign && (!type->isInteger() || type->isBool())) || (isComplex && (!type->isReal() || type->isBool()))) {
    return nullptr;
  }
  type = isUnsigned ? types.unsignedOf(type) : type;
  return isComplex ? types.complexOf(type) : type;
}

}  // namespace

bool Parser::startsTypeName(uint32_t ahead) const {
  if (const Keyword word = keyword(ahead); word != Keyword::None || !is(TokenKind::Name, ahead)) {
    return word != Keyword::None && word <= Keyword::Alignas;
  }
  const Symbol* symbol = checker_.scopes[peek(ahead).text].symbol;
  return symbol != nullptr && symbol->kind == SymbolKind::Typedef;
}

// An undeclared name that stands where only a type can.
bool Parser::isUnknownTypeName() const {
  if (!is(TokenKind::Name) || keyword() != Keyword::None || checker_.scopes[peek().text].symbol != nullptr) {
    return false;
  }
  return (isName(1) && keyword(1) == Keyword::None) ||
         (is(TokenKind::Star, 1) && (is(TokenKind::Star, 2) || isName(2)));
}

bool Parser::startsDeclaration() const {
  const Keyword word = keyword();
  if (word != Keyword::None) {
    return word <= Keyword::Register || word == Keyword::StaticAssert;
  }
  return (startsTypeName() && !is(TokenKind::Colon, 1)) || startsAttribute() ||
         (isUnknownTypeName() && (is(TokenKind::Name, 1) || !is(TokenKind::RightParenthesis, 3)));
}

bool Parser::parseStorageOrQualifier(Specifiers& specifiers) {
  Declaration& declaration = specifiers.declaration;
  const Keyword word = keyword();
  if (word >= Keyword::Const && word <= Keyword::Atomic &&
      !(word == Keyword::Atomic && is(TokenKind::LeftParenthesis, 1))) {
    specifiers.qualifiers |= 1 << (static_cast<uint8_t>(word) - static_cast<uint8_t>(Keyword::Const));
  } else if (word >= Keyword::Typedef && word <= Keyword::Register) {
    const auto storage = static_cast<Storage>(static_cast<uint8_t>(word) - static_cast<uint8_t>(Keyword::Typedef) + 1);
    if (declaration.storage != Storage::None && declaration.storage != storage) {
      program_.error(at(position_), "a declaration can have only one storage class");
    }
    declaration.storage = storage;
    if (program_.isCuda() && word == Keyword::Extern && is(TokenKind::String, 1)) {
      declaration.hasCLinkage = program_.textOf(++position_) == "\"C\"";
    }
  } else if (word == Keyword::Inline || word == Keyword::ThreadLocal) {
    (word == Keyword::Inline ? declaration.isInline : declaration.isThreadLocal) = true;
  } else if (word == Keyword::Constexpr) {
    declaration.isConstexpr = true;
  } else if (word == Keyword::NoReturn) {
    declaration.attributes.set(Attribute::NoReturn);
  } else if (word != Keyword::Extension) {
    return false;
  }
  ++position_;
  return true;
}

const Type* Parser::parseTypeOrExpression(Expression*& operand) {
  const uint32_t opening = expect(TokenKind::LeftParenthesis);
  ++checker_.unevaluatedDepth;
  operand = startsTypeName() ? nullptr : parseExpression();
  const Type* type = operand != nullptr ? operand->type : parseTypeName();
  --checker_.unevaluatedDepth;
  expectClosing(opening);
  return type;
}

const Type* Parser::parseNamedType(Keyword word) {
  if (word >= Keyword::Struct && word <= Keyword::Enum) {
    return parseTag();
  }
  const uint32_t token = position_++;
  Expression* operand = nullptr;
  switch (word) {
    case Keyword::None:
      return checker_.scopes[tokens_[token].text].symbol->type;
    case Keyword::Int128Type:
    case Keyword::UnsignedInt128Type:
      return types_.of(word == Keyword::Int128Type ? Basic::Int128 : Basic::UnsignedInt128);
    case Keyword::Half:
    case Keyword::BFloat:
      return types_.of(word == Keyword::Half ? Basic::Half : Basic::BFloat);
    case Keyword::Float128:
      return types_.of(Basic::Float128);
    case Keyword::WideChar:
      return types_.wideCharacter();
    case Keyword::VariadicList:
      return listType_;
    case Keyword::BitInt: {
      const uint32_t opening = expect(TokenKind::LeftParenthesis);
      const uint64_t bits = parseNumber("a width", UINT32_MAX);
      expectClosing(opening);
      if (bits == 0 || bits > 128) {
        program_.refuse(from(token), "a '_BitInt' has from 1 to 128 bits here");
        return types_.error();
      }
      return types_.bitInteger(static_cast<uint32_t>(bits), true);
    }
    case Keyword::Atomic:
      return types_.qualified(parseTypeOrExpression(operand), kAtomic);
    case Keyword::UnsupportedType:
      program_.refuse(at(token), "the type '{}' is not supported", {program_.textOf(token)});
      return types_.error();
    default:
      const Type* type = parseTypeOrExpression(operand);
      if (operand != nullptr && operand->hasEffects && type->isVariablyModified()) {
        checker_.lengths.push_back(checker_.discard(operand));
      }
      return word == Keyword::Typeof ? type : type->unqualified;
  }
}

Parser::Specifiers Parser::parseSpecifiers() {
  const Nested nested(*this);
  const uint32_t first = position_;
  Specifiers specifiers;
  Declaration& declaration = specifiers.declaration;
  declaration.hasCLinkage = cLinkageDepth_ > 0;
  TypeWords words;
  bool isInferred = false;
  for (;;) {
    const Keyword word = keyword();
    // As in `typedef int bool;`.
    if (!words.isEmpty() && isName() &&
        (word == Keyword::Bool || !(is(TokenKind::Name, 1) || word == Keyword::Alignas))) {
      break;
    }
    // After `auto`, a type's name can be a variable's.
    if (isName() && is(TokenKind::Equal, 1)) {
      break;
    }
    if (startsAttribute()) {
      parseAttributes(declaration.attributes);
    } else if (accept(Keyword::Alignas)) {
      parseAlignment(declaration.attributes);
    } else if (accept(Keyword::AutoType)) {
      isInferred = true;
    } else if (word >= Keyword::Void && word <= Keyword::Int128) {
      words.add(word);
      ++position_;
    } else if (parseStorageOrQualifier(specifiers)) {
      continue;
    } else if (word == Keyword::None ? words.isEmpty() && !isInferred && startsTypeName() : word <= Keyword::Atomic) {
      if (words.named != nullptr && tokens_[position_ - 1].kind == TokenKind::RightBrace) {
        program_.errorAfter(position_ - 1, "expected ';' after the definition of {}", {types_.quote(words.named)});
      } else {
        words.isWrong |= words.named != nullptr;
      }
      words.named = parseNamedType(word);
    } else if (words.isEmpty() && !isInferred && isUnknownTypeName()) {
      checker_.reportUndeclared(position_++, true);
      words.named = types_.error();
    } else {
      break;
    }
    if (words.named != nullptr && words.core != Keyword::None && tokens_[position_ - 2].kind == TokenKind::RightBrace) {
      program_.errorAfter(position_ - 2, "expected ';' after the definition of {}",
                          {types_.quote(std::exchange(words.named, nullptr))});
    }
  }
  if (isInferred ||
      (words.isEmpty() && declaration.storage == Storage::Auto && (program_.isCuda() || is(TokenKind::Equal, 1)))) {
    return specifiers;
  }
  specifiers.isImplicitInt = words.isEmpty();
  const Type* type = words.resolve(types_);
  if (type == nullptr) {
    program_.error(from(first), "these words do not make a type");
    type = types_.error();
  } else if ((type->basic == Basic::Float128 && !types_.model().hasFloat128) ||
             ((type->basic == Basic::Int128 || type->basic == Basic::UnsignedInt128) && !types_.model().hasInt128)) {
    program_.refuse(from(first), "this target has no {}", {types_.quote(type)});
  }
  declaration.type = types_.qualified(type, specifiers.qualifiers);
  return specifiers;
}

}  // namespace passlens::c
