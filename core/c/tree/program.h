// What the phases after preprocessing share: the tokens, the tree's memory, the types, and the way to report.
#pragma once

#include "core/c/source/problems.h"
#include "core/c/tree/tree.h"

namespace passlens::c {

// Gives up the statement or declaration that is being read. Its reason has been reported, unless all is being tried.
struct SyntaxError {};

class Program {
 public:
  Program(const Sources& sources, const TokenList& tokens, Problems& problems, const DataModel& model)
      : types(arena, model), sources_(sources), tokens_(tokens), problems_(problems) {}

  const Token& token(uint32_t index) const { return tokens_.tokens[index]; }
  const TokenList& tokens() const { return tokens_; }
  std::string_view textOf(uint32_t index) const { return tokens_.texts[token(index).text]; }
  Span spanOf(TokenRange range) const { return sources_.join(token(range.first).span, token(range.last).span); }
  bool isInSystemHeader(uint32_t index) const;
  bool isInMainFile(uint32_t index) const { return token(index).span && sources_.fileOf(token(index).span.begin) == 0; }
  bool areOnOneLine(uint32_t first, uint32_t second) const;
  bool isCuda() const { return unit.language == Language::Cuda; }
  bool hasFailed() const { return problems_.status() != Status::Ok; }

  void error(TokenRange range, std::string_view pattern, Fillers fillers = {});
  // Points just past a token, at what should have followed it.
  void errorAfter(uint32_t index, std::string_view pattern, Fillers fillers = {});
  void refuse(TokenRange range, std::string_view pattern, Fillers fillers = {});
  void warn(TokenRange range, std::string_view pattern, Fillers fillers = {});
  void note(uint32_t index, std::string_view pattern, Fillers fillers = {});
  // A note that follows no error or warning.
  void inform(uint32_t index, std::string_view pattern, Fillers fillers);
  [[noreturn]] void stopAtLimit(TokenRange range, std::string_view pattern, Fillers fillers = {});

  Arena arena;
  Types types;
  Unit unit;
  // While CUDA's host code is tried, an error throws `SyntaxError` and nothing is reported.
  bool isTrying = false;

 private:
  const Sources& sources_;
  const TokenList& tokens_;
  Problems& problems_;
};

inline TokenRange at(uint32_t token) {
  return {token, token};
}

}  // namespace passlens::c
