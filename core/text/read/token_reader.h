// The reader is a stack of layers, each a class that derives from the one below: tokens, types, attributes, constants,
// metadata, local names, instructions, and the module. This is the lowest.
#pragma once

#include <string>
#include <vector>

#include "core/ir/module.h"
#include "core/support/diagnostics.h"
#include "core/text/lexer.h"
#include "core/text/vocabulary.h"

namespace passlens {

// How deep types, constants and inline metadata may nest. Code that walks one of them may recurse.
constexpr uint32_t kNestingLimit = 200;

struct ReaderInput {
  Module& module;
  const std::string& text;
  std::vector<Diagnostic>& warnings;
  bool strict;
  // The text is the compiler's own, added to the user's module.
  bool isAddition;
  // Its names were demangled by a viewer, whose filters may have dropped any kind of line.
  bool isFromViewer = false;
};

// A place in the text, whose column is worked out only for a message.
struct SourcePlace {
  const char* start = nullptr;
  uint32_t line = 0;

  explicit operator bool() const { return start != nullptr; }
};

struct Keyword {
  consteval Keyword(const char* word) : text(word), hash(wordHash(word)) {}  // NOLINT(google-explicit-constructor)

  const char* text;
  uint64_t hash;
};

class TokenReader {
 protected:
  explicit TokenReader(const ReaderInput& input)
      : input_(input), module_(input.module), lexer_(input.text), words_(vocabulary()) {}

  // Counts one level of nesting while it lives.
  class Nesting {
   public:
    explicit Nesting(TokenReader& reader);
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { --depth_; }

   private:
    uint32_t& depth_;
  };

  const Token& token() const { return lexer_.token(); }
  Token peek() const;
  void advance() { lexer_.advance(); }
  SourcePlace here() const { return {token().start, token().line}; }
  // The line that the IR records for a place.
  uint32_t recordedLine(SourcePlace place) const { return input_.isAddition ? 0 : place.line; }
  // The current word's hash, for a `switch`; 0 for any other token.
  uint64_t word() const { return at(TokenKind::Word) ? token().value : 0; }

  bool at(TokenKind kind) const { return token().kind == kind; }
  bool at(char mark) const { return at(static_cast<TokenKind>(mark)); }
  bool at(Keyword keyword) const { return word() == keyword.hash; }
  bool accept(TokenKind kind) { return advanceIf(at(kind)); }
  bool accept(char mark) { return advanceIf(at(mark)); }
  bool accept(Keyword keyword) { return advanceIf(at(keyword)); }
  void expect(char mark) {
    if (!accept(mark)) {
      failExpectedWord({&mark, 1});
    }
  }
  void expect(Keyword keyword) {
    if (!accept(keyword)) {
      failExpectedWord(keyword.text);
    }
  }
  // For `for (bool first = true; continuesList(first, ')');)`: takes the comma or the closing mark.
  bool continuesList(bool& first, char closing);

  // Takes a word of the table, if there is one, and stores its number.
  template <typename Enumeration>
  bool accept(const WordTable& table, Enumeration& result) {
    const uint32_t number = at(TokenKind::Word) ? table.find(token().value) : WordTable::kAbsent;
    if (number != WordTable::kAbsent) {
      result = static_cast<Enumeration>(number);
    }
    return advanceIf(number != WordTable::kAbsent);
  }
  uint32_t readWord(const WordTable& table, const char* what);
  uint64_t readUnsigned(uint64_t limit, const char* what);
  uint32_t readUnsigned32(const char* what) { return static_cast<uint32_t>(readUnsigned(0xffffffffU, what)); }
  uint64_t readAlignment();
  StringId readString();
  // The current token's text, with its escapes decoded.
  StringId internText() {
    return token().hasEscapes ? module_.strings.intern(decodeEscapes(token().text))
                              : module_.strings.intern(token().text);
  }
  // Tells the current name or number from all others.
  uint64_t symbolKey(bool numbered) {
    return numbered ? pairKey(1, static_cast<uint32_t>(token().value)) : internText().index;
  }
  // Adds the current token to text that is only carried, and moves on.
  void copyToken(std::string& text);
  // The name or word at a place, in quotes.
  std::string quoteAt(SourcePlace place) const;

  [[noreturn]] void fail(SourcePlace place, const std::string& message) const;
  [[noreturn]] void fail(SourcePlace place, const char* message) const;
  // The message, after the quoted name or word at the place.
  [[noreturn]] void failAbout(SourcePlace place, const char* message) const;
  [[noreturn]] void failLimit(SourcePlace place, const char* message) const;
  [[noreturn]] void failExpected(std::string_view what) const;
  void warn(SourcePlace place, std::string message) const;
  // Says once that the text leaves out a type as old versions did, or fails if that is not allowed.
  void noteOmittedType(const char* expected);

  ReaderInput input_;
  Module& module_;
  Lexer lexer_;
  const Vocabulary& words_;

 private:
  bool advanceIf(bool condition) {
    if (condition) {
      advance();
    }
    return condition;
  }
  [[noreturn]] void failExpectedWord(std::string_view text) const;

  uint32_t depth_ = 0;
  bool warnedOfOmittedType_ = false;
};

}  // namespace passlens
