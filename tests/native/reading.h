// The input as the compiler gets it: the file itself, or the IR that the front end has made of it.
#pragma once

#include "core/pipeline/session.h"
#include "core/translation/translated_source.h"

namespace passlens {

class Reading {
 public:
  Reading(const std::string& path, const CompileOptions& options);

  Input input() { return source_ ? Input(source_->ir(), &*source_) : Input(text_); }
  // Nothing unless the front end has failed.
  std::optional<CompileResult> failure() const;
  // A report, with the front end's problems as its first diagnostics.
  std::string withProblems(std::string json) const;
  void printProblems() const;
  // The place is in the IR.
  void print(uint32_t line, uint32_t column, const std::string& message);

 private:
  void print(const SourceSpan& span, const std::string& message) const;

  std::string path_;
  std::string text_;
  std::optional<TranslatedSource> source_;
};

}  // namespace passlens
