#include "core/c/preprocess/condition.h"
#include "core/c/preprocess/file_walker.h"
#include "core/support/spelling.h"
#include "core/support/text.h"

namespace passlens::c {
namespace {

bool opensConditional(std::string_view name) {
  return name == "if" || name == "ifdef" || name == "ifndef";
}

bool continuesConditional(std::string_view name) {
  return name == "endif" || name == "else" || name == "elif" || name == "elifdef" || name == "elifndef";
}

}  // namespace

Token FileWalker::readLine(Token first) {
  line_.clear();
  for (; first.kind != TokenKind::End; first = lexer().nextInLine()) {
    if (line_.size() == kHeldTokens.limit) {
      context_.exceed(kHeldTokens, first);
    }
    line_.push_back(first);
  }
  return first;
}

void FileWalker::beginLine(const Token& first) {
  const Token end = readLine(first);
  expander_.beginLine(line_, end);
}

void FileWalker::endDirective(const Token& directive) {
  readLine(lexer().nextInLine());
  if (!line_.empty()) {
    context_.problems.warn(line_.front(), {line_.front().span.begin, line_.back().span.end},
                           "this is ignored, since '#" + std::string(context_.spelling(directive)) + "' takes no more");
  }
}

bool FileWalker::checkMacroName(const Token& name) {
  if (name.kind != TokenKind::Name) {
    context_.expected("the name of a macro", name);
    readLine(name);
  }
  return name.kind == TokenKind::Name;
}

void FileWalker::runDirective() {
  const Token directive = lexer().nextInLine();
  const std::string_view name = context_.spelling(directive);
  if (opensConditional(name)) {
    openConditional(directive);
    return;
  }
  files_.back().hasHadToken = true;
  if (name == "define" || name == "undef") {
    const Token macro = lexer().nextInLine();
    if (context_.isName(macro, "defined")) {
      context_.error(macro, "'defined' cannot be the name of a macro");
    } else if (checkMacroName(macro) && name == "define") {
      macros_.define(macro, lexer());
    } else if (macro.kind == TokenKind::Name) {
      macros_.bind(macro.text, MacroId());
      endDirective(directive);
    }
    readLine(lexer().nextInLine());
  } else if (continuesConditional(name)) {
    if (!continueConditional(directive)) {
      skipGroups();
    }
  } else if (name == "include" || name == "include_next") {
    include(directive, name != "include");
  } else if (name == "pragma") {
    runPragma(directive, readLine(lexer().nextInLine()));
  } else if (name == "line" || directive.kind == TokenKind::Number) {
    setLine(name == "line" ? lexer().nextInLine() : directive);
  } else if (name == "embed") {
    embed(directive);
  } else if (name == "error" || name == "warning") {
    readLine(directive);
    if (name == "error") {
      context_.error(directive, "#" + context_.spelling(line_));
    } else {
      context_.warn(directive, "#" + context_.spelling(line_));
    }
  } else {
    if (directive.kind != TokenKind::End && name != "ident" && name != "sccs") {
      reportUnknown(directive);
    }
    readLine(directive);
  }
}

void FileWalker::reportUnknown(const Token& directive) {
  static constexpr std::string_view kNames[] = {"include", "define", "undef",   "if",     "ifdef", "ifndef", "elif",
                                                "else",    "endif",  "elifdef", "pragma", "error", "warning"};
  const std::string_view name = context_.spelling(directive);
  context_.error(directive, "there is no directive " + inQuotes(name) + suggestion(nearestWord(name, kNames)));
}

bool FileWalker::test(const Token& directive, StringId& guard) {
  const std::string_view name = context_.spelling(directive);
  const Token first = lexer().nextInLine();
  if (name.ends_with("def")) {
    if (!checkMacroName(first)) {
      return false;
    }
    endDirective(directive);
    guard = name == "ifndef" ? first.text : StringId();
    return static_cast<bool>(macros_.find(first.text)) != name.ends_with("ndef");
  }
  beginLine(first);
  const bool hasParentheses = line_.size() == 5 && line_[2].kind == TokenKind::LeftParenthesis;
  if ((line_.size() == 3 || hasParentheses) && first.kind == TokenKind::Exclamation &&
      context_.isName(line_[1], "defined")) {
    const Token& tested = line_[hasParentheses ? 3 : 2];
    guard = tested.kind == TokenKind::Name ? tested.text : StringId();
  }
  const bool isTrue = evaluateCondition(context_, macros_, expander_) != 0;
  expander_.endLine();
  return isTrue;
}

void FileWalker::openConditional(const Token& directive) {
  StringId guard;
  const bool isTrue = test(directive, guard);
  const bool startsFile = !std::exchange(files_.back().hasHadToken, true);
  context_.spend(context_.conditionals, 1, directive);
  conditionals_.push_back({directive, startsFile ? guard : StringId(), isTrue});
  if (!isTrue) {
    skipGroups();
  }
}

bool FileWalker::continueConditional(const Token& directive) {
  const std::string_view name = context_.spelling(directive);
  if (conditionals_.size() == files_.back().firstConditional) {
    context_.error(directive, "this '#" + std::string(name) + "' has no '#if'");
    readLine(directive);
    return true;
  }
  Conditional& conditional = conditionals_.back();
  if (name == "endif") {
    endDirective(directive);
    if (conditional.guard && lexer().peek() == 0) {
      files_.back().found.file->guard = conditional.guard;
    }
    conditionals_.pop_back();
    return true;
  }
  if (conditional.hasElse) {
    context_.error(directive, "this '#" + std::string(name) + "' comes after the '#else'");
    context_.problems.note(conditional.directive.span, "they belong to this one");
  }
  conditional.guard = StringId();
  if (name == "else") {
    conditional.hasElse = true;
    endDirective(directive);
    return !std::exchange(conditional.wasTaken, true);
  }
  if (conditional.wasTaken) {
    return false;
  }
  StringId unused;
  conditional.wasTaken = test(directive, unused);
  return conditional.wasTaken;
}

void FileWalker::skipGroups() {
  uint32_t depth = 0;
  while (true) {
    lexer().skipToDirective();
    if (lexer().next().kind == TokenKind::End) {
      return;
    }
    const Token directive = lexer().nextInLine();
    const std::string_view name = context_.spelling(directive);
    if (opensConditional(name)) {
      ++depth;
    } else if (depth > 0) {
      depth -= name == "endif" ? 1 : 0;
    } else if (continuesConditional(name) && continueConditional(directive)) {
      return;
    }
  }
}

void FileWalker::setLine(const Token& first) {
  beginLine(first);
  const Token number = expander_.next();
  std::string digits(context_.spelling(number));
  std::erase(digits, '\'');
  const std::optional<uint32_t> line = wholeNumber(digits);
  const Token name = expander_.next();
  expander_.endLine();
  const bool hasName = name.kind == TokenKind::String && context_.spelling(name).starts_with('"');
  if (!line) {
    context_.expected("a line's number", number);
  } else if (!hasName && name.kind != TokenKind::End) {
    context_.expected("a file's name in quotes", name);
  } else {
    OpenFile& file = files_.back();
    file.lineShift = *line - context_.sources.locate(file.lexer.nextInLine().span).line - 1;
    file.name = hasName ? name.text : file.name;
  }
}

}  // namespace passlens::c
