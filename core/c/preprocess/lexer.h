// Cuts text into preprocessing tokens.
#pragma once

#include "core/c/preprocess/context.h"

namespace passlens::c {

// A text without its line splices, so that no other code need look for one.
class SplicedText {
 public:
  // The text must outlive this.
  explicit SplicedText(const std::string& original);

 private:
  friend class Lexer;

  struct Splice {
    // In the joined text.
    uint32_t offset;
    // With those of all earlier splices.
    uint32_t removedBytes;
  };

  const std::string& original_;
  std::string joined_;
  List<Splice> splices_;
};

class Lexer {
 public:
  // `start` is the position of the text's first byte. The text must outlive the lexer.
  Lexer(PreprocessorContext& context, const SplicedText& text, uint32_t start);
  // For text that no file has. The spans of its tokens mean nothing.
  Lexer(PreprocessorContext& context, const std::string& text);

  // `End` at the end of the text, each time that it is asked.
  Token next() { return read(false); }
  // Likewise at the end of the line.
  Token nextInLine() { return read(true); }
  // As `nextInLine`, but `<...>` and `"..."` are each one `String`, which has no escapes.
  Token nextHeaderName();
  // The first byte of the next token, or 0 at the end.
  char peek();
  // Stops before the next `#` that starts a line, or at the end.
  void skipToDirective();

 private:
  Token read(bool staysInLine);
  void skipSpace(bool staysInLine);
  const char* skipComment(const char* place);
  TokenKind readPunctuator(Token& token);
  void readName(Token& token);
  bool readUnusualNamePart(std::string& name);
  void readNumber(Token& token);
  void readLiteral(Token& token, const char* begin);
  // Past its closing quote, or else at the end of the line.
  const char* skipLiteral(const char* quote, bool& isClosed) const;
  // Null unless a raw string opens at this quote.
  const char* skipRawString(const char* quote, std::string_view& content);
  void finish(Token& token, TokenKind kind, const char* begin);
  // Places are asked for in order. A splice at the very place is before a token's start, and after its end.
  uint32_t positionOf(const char* place, bool isEnd);

  PreprocessorContext* context_;
  const char* begin_;
  const char* cursor_;
  // It points at a zero byte.
  const char* end_;
  uint32_t start_ = 0;
  uint32_t removedBytes_ = 0;
  std::span<const SplicedText::Splice> splices_;
  // Those of the next token.
  uint8_t flags_ = kStartsLine;
};

}  // namespace passlens::c
