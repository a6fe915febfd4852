// Cuts IR text into tokens that point into it. There is no table of keywords: a word carries a 64-bit hash, which the
// reader compares with hashes computed at compile time.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/support/hash_index.h"

namespace passlens {

constexpr uint64_t kEmptyWordHash = 0xcbf29ce484222325U;

// Of each eight characters as a little-endian number, so that the lexer can take them in one load.
constexpr uint64_t wordHash(std::string_view text) {
  uint64_t hash = kEmptyWordHash;
  for (size_t start = 0; start < text.size(); start += sizeof(uint64_t)) {
    uint64_t characters = 0;
    for (size_t index = 0; index < sizeof(uint64_t) && start + index < text.size(); ++index) {
      characters |= uint64_t{static_cast<uint8_t>(text[start + index])} << (8 * index);
    }
    hash = mixHash(hash, characters);
  }
  return hash;
}

consteval uint64_t operator""_word(const char* text, size_t length) {
  return wordHash({text, length});
}

// A punctuation mark's kind is its character.
enum class TokenKind : uint8_t {
  End,
  Word,
  Label,           // name:  "name":
  NumberedLabel,   // 7:
  LocalName,       // %name
  LocalNumber,     // %7
  GlobalName,      // @name
  GlobalNumber,    // @7
  ComdatName,      // $name
  MetadataName,    // !name
  MetadataNumber,  // !7
  AttributeGroup,  // #7
  DebugRecord,     // #dbg_value
  SummaryNumber,   // ^7
  String,
  Integer,
  Float,
  IntegerType,
  Ellipsis,
  Exclamation = '!',
  LeftParenthesis = '(',
  RightParenthesis = ')',
  Star = '*',
  Comma = ',',
  Colon = ':',
  Less = '<',
  Equals = '=',
  Greater = '>',
  LeftBracket = '[',
  RightBracket = ']',
  LeftBrace = '{',
  Bar = '|',
  RightBrace = '}',
};

struct Token {
  TokenKind kind = TokenKind::End;
  // The text has backslashes that `decodeEscapes` must replace.
  bool hasEscapes = false;
  // An `Integer` that is decimal and whose magnitude is `value`.
  bool isSmall = false;
  uint32_t line = 1;
  // The hash of a word or a name, or the number in a numbered token.
  uint64_t value = 0;
  const char* start = nullptr;
  // Without sigil, quotes or colon.
  std::string_view text;
};

// Cheap to copy, which is how the reader looks ahead and comes back.
class Lexer {
 public:
  // The text outlives the lexer; its terminating zero ends every scan.
  explicit Lexer(const std::string& source)
      : begin_(source.data()), end_(source.data() + source.size()), next_(source.data()) {}

  const Token& token() const { return token_; }
  void advance();
  // From an opening brace, moves past the matching one without making tokens. False when there is none.
  bool skipBraces();
  // The current token as it was written.
  std::string_view spelling() const { return {token_.start, static_cast<size_t>(next_ - token_.start)}; }
  std::string_view spellingAt(const char* position) const;
  // Continues from the start of a line.
  void moveTo(const char* position) { next_ = position; }
  void moveTo(const char* position, uint32_t line) {
    next_ = position;
    line_ = line;
  }
  uint32_t columnOf(const char* position) const;

 private:
  [[noreturn]] void fail(const std::string& message) const;
  void scanWord();
  void scanNumber();
  void scanName(TokenKind named, TokenKind numbered);
  void scanNumbered(TokenKind kind, const char* digits);
  void scanMetadata();
  void scanQuoted(const char* quote);
  void scanNameCharacters(const char* first);
  void skipBlockComment();
  void skipUnusualSpace();

  const char* begin_;
  const char* end_;
  const char* next_;
  uint32_t line_ = 1;
  Token token_;
};

// Replaces `\\` and each backslash with two hexadecimal digits.
std::string decodeEscapes(std::string_view text);
// Whether the character may stand in a name without quotes.
bool isNameCharacter(char character);

}  // namespace passlens
