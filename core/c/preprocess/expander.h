// Replaces macros. A replacement goes on a stack of tokens that are read before the file's, and its macro is active,
// and so not replaced again, until a token beneath it is read.
#pragma once

#include "core/c/preprocess/macros.h"

namespace passlens::c {

class TokenSource {
 public:
  // The file's next token, after any directives, or `End` at the end of that file.
  virtual Token read() = 0;
  virtual bool isAtParenthesis() = 0;
  // What a special macro stands for. It may read operands from the expander.
  virtual std::optional<Token> replace(Special special, const Token& name) = 0;

 protected:
  ~TokenSource() = default;
};

class Expander {
 public:
  Expander(PreprocessorContext& context, Macros& macros, TokenSource& source)
      : context_(context), macros_(macros), source_(source) {}

  Token next();
  Token nextUnexpanded();
  bool isReadingArguments() const { return isReadingArguments_; }

  // Until `endLine`, reads these tokens, and then `end` each time.
  void beginLine(std::span<const Token> tokens, const Token& end);
  void endLine();

 private:
  // In `gathered_`.
  struct Stretch {
    uint32_t begin = 0;
    uint32_t end = 0;
  };

  struct Argument {
    Stretch written;
    Stretch expanded;
    bool isExpanded = false;
  };

  struct Use {
    Macro macro;
    // The macro's name, with the span of the whole use.
    Token name;
    ExpansionId expansion;
    uint32_t firstArgument = 0;
    bool omitsVariadic = false;
  };

  struct ActiveMacro {
    MacroId macro;
    // How many tokens wait beneath its replacement.
    uint32_t floor;
    bool endsInSpace;
  };

  // False if the token, as it then is, stands for itself.
  bool expand(Token& token, MacroId id);
  bool readArguments(Use& use);
  bool checkArgumentCount(Use& use);
  void expandArguments(const Use& use);
  void expandArgument(uint32_t index, const Token& name);
  void substitute(const Use& use, std::span<const Token> body);
  void appendOperand(const Use& use, std::span<const Token> body, uint32_t index, bool isPasted);
  void stringize(uint32_t start, const Token& place);
  void paste(uint32_t right, const Token& place);
  // True if the last was a placemarker that followed a space.
  bool dropPlacemarkers(uint32_t start);
  void finishMacros();
  void gather(const Token& token);
  void descend(const Token& name);
  std::span<const Token> tokensOf(Stretch stretch) const {
    return {gathered_.data() + stretch.begin, stretch.end - stretch.begin};
  }

  PreprocessorContext& context_;
  Macros& macros_;
  TokenSource& source_;
  // The next to be read is the last. A replacement is made here in order, with `End` as its placemarker, and reversed.
  List<Token> waiting_;
  List<ActiveMacro> active_;
  List<Token> gathered_;
  List<Argument> arguments_;
  uint32_t depth_ = 0;
  uint32_t expandingArguments_ = 0;
  bool isReadingArguments_ = false;
  // What expanded to nothing leaves its space to the next token.
  uint8_t owedSpace_ = 0;
};

}  // namespace passlens::c
