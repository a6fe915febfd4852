// Reading tokens, and going on after a mistake.
#include "core/c/parse/parser.h"

#include "core/c/source/characters.h"

namespace passlens::c {
namespace {

bool isOpening(TokenKind kind) {
  return kind == TokenKind::LeftParenthesis || kind == TokenKind::LeftBracket || kind == TokenKind::LeftBrace;
}

bool isClosing(TokenKind kind) {
  return kind == TokenKind::RightParenthesis || kind == TokenKind::RightBracket || kind == TokenKind::RightBrace;
}

}  // namespace

void parse(Program& program, const Type* listType) {
  Parser(program, listType).parseUnit();
}

Parser::Parser(Program& program, const Type* listType)
    : program_(program),
      types_(program.types),
      checker_(program, listType),
      listType_(listType),
      tokens_(program.tokens().tokens.data()),
      lastToken_(program.tokens().tokens.size() - 1),
      keywords_(findKeywords(program.tokens().texts, program.unit.language)) {}

Parser::Nested::Nested(Parser& parser) : depth_(parser.depth_) {
  if (depth_ == Checker::kMostNesting) {
    parser.program_.stopAtLimit(at(parser.position_), "this nests more than {} deep", {Checker::kMostNesting});
  }
  ++depth_;
}

void Parser::StatementList::append(Statement* statements) {
  if (statements == nullptr) {
    return;
  }
  (first == nullptr ? first : last->next) = statements;
  last = statements;
  while (last->next != nullptr) {
    last = last->next;
  }
}

Keyword Parser::keyword(uint32_t ahead) const {
  const Token& token = peek(ahead);
  if (token.kind != TokenKind::Name) {
    return Keyword::None;
  }
  const KeywordEntry entry = keywords_[token.text];
  return entry.isSoft && checker_.scopes[token.text].symbol != nullptr ? Keyword::None : entry.keyword;
}

bool Parser::isName(uint32_t ahead) const {
  const Token& token = peek(ahead);
  return token.kind == TokenKind::Name &&
         (keywords_[token.text].keyword == Keyword::None || keywords_[token.text].isSoft);
}

bool Parser::isWord(std::string_view word, uint32_t ahead) const {
  return is(TokenKind::Name, ahead) && program_.textOf(position_ + ahead) == word;
}

bool Parser::accept(TokenKind kind) {
  const bool isThere = tokens_[position_].kind == kind;
  position_ += isThere ? 1 : 0;
  return isThere;
}

bool Parser::accept(Keyword word) {
  return is(word) && accept(TokenKind::Name);
}

bool Parser::acceptWord(std::string_view word) {
  return isWord(word) && accept(TokenKind::Name);
}

void Parser::refuseForClang(uint32_t token, std::string_view what) {
  program_.refuse(
      at(token),
      "{} is C++, beyond the CUDA C that is compiled here; the command 'passlens FILE.cu' hands such a file "
      "to clang, whose IR can also be pasted",
      {what});
  throw SyntaxError();
}

void Parser::failExpected(std::string_view what) {
  if (is(TokenKind::Stray)) {
    program_.error(at(position_), "{}", {describeStray(program_.textOf(position_))});
  } else if (is(TokenKind::End)) {
    program_.errorAfter(position_ - 1, "expected {}, but the file ends", {what});
  } else if (program_.isCuda() && (is(Keyword::OnlyForClang) || is(TokenKind::ColonColon))) {
    refuseForClang(position_, inQuotes(program_.tokens().spelling(peek())));
  } else {
    program_.error(at(position_), "expected {}, but found {}",
                   {what, is(TokenKind::Pragma) ? "a pragma" : inQuotes(program_.tokens().spelling(peek()))});
  }
  throw SyntaxError();
}

uint32_t Parser::expect(TokenKind kind) {
  if (!accept(kind)) {
    failExpected(inQuotes(spellingOf(kind)));
  }
  return position_ - 1;
}

void Parser::expectClosing(uint32_t opening) {
  const auto closing = static_cast<TokenKind>(static_cast<uint8_t>(tokens_[opening].kind) + 1);
  try {
    expect(closing);
  } catch (const SyntaxError&) {
    program_.note(opening, "to match this '{}'", {spellingOf(tokens_[opening].kind)});
    throw;
  }
}

void Parser::expectSemicolon(std::string_view after) {
  if (accept(TokenKind::Semicolon)) {
    return;
  }
  // Where the line ends, it was only forgotten.
  if (is(TokenKind::Stray) ||
      (!is(TokenKind::RightBrace) && !is(TokenKind::End) && program_.areOnOneLine(position_ - 1, position_))) {
    failExpected(filled("';' after {}", {after}));
  }
  program_.errorAfter(position_ - 1, "expected ';' after {}", {after});
}

uint32_t Parser::expectName(std::string_view what) {
  if (!isName()) {
    failExpected(what);
  }
  return position_++;
}

void Parser::skipBracketed() {
  const uint32_t opening = position_++;
  for (uint32_t open = 1; open > 0; ++position_) {
    if (is(TokenKind::End)) {
      expectClosing(opening);
    }
    open += isOpening(peek().kind) ? 1 : 0;
    open -= isClosing(peek().kind) ? 1 : 0;
  }
}

Parser::Checkpoint Parser::checkpoint() const {
  return {position_,       checker_.scopes.depth(), checker_.lengths.size(), checker_.unevaluatedDepth,
          checker_.extent, checker_.targets};
}

void Parser::restore(const Checkpoint& saved) {
  while (checker_.scopes.depth() > saved.scopeDepth) {
    checker_.scopes.leave();
  }
  checker_.lengths.resize(std::min(saved.lengthCount, checker_.lengths.size()));
  checker_.unevaluatedDepth = saved.unevaluatedDepth;
  checker_.extent = saved.extent;
  checker_.targets = saved.targets;
  if (saved.scopeDepth == 0) {
    checker_.abandonFunction();
  }
}

// Goes to the end of the statement or declaration that began at the checkpoint.
void Parser::recover(const Checkpoint& saved) {
  restore(saved);
  const uint32_t failure = std::exchange(position_, saved.position);
  uint32_t headerSemicolons = is(Keyword::For) ? 2 : 0;
  for (uint32_t open = 0; !is(TokenKind::End); ++position_) {
    if (is(TokenKind::RightBrace) && open == 0) {
      return;
    }
    headerSemicolons = is(TokenKind::LeftBrace) ? 0 : headerSemicolons;
    open += is(TokenKind::LeftBrace) ? 1 : 0;
    open -= is(TokenKind::RightBrace) ? 1 : 0;
    const bool isSemicolon = is(TokenKind::Semicolon) && headerSemicolons-- == 0;
    headerSemicolons = isSemicolon ? 0 : headerSemicolons;
    if (open == 0 && position_ >= failure && (isSemicolon || is(TokenKind::RightBrace)) && !is(Keyword::Else, 1)) {
      ++position_;
      return;
    }
  }
}

void Parser::parseUnit() {
  while (!is(TokenKind::End)) {
    const Checkpoint saved = checkpoint();
    try {
      program_.isCuda() ? parseCudaExternal() : parseExternal();
    } catch (const SyntaxError&) {
      recover(saved);
      position_ += position_ == saved.position ? 1 : 0;
    }
  }
  // A deferred body uses only what was defined before it.
  for (; !deferred_.empty(); deferred_.pop_back()) {
    const DeferredBody body = deferred_.back();
    if (body.function->isUsed) {
      position_ = body.position;
      const Checkpoint saved = checkpoint();
      try {
        parseFunctionBody(body.function, body.signature);
      } catch (const SyntaxError&) {
        restore(saved);
      }
    }
  }
  for (const StringId name : weakNames_) {
    if (Symbol* symbol = checker_.scopes.linked(name)) {
      symbol->attributes.set(Attribute::Weak);
    }
  }
  checker_.finishUnit();
  reportHostCode();
}

}  // namespace passlens::c
