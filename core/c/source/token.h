// What the preprocessor hands the parser.
#pragma once

#include <vector>

#include "core/c/source/sources.h"
#include "core/support/string_pool.h"

namespace passlens::c {

// A digraph has the kind of what it stands for.
// clang-format off
enum class TokenKind : uint8_t {
  End,
  // Keywords too. A universal character name in one is already UTF-8.
  Name,
  // A preprocessing number, and a literal with its prefix and quotes. The parser reads their values. A raw string is
  // already an ordinary one.
  Number, Character, String,
  // A character that is no token, or a literal that is not closed. The parser reports it.
  Stray,
  // Between these two stands a pragma for the parser: `pack`, `weak`, `unroll`, `nounroll`, `clang loop`, `GCC unroll`,
  // `GCC ivdep`, `GCC optimize`, `omp simd` or `STDC FP_CONTRACT`. Its macros are expanded. The preprocessor drops any other.
  Pragma, PragmaEnd,
  LeftParenthesis, RightParenthesis, LeftBracket, RightBracket, LeftBrace, RightBrace,
  Dot, Arrow, Ellipsis, Comma, Semicolon, Colon, ColonColon, Question, Hash, HashHash,
  PlusPlus, MinusMinus, Tilde, Exclamation, AndAnd, OrOr,
  Less, Greater, LessEqual, GreaterEqual, EqualEqual, NotEqual,
  // Each of this row has its assignment at the same place in the next.
  Star, Slash, Percent, Plus, Minus, ShiftLeft, ShiftRight, Ampersand, Caret, Bar,
  StarEqual, SlashEqual, PercentEqual, PlusEqual, MinusEqual, ShiftLeftEqual, ShiftRightEqual, AmpersandEqual,
      CaretEqual, BarEqual,
  Equal,
};
// clang-format on

using ExpansionId = Id<struct ExpansionTag>;

// One use of a macro.
struct Expansion {
  StringId macro;
  // Where the macro's name was spelled, and the use whose body that is in, if any.
  Span name;
  ExpansionId parent;
};

struct Token {
  TokenKind kind = TokenKind::End;
  // The preprocessor's own.
  uint8_t flags = 0;
  // The spelling of a name, a number, a literal, a stray character or a digraph, with no line splice in it.
  StringId text;
  // What to point at. For a token of a macro's body that is the outermost use, and for one of an argument that was
  // typed there, itself.
  Span span;
  // Of a token from a macro's body: the use, and the token's position in the definition.
  ExpansionId expansion;
  uint32_t spelledAt = 0;
};

// From 1 for `||` to 10 for `*`, or 0 for a token that is no binary operator.
inline uint32_t precedenceOf(TokenKind kind) {
  // From `&&` to `|`, in the order of the kinds.
  static constexpr uint8_t kPrecedences[] = {2, 1, 7, 7, 7, 7, 6, 6, 10, 10, 10, 9, 9, 8, 8, 5, 4, 3};
  const bool isBinary = kind >= TokenKind::AndAnd && kind <= TokenKind::Bar;
  return isBinary ? kPrecedences[static_cast<uint8_t>(kind) - static_cast<uint8_t>(TokenKind::AndAnd)] : 0;
}

// How a kind from `LeftParenthesis` on is written.
std::string_view spellingOf(TokenKind kind);

struct TokenList {
  // The last is the only `End`, and its span is the end of file 0.
  List<Token> tokens;
  IdVector<ExpansionId, Expansion> expansions;
  StringPool texts;

  std::string_view spelling(const Token& token) const {
    return token.text ? texts[token.text] : spellingOf(token.kind);
  }
  // In the macro's definition, if it came from one. Nowhere if that macro is predefined.
  Span spelledSpan(const Token& token) const;
};

}  // namespace passlens::c
