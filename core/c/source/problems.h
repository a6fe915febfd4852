// The errors and warnings of one translation.
#pragma once

#include <string>
#include <vector>

#include "core/c/source/token.h"
#include "core/support/diagnostics.h"

namespace passlens::c {

// Notes follow the error or the warning that they explain.
struct Problem {
  Severity severity;
  std::string message;
  Span span;
};

// Ends a translation, once its reason is among the problems.
struct Abandoned {};

class Problems {
 public:
  Problems(const Sources& sources, const TokenList& tokens) : sources_(sources), tokens_(tokens) {}

  // Each of these points at `span`, and adds a note for each macro that `token` came through and for each `#include`
  // that led there. After the twentieth error they throw `Abandoned`.
  void error(const Token& token, Span span, std::string message);
  // The input is right, but we do not compile it or it is past a limit.
  void refuse(const Token& token, Span span, std::string message);
  // It is dropped, with its notes, if the token was spelled in a system's header, or after the hundredth.
  void warn(const Token& token, Span span, std::string message);
  void note(Span span, std::string message);
  // For what has already ended the translation. It does not throw.
  void stop(Status status, Span span, std::string message);
  // A note that stands alone.
  void inform(Span span, std::string message) { problems_.push_back({Severity::Note, std::move(message), span}); }

  // `Invalid` if there is any error, and else `Unsupported` if anything was refused.
  Status status() const { return status_; }
  std::vector<Problem> take() { return std::move(problems_); }

 private:
  void add(Severity severity, const Token& token, Span span, std::string message);

  const Sources& sources_;
  const TokenList& tokens_;
  std::vector<Problem> problems_;
  Status status_ = Status::Ok;
  uint32_t errorCount_ = 0;
  uint32_t warningCount_ = 0;
  bool dropsNotes_ = false;
};

// The user's text as a message shows it.
std::string inQuotes(std::string_view text);
// "; did you mean 'name'?", or nothing for no name.
std::string suggestion(std::string_view name);

}  // namespace passlens::c
