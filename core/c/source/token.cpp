#include "core/c/source/token.h"

namespace passlens::c {

std::string_view spellingOf(TokenKind kind) {
  // clang-format off
  static constexpr char kSpellings[][4] = {
      "(", ")", "[", "]", "{", "}",
      ".", "->", "...", ",", ";", ":", "::", "?", "#", "##",
      "++", "--", "~", "!", "&&", "||",
      "<", ">", "<=", ">=", "==", "!=",
      "*", "/", "%", "+", "-", "<<", ">>", "&", "^", "|",
      "*=", "/=", "%=", "+=", "-=", "<<=", ">>=", "&=", "^=", "|=",
      "="};
  // clang-format on
  constexpr auto kFirst = static_cast<size_t>(TokenKind::LeftParenthesis);
  static_assert(std::size(kSpellings) == static_cast<size_t>(TokenKind::Equal) + 1 - kFirst);
  return kind < TokenKind::LeftParenthesis ? "" : kSpellings[static_cast<size_t>(kind) - kFirst];
}

Span TokenList::spelledSpan(const Token& token) const {
  if (!token.expansion) {
    return token.span;
  }
  return {token.spelledAt, token.spelledAt + static_cast<uint32_t>(spelling(token).size())};
}

}  // namespace passlens::c
