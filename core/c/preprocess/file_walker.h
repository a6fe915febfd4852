// Reads through the files, and does what their directives and the special macros say.
#pragma once

#include "core/c/preprocess/expander.h"
#include "core/c/preprocess/includes.h"

namespace passlens::c {

class FileWalker final : TokenSource {
 public:
  explicit FileWalker(PreprocessorContext& context)
      : context_(context), macros_(context), expander_(context, macros_, *this), includes_(context) {}

  void run();

 private:
  struct OpenFile {
    FoundFile found;
    Lexer lexer;
    // Those before belong to the files that include it.
    uint32_t firstConditional;
    // What `#line` made of them.
    StringId name;
    uint32_t lineShift = 0;
    bool hasHadToken = false;
  };

  struct Conditional {
    Token directive;
    // The macro that it tests, while it could still be an include guard.
    StringId guard;
    bool wasTaken = false;
    bool hasElse = false;
  };

  struct PushedMacro {
    MacroId macro;
    // From 1, the one of the same name that was pushed before.
    uint32_t previous;
  };

  // The bytes of an `#embed`, and the tokens that go around them or in their place.
  struct Resource {
    std::string_view bytes;
    List<Token> prefix;
    List<Token> suffix;
    List<Token> ifEmpty;
    Token unknownParameter;
  };

  // preprocessor.cpp
  Token read() override;
  bool isAtParenthesis() override { return lexer().peek() == '('; }
  void enter(FoundFile found, const Token& at);
  void leave();
  Lexer& lexer() { return files_.back().lexer; }

  // directives.cpp
  void runDirective();
  // Into `line_`, after `first`. It gives the `End`.
  Token readLine(Token first);
  // The expander then reads the line.
  void beginLine(const Token& first);
  void endDirective(const Token& directive);
  bool checkMacroName(const Token& name);
  bool test(const Token& directive, StringId& guard);
  void openConditional(const Token& directive);
  // For `#elif`, `#else` and `#endif`. False if what follows is skipped.
  bool continueConditional(const Token& directive);
  void skipGroups();
  void setLine(const Token& first);
  void reportUnknown(const Token& directive);

  // inclusion.cpp
  // From the expander.
  std::optional<HeaderName> readHeaderName();
  void include(const Token& directive, bool isNext);
  // It reads the parameters up to `closing`.
  std::optional<Resource> readResource(const IncludedFile* file, TokenKind closing);
  void embed(const Token& directive);

  // pragmas.cpp
  // What follows the word is in `line_`.
  void runPragma(const Token& start, const Token& end);
  void runPragmaOperator(const Token& name);
  void pushOrPopMacro(bool pushes, const Token& start);

  // special_macros.cpp
  std::optional<Token> replace(Special special, const Token& name) override;
  uint32_t askAboutFile(Special special);
  uint32_t askAboutName(Special special);
  bool expect(TokenKind kind);

  PreprocessorContext& context_;
  Macros macros_;
  Expander expander_;
  Includes includes_;
  List<OpenFile> files_;
  List<Conditional> conditionals_;
  List<Token> line_;
  List<PushedMacro> pushed_;
  IdVector<StringId, uint32_t> lastPushed_;
  uint32_t counter_ = 0;
  bool isInPragma_ = false;
  bool isAskingAboutResource_ = false;
};

}  // namespace passlens::c
