// What CUDA adds: telling device code from host code, and the few forms of C++ that kernels commonly use.
#include "core/c/parse/parser.h"

namespace passlens::c {
namespace {

// What a look at one declaration's tokens finds.
struct Survey {
  uint32_t end = 0;
  // What it seems to declare.
  uint32_t name = 0;
  uint32_t firstBeyondC = 0;
  bool isForDevice = false;
  bool isFunction = false;
};

}  // namespace

void dropStandardNamespace(TokenList& list) {
  const StringId standard = list.texts.find("std");
  uint32_t count = 0;
  for (const Token& token : list.tokens) {
    const Token previous = count > 0 ? list.tokens[count - 1] : Token();
    const bool followsName = previous.kind == TokenKind::Name && previous.span.end == token.span.begin;
    const bool isInAssembly = (&token)[token.kind == TokenKind::ColonColon ? 1 : 0].kind != TokenKind::Name;
    if (token.kind != TokenKind::ColonColon || isInAssembly || (followsName && previous.text != standard)) {
      list.tokens[count++] = token;
    } else if (previous.kind == TokenKind::Name && previous.text == standard) {
      --count;
    }
  }
  list.tokens.resize(count);
}

void Parser::parseCudaExternal() {
  if (is(Keyword::Extern) && is(TokenKind::String, 1) && is(TokenKind::LeftBrace, 2)) {
    position_ += 3;
    ++cLinkageDepth_;
    return;
  }
  if (cLinkageDepth_ > 0 && accept(TokenKind::RightBrace)) {
    --cLinkageDepth_;
    return;
  }
  if (is(TokenKind::Pragma) || is(TokenKind::RightBrace)) {
    parseExternal();
    return;
  }
  const Checkpoint start = checkpoint();
  const bool isNamespace = isWord("namespace");
  Survey survey;
  bool isInitialized = false;
  bool hasEnded = false;
  while (!hasEnded && !is(TokenKind::End) && !accept(TokenKind::Semicolon)) {
    const uint32_t first = position_;
    const bool isAttribute = accept(Keyword::Attribute);
    const TokenKind kind = peek().kind;
    survey.firstBeyondC = survey.firstBeyondC == 0 && is(Keyword::OnlyForClang) ? position_ + 1 : survey.firstBeyondC;
    isInitialized |= kind == TokenKind::Equal && !survey.isFunction && survey.firstBeyondC == 0;
    if (kind != TokenKind::LeftParenthesis && kind != TokenKind::LeftBrace && kind != TokenKind::LeftBracket) {
      survey.name = isName() && !survey.isFunction && !isInitialized ? position_ : survey.name;
      position_ += is(TokenKind::End) ? 0 : 1;
      continue;
    }
    const bool isPointerDeclarator = is(TokenKind::Star, 1);
    skipBracketed();
    survey.isFunction |= kind == TokenKind::LeftParenthesis && !isAttribute && !isInitialized &&
                         survey.name + 1 == first && !isPointerDeclarator;
    hasEnded = kind == TokenKind::LeftBrace && (survey.isFunction || isNamespace);
    for (uint32_t inner = first; (isAttribute || isNamespace) && inner + 3 < position_; ++inner) {
      const bool startsAttribute =
          tokens_[inner].kind == TokenKind::Name && keywords_[tokens_[inner].text].keyword == Keyword::Attribute;
      const std::string_view word = startsAttribute ? program_.textOf(inner + 3) : "";
      survey.isForDevice |=
          word == "device" || word == "global" || word == "shared" || word == "constant" || word == "managed";
    }
  }
  survey.end = std::exchange(position_, start.position);
  if (survey.isForDevice) {
    if (survey.firstBeyondC != 0) {
      position_ = survey.end - 1;
      refuseForClang(survey.firstBeyondC - 1, inQuotes(program_.textOf(survey.firstBeyondC - 1)));
    }
    parseExternal();
    return;
  }
  const StringId name = tokens_[survey.name].text;
  const bool isTypedef = is(Keyword::Typedef);
  if (survey.isFunction && !isTypedef && !is(Keyword::StaticAssert)) {
    const bool isConstexpr = is(Keyword::Constexpr) || is(Keyword::Constexpr, 1);
    checker_.skipped.push_back({name,
                                isConstexpr
                                    ? "is a constexpr function, which only clang can run while it compiles"
                                    : "is a function of the host, which device code cannot call; make it __device__",
                                isConstexpr});
    if (hasEnded && program_.isInMainFile(survey.name)) {
      hostFunctions_.push_back(survey.name);
    }
  } else if (is(Keyword::StaticAssert)) {
    parseExternal();
    return;
  } else {
    program_.isTrying = true;
    try {
      is(Keyword::Using) ? parseAlias() : parseExternal();
    } catch (const SyntaxError&) {
      restore(start);
      checker_.skipped.push_back({name,
                                  "is declared in C++ that is beyond the CUDA C that is compiled here; the command "
                                  "'passlens FILE.cu' hands such a file to clang, whose IR can also be pasted",
                                  true});
      if (name && checker_.scopes[name].symbol != nullptr && checker_.scopes[name].symbol->token >= start.position) {
        checker_.scopes.bind(name, static_cast<Symbol*>(nullptr));
      }
    }
    program_.isTrying = false;
  }
  position_ = survey.end;
}

bool Parser::startsValue(uint32_t ahead) const {
  if (!is(TokenKind::Name, ahead)) {
    return !is(TokenKind::RightParenthesis, ahead) && !is(TokenKind::Ellipsis, ahead) &&
           !is(TokenKind::LeftBracket, ahead);
  }
  const Keyword word = keyword(ahead);
  return word != Keyword::None ? word >= Keyword::Sizeof && word <= Keyword::NamedCast
                               : checker_.scopes[peek(ahead).text].symbol != nullptr && !startsTypeName(ahead);
}

void Parser::reportHostCode() {
  if (hostFunctions_.empty()) {
    return;
  }
  const uint32_t others = hostFunctions_.size() - 1;
  program_.inform(
      hostFunctions_[0], "only the device code is compiled: the host's '{}'{} skipped",
      {program_.textOf(hostFunctions_[0]),
       others == 0 ? std::string(" is") : filled(" and {} more function{} are", {others, others == 1 ? "" : "s"})});
}

void Parser::parseAlias() {
  ++position_;
  if (!is(TokenKind::Equal, 1)) {
    while (!accept(TokenKind::Semicolon) && !is(TokenKind::End)) {
      ++position_;
    }
    return;
  }
  const uint32_t token = expectName("a name");
  expect(TokenKind::Equal);
  checker_.declare({.storage = Storage::Typedef, .name = tokens_[token].text, .token = token, .type = parseTypeName()});
  expectSemicolon("the alias");
}

Expression* Parser::parseNamedCast() {
  const uint32_t first = position_ - 1;
  expect(TokenKind::Less);
  const Type* type = parseTypeName();
  expect(TokenKind::Greater);
  Expression* operand = parseParenthesized();
  const bool reinterprets = type->isReference && !areAlike(type->base, operand->type);
  return checker_.cast(type->isReference && !reinterprets && !operand->isLvalue ? type->base : type, operand,
                       from(first));
}

Expression* Parser::parseBraced(const Type* type, uint32_t first) {
  return checker_.value(parseCompoundLiteral(type, first));
}

Expression* Parser::parseFunctionalCast() {
  const uint32_t first = position_;
  const Type* type = parseSpecifiers().declaration.type;
  if (type == nullptr) {
    failExpected("an expression");
  }
  if (is(TokenKind::LeftBrace)) {
    return parseBraced(type, first);
  }
  if (!type->isScalar() && !type->isVoid()) {
    refuseForClang(first, "a call of a constructor");
  }
  if (is(TokenKind::LeftParenthesis) && is(TokenKind::RightParenthesis, 1)) {
    position_ += 2;
    return checker_.cast(type, checker_.integer(types_.integer(), 0, from(first)), from(first));
  }
  Expression* operand = parseParenthesized();
  return checker_.cast(type, operand, from(first));
}

}  // namespace passlens::c
