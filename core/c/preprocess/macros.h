// The macros that are defined.
#pragma once

#include "core/c/preprocess/lexer.h"

namespace passlens::c {

// A macro that has code in the place of a body.
enum class Special : uint8_t {
  None,
  Line,
  File,
  FileName,
  BaseFile,
  IncludeLevel,
  Counter,
  Pragma,
  HasInclude,
  HasIncludeNext,
  HasEmbed,
  HasBuiltin,
  HasAttribute,
  HasStandardAttribute,
  HasFeature,
};

using MacroId = Id<struct MacroTag>;

struct Macro {
  Span name;
  // Among the tokens of all bodies.
  uint32_t bodyStart = 0;
  uint32_t bodySize = 0;
  // The variadic one counts.
  uint32_t parameterCount = 0;
  Special special = Special::None;
  bool isFunctionLike = false;
  bool isVariadic = false;
  // Its expansion is being read.
  bool isActive = false;
};

class Macros {
 public:
  explicit Macros(PreprocessorContext& context);

  MacroId find(StringId name) {
    if (!names_.contains(name)) [[unlikely]] {
      meetNewNames();
    }
    const MacroId macro = names_[name].macro;
    return macro == kNotLookedUp ? predefine(name) : macro;
  }
  // A definition, and `find`, invalidate these two.
  Macro& operator[](MacroId macro) { return macros_[macro]; }
  std::span<const Token> bodyOf(const Macro& macro) const { return {bodies_.data() + macro.bodyStart, macro.bodySize}; }

  // The lexer stands just past the name.
  void define(const Token& name, Lexer& lexer);
  // No macro undefines the name.
  void bind(StringId name, MacroId macro);

 private:
  static constexpr MacroId kNotLookedUp = MacroId(MacroId::kNone - 1);

  struct Name {
    MacroId macro = kNotLookedUp;
    // From 1, while a definition is being read.
    uint32_t parameter = 0;
  };

  void meetNewNames() { names_.resize(context_.output.texts.size() + 1024); }
  Name& entryOf(StringId name);
  MacroId predefine(StringId name);
  // No macro, after an error.
  MacroId read(Span name, Lexer& lexer);
  bool readParameters(Macro& macro, Lexer& lexer);
  bool readBody(Macro& macro, Token token, Lexer& lexer);
  bool areSame(const Macro& first, const Macro& second) const;

  PreprocessorContext& context_;
  IdVector<StringId, Name> names_;
  IdVector<MacroId, Macro> macros_;
  List<Token> bodies_;
  List<StringId> parameters_;
  StringId variadicName_;
  StringId optionalName_;
};

}  // namespace passlens::c
