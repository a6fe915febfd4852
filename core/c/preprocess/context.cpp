#include "core/c/preprocess/context.h"

namespace passlens::c {

void PreprocessorContext::exceed(const Allowance& allowance, const Token& at) {
  std::string limit = std::to_string(allowance.limit);
  for (size_t place = limit.size(); place > 3; place -= 3) {
    limit.insert(place - 3, ",");
  }
  problems.refuse(at, at.span, "this takes more than the limit of " + limit + " " + allowance.what);
  throw Abandoned();
}

std::string PreprocessorContext::spelling(std::span<const Token> tokens, bool escapesLiterals) {
  std::string text;
  for (const Token& token : tokens) {
    if ((token.flags & kFollowsSpace) != 0 && !text.empty()) {
      text += ' ';
    }
    spend(madeBytes, spelling(token).size(), token);
    if (escapesLiterals && (token.kind == TokenKind::String || token.kind == TokenKind::Character)) {
      text += escaped(spelling(token));
    } else {
      text += spelling(token);
    }
  }
  return text;
}

Token PreprocessorContext::made(TokenKind kind, std::string_view text, Token place) {
  spend(madeBytes, text.size(), place);
  place.kind = kind;
  place.text = output.texts.intern(text);
  place.flags &= kFollowsSpace;
  return place;
}

void PreprocessorContext::expected(std::string_view what, const Token& found) {
  const std::string other = found.kind == TokenKind::End ? "the end of the line" : inQuotes(spelling(found));
  error(found, "expected " + std::string(what) + ", but found " + other);
}

std::string escaped(std::string_view text) {
  std::string result;
  for (const char character : text) {
    if (character == '"' || character == '\\' || character == '\n' || character == '\r') {
      result += '\\';
    }
    result += character == '\n' ? 'n' : character == '\r' ? 'r' : character;
  }
  return result;
}

}  // namespace passlens::c
