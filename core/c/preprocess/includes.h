// Finds the files that are included, and reads each once.
#pragma once

#include "core/c/preprocess/lexer.h"

namespace passlens::c {

struct IncludedFile {
  const SourceFile& source;
  SplicedText text;
  bool isOurs = false;
  // It has `#pragma once`.
  bool isReadOnce = false;
  // While this macro is defined, all of the file is skipped.
  StringId guard;
};

struct HeaderName {
  // It has the span.
  Token token;
  std::string name;
  bool isQuoted = false;
};

struct FoundFile {
  IncludedFile* file = nullptr;
  // Where an `#include_next` in it goes on: at one of the request's folders, or at our headers, which follow those.
  uint32_t nextFolder = 0;
};

class Includes {
 public:
  explicit Includes(PreprocessorContext& context) : context_(context) {}

  // For the request's own text, and for others that are not searched for.
  IncludedFile& add(std::string path, std::string text, Span includedAt, bool isSystem);
  FoundFile find(const HeaderName& header, const FoundFile& includer, bool isNext);
  [[noreturn]] void failMissing(const HeaderName& header);

 private:
  std::string describeMissing(const HeaderName& header) const;
  IncludedFile* findPath(std::string path, const HeaderName& header, bool isSystem);
  IncludedFile* findOurs(const HeaderName& header);

  PreprocessorContext& context_;
  std::deque<IncludedFile> files_;
  // Each path that was tried, in its shortest form, with null if there was no file.
  StringPool paths_;
  IdVector<StringId, IncludedFile*> filesByPath_;
};

}  // namespace passlens::c
