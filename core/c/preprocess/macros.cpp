#include "core/c/preprocess/macros.h"

#include "core/c/preprocess/predefined.h"

namespace passlens::c {
namespace {

constexpr std::pair<std::string_view, Special> kSpecialMacros[] = {
    {"__LINE__", Special::Line},
    {"__FILE__", Special::File},
    {"__FILE_NAME__", Special::FileName},
    {"__BASE_FILE__", Special::BaseFile},
    {"__INCLUDE_LEVEL__", Special::IncludeLevel},
    {"__COUNTER__", Special::Counter},
    {"_Pragma", Special::Pragma},
    {"__has_include", Special::HasInclude},
    {"__has_include_next", Special::HasIncludeNext},
    {"__has_embed", Special::HasEmbed},
    {"__has_builtin", Special::HasBuiltin},
    {"__has_attribute", Special::HasAttribute},
    {"__has_c_attribute", Special::HasStandardAttribute},
    {"__has_cpp_attribute", Special::HasStandardAttribute},
    {"__has_feature", Special::HasFeature},
    {"__has_extension", Special::HasFeature},
};

}  // namespace

Macros::Macros(PreprocessorContext& context)
    : context_(context),
      variadicName_(context.output.texts.intern("__VA_ARGS__")),
      optionalName_(context.output.texts.intern("__VA_OPT__")) {
  for (const auto& [name, special] : kSpecialMacros) {
    bind(context.output.texts.intern(name), macros_.add({.special = special}));
  }
}

Macros::Name& Macros::entryOf(StringId name) {
  if (!names_.contains(name)) {
    meetNewNames();
  }
  return names_[name];
}

void Macros::bind(StringId name, MacroId macro) {
  entryOf(name).macro = macro;
}

MacroId Macros::predefine(StringId name) {
  MacroId macro;
  const std::string_view text = context_.output.texts[name];
  if (text.starts_with('_')) {
    if (const auto definition = findPredefined(text, context_.request, context_.model)) {
      Lexer lexer(context_, *definition);
      macro = read(Span(), lexer);
    }
  }
  bind(name, macro);
  return macro;
}

void Macros::define(const Token& name, Lexer& lexer) {
  const MacroId old = find(name.text);
  context_.spend(context_.definedTokens, 1, name);
  const MacroId macro = read(name.span, lexer);
  if (!macro) {
    return;
  }
  if (old && !areSame(macros_[old], macros_[macro])) {
    context_.warn(name, "the macro " + inQuotes(context_.spelling(name)) + " is defined again, differently");
    if (macros_[old].name) {
      context_.problems.note(macros_[old].name, "the earlier definition is here");
    }
  }
  bind(name.text, macro);
}

MacroId Macros::read(Span name, Lexer& lexer) {
  Macro macro = {.name = name, .bodyStart = bodies_.size()};
  const Token first = lexer.nextInLine();
  macro.isFunctionLike = first.kind == TokenKind::LeftParenthesis && (first.flags & kFollowsSpace) == 0;
  const bool isRead = macro.isFunctionLike ? readParameters(macro, lexer) && readBody(macro, lexer.nextInLine(), lexer)
                                           : readBody(macro, first, lexer);
  for (const StringId parameter : parameters_) {
    names_[parameter].parameter = 0;
  }
  parameters_.clear();
  return isRead ? macros_.add(macro) : MacroId();
}

bool Macros::readParameters(Macro& macro, Lexer& lexer) {
  while (true) {
    Token token = lexer.nextInLine();
    if (token.kind == TokenKind::RightParenthesis && parameters_.empty()) {
      return true;
    }
    macro.isVariadic = token.kind == TokenKind::Ellipsis;
    if (token.kind != TokenKind::Name && !macro.isVariadic) {
      context_.expected("the name of a parameter", token);
      return false;
    }
    const StringId name = macro.isVariadic ? variadicName_ : token.text;
    if (entryOf(name).parameter != 0) {
      context_.error(token, "the macro already has a parameter " + inQuotes(context_.output.texts[name]));
      return false;
    }
    context_.spend(context_.definedTokens, 1, token);
    parameters_.push_back(name);
    names_[name].parameter = ++macro.parameterCount;
    token = lexer.nextInLine();
    if (token.kind == TokenKind::Ellipsis && !macro.isVariadic) {
      macro.isVariadic = true;
      token = lexer.nextInLine();
    }
    if (token.kind == TokenKind::RightParenthesis) {
      return true;
    }
    if (token.kind != TokenKind::Comma || macro.isVariadic) {
      context_.expected(macro.isVariadic ? "')' after '...'" : "',' or ')' after a parameter", token);
      return false;
    }
  }
}

// The operators, and the parentheses of `__VA_OPT__`, become flags of their operands.
bool Macros::readBody(Macro& macro, Token token, Lexer& lexer) {
  constexpr uint32_t kNone = UINT32_MAX;
  // The left operand of a `##` that came next, and a `##` that still lacks its right one.
  uint32_t operand = kNone;
  Token paste;
  // The `__VA_OPT__` that is open, and how many parentheses are.
  uint32_t optional = kNone;
  uint32_t depth = 0;
  const auto fail = [&](const Token& at, const char* message) {
    context_.error(at, message);
    return false;
  };
  for (token.flags = 0; token.kind != TokenKind::End; token = lexer.nextInLine()) {
    if (token.kind == TokenKind::HashHash) {
      if (operand == kNone) {
        return fail(token, "'##' needs a token before it");
      }
      bodies_[operand].flags |= kPastedToNext;
      paste = token;
      continue;
    }
    if (optional != kNone) {
      depth += token.kind == TokenKind::LeftParenthesis ? 1 : 0;
      if (token.kind == TokenKind::RightParenthesis && --depth == 0) {
        if (paste.span) {
          break;
        }
        bodies_[optional].expansion = ExpansionId(bodies_.size() - optional - 1);
        operand = std::exchange(optional, kNone);
        continue;
      }
    }
    const bool isStringized = token.kind == TokenKind::Hash && macro.isFunctionLike;
    if (isStringized) {
      const uint8_t flags = token.flags;
      token = lexer.nextInLine();
      token.flags = flags | kStringized;
    }
    token.spelledAt = macro.name ? token.span.begin : 0;
    paste = Token();
    operand = bodies_.size();
    if (token.kind == TokenKind::Name && macro.isFunctionLike && entryOf(token.text).parameter != 0) {
      token.flags |= kParameter;
      token.expansion = ExpansionId(names_[token.text].parameter - 1);
    } else if (token.text == optionalName_ && macro.isVariadic) {
      if (optional != kNone) {
        return fail(token, "'__VA_OPT__' cannot stand inside another");
      }
      if (lexer.nextInLine().kind != TokenKind::LeftParenthesis) {
        return fail(token, "expected '(' after '__VA_OPT__'");
      }
      token.flags |= kOptional;
      optional = std::exchange(operand, kNone);
      depth = 1;
    } else if (isStringized) {
      context_.expected("a parameter of the macro after '#'", token);
      return false;
    }
    context_.spend(context_.definedTokens, 1, token);
    bodies_.push_back(token);
  }
  if (paste.span) {
    return fail(paste, "'##' needs a token after it");
  }
  if (optional != kNone) {
    return fail(bodies_[optional], "this '__VA_OPT__' has no closing ')'");
  }
  macro.bodySize = bodies_.size() - macro.bodyStart;
  return true;
}

bool Macros::areSame(const Macro& first, const Macro& second) const {
  const auto isSame = [](const Token& left, const Token& right) {
    return left.kind == right.kind && left.flags == right.flags && left.text == right.text &&
           left.expansion == right.expansion;
  };
  return first.special == second.special && first.isFunctionLike == second.isFunctionLike &&
         first.isVariadic == second.isVariadic && first.parameterCount == second.parameterCount &&
         std::ranges::equal(bodyOf(first), bodyOf(second), isSame);
}

}  // namespace passlens::c
