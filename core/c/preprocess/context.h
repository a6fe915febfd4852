// What the parts of the preprocessor share, and the limits that they hold together.
#pragma once

#include "core/c/preprocess/preprocessor.h"

namespace passlens::c {

// The bits of `Token::flags`.
enum TokenFlag : uint8_t {
  kFollowsSpace = 1,
  kStartsLine = 2,
  // It named a macro inside that macro's own expansion, and so is never replaced.
  kPainted = 4,
  // The rest are only in a macro's body. A parameter has its number in `expansion`.
  kParameter = 8,
  // It is `__VA_OPT__`, and has in `expansion` how many of the following tokens it governs.
  kOptional = 16,
  kStringized = 32,
  kPastedToNext = 64,
};

// A sum that may not pass its limit.
struct Allowance {
  // It completes "more than the limit of 100 ...".
  const char* what;
  uint32_t limit;
  uint64_t used = 0;
};

struct PreprocessorContext {
  const Request& request;
  const DataModel& model;
  const KnownNames& known;
  Sources& sources;
  Problems& problems;
  TokenList& output;

  // A file counts each time that it is read.
  Allowance readBytes = {"bytes of source", 64'000'000};
  Allowance keptBytes = readBytes;
  Allowance inclusions = {"searches for a file", 200'000};
  Allowance conditionals = {"conditional directives", 2'000'000};
  Allowance definedTokens = {"tokens in macros' definitions", 2'000'000};
  Allowance expansions = {"uses of macros", 8'000'000};
  Allowance movedTokens = {"tokens copied in expanding macros", 32'000'000};
  Allowance madeBytes = {"bytes of text made by '#', '##' and built-in macros", 16'000'000};
  Allowance outputTokens = {"tokens after preprocessing", 8'000'000};
  Allowance outputBytes = {"bytes after preprocessing", 64'000'000};

  void spend(Allowance& allowance, uint64_t amount, const Token& at) {
    allowance.used += amount;
    if (allowance.used > allowance.limit) [[unlikely]] {
      exceed(allowance, at);
    }
  }
  [[noreturn]] void exceed(const Allowance& allowance, const Token& at);

  std::string_view spelling(const Token& token) const { return output.spelling(token); }
  bool isName(const Token& token, std::string_view name) const {
    return token.kind == TokenKind::Name && output.texts[token.text] == name;
  }
  // With one space wherever there was any.
  std::string spelling(std::span<const Token> tokens, bool escapesLiterals = false);
  // A token that stands where another does.
  Token made(TokenKind kind, std::string_view text, Token place);

  void error(const Token& at, std::string message) { problems.error(at, at.span, std::move(message)); }
  void warn(const Token& at, std::string message) { problems.warn(at, at.span, std::move(message)); }
  void expected(std::string_view what, const Token& found);
  void emit(const Token& token) {
    spend(outputTokens, 1, token);
    spend(outputBytes, output.texts[token.text].size(), token);
    output.tokens.push_back(token);
  }
};

// Expressions in `#if`, and macros in the arguments of macros.
constexpr uint32_t kDeepestMacroNesting = 256;
// In a directive, in the arguments of macros, or waiting to be scanned again.
constexpr Allowance kHeldTokens = {"tokens in one directive or one use of a macro", 2'000'000};

// The inside of a string literal that has this text.
std::string escaped(std::string_view text);

// `__name__` may stand for the name of an attribute, a feature or a parameter.
inline std::string_view withoutUnderscores(std::string_view name) {
  return name.size() > 4 && name.starts_with("__") && name.ends_with("__") ? name.substr(2, name.size() - 4) : name;
}

}  // namespace passlens::c
