#include "core/c/preprocess/file_walker.h"
#include "core/support/text.h"

namespace passlens::c {
namespace {

// The text between a string's quotes, with its quotes and backslashes no longer escaped.
std::string destringized(std::string_view literal) {
  takeUntil(literal, '"');
  std::string text;
  for (size_t index = 0; index + 1 < literal.size(); ++index) {
    index += literal[index] == '\\' && (literal[index + 1] == '"' || literal[index + 1] == '\\') ? 1 : 0;
    text += literal[index];
  }
  return text;
}

}  // namespace

void FileWalker::runPragma(const Token& start, const Token& end) {
  const auto word = [&](uint32_t index) { return index < line_.size() ? context_.spelling(line_[index]) : ""; };
  const uint32_t wordCount = isListed("GCC,clang,omp,STDC", word(0)) ? 2 : 1;
  const std::string name = context_.spelling({line_.data(), std::min(wordCount, line_.size())});
  if (name == "once") {
    files_.back().found.file->isReadOnce = true;
  } else if (name == "push_macro" || name == "pop_macro") {
    pushOrPopMacro(name == "push_macro", start);
  } else if (name == "GCC error") {
    context_.error(start, context_.spelling(line_));
  } else if (name == "GCC warning" || name == "message") {
    context_.warn(start, context_.spelling(line_));
  } else if (name == "redefine_extname" || name == "scalar_storage_order" ||
             (name == "STDC FENV_ACCESS" && word(2) == "ON")) {
    context_.problems.refuse(start, start.span, "'#pragma " + name + "' is not supported");
  } else if (isListed("pack,weak,unroll,nounroll,clang loop,GCC unroll,GCC ivdep,GCC optimize,GCC push_options,GCC "
                      "pop_options,omp simd,STDC FP_CONTRACT",
                      name)) {
    Token mark = start;
    mark.kind = TokenKind::Pragma;
    context_.emit(mark);
    const uint32_t unexpanded = word(0) == "STDC" ? line_.size() : wordCount;
    for (uint32_t index = 0; index < unexpanded; ++index) {
      context_.emit(line_[index]);
    }
    isInPragma_ = true;
    expander_.beginLine(std::span(line_).subspan(unexpanded), end);
    for (Token token = expander_.next(); token.kind != TokenKind::End; token = expander_.next()) {
      context_.emit(token);
    }
    expander_.endLine();
    isInPragma_ = false;
    context_.emit({.kind = TokenKind::PragmaEnd, .span = end.span});
  }
}

void FileWalker::runPragmaOperator(const Token& name) {
  if (isInPragma_) {
    context_.error(name, "'_Pragma' cannot stand in another pragma");
    return;
  }
  if (!expect(TokenKind::LeftParenthesis)) {
    return;
  }
  const Token literal = expander_.next();
  if (literal.kind != TokenKind::String) {
    context_.expected("a string in '_Pragma'", literal);
    return;
  }
  if (!expect(TokenKind::RightParenthesis)) {
    return;
  }
  const std::string text = destringized(context_.spelling(literal));
  context_.spend(context_.madeBytes, text.size(), name);
  Lexer words(context_, text);
  line_.clear();
  for (Token token = words.next(); token.kind != TokenKind::End; token = words.next()) {
    if (line_.size() == kHeldTokens.limit) {
      context_.exceed(kHeldTokens, name);
    }
    line_.push_back({token.kind, token.flags, token.text, literal.span, literal.expansion, literal.spelledAt});
  }
  runPragma(name, literal);
}

void FileWalker::pushOrPopMacro(bool pushes, const Token& start) {
  if (line_.size() != 4 || line_[1].kind != TokenKind::LeftParenthesis || line_[2].kind != TokenKind::String) {
    context_.error(start, "expected the name of a macro, as in push_macro(\"NAME\")");
    return;
  }
  const StringId name = context_.output.texts.intern(destringized(context_.spelling(line_[2])));
  uint32_t& last = lastPushed_.grownTo(name);
  if (pushes) {
    pushed_.push_back({macros_.find(name), last});
    last = pushed_.size();
  } else if (last == 0) {
    context_.warn(line_[2], "no macro of this name was pushed");
  } else {
    macros_.bind(name, pushed_[last - 1].macro);
    last = pushed_[last - 1].previous;
  }
}

}  // namespace passlens::c
