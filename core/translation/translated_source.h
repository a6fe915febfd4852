// The C front end as its hosts use it: from the schema's options, to IR that knows its source.
#pragma once

#include "core/c/translate.h"
#include "core/schema/options.h"
#include "core/schema/source_map.h"

namespace passlens {

class TranslatedSource final : public SourceMap {
 public:
  struct Problem {
    Severity severity;
    std::string message;
    MappedPlace place;
  };

  TranslatedSource(std::string text, const CompileOptions& options, const c::Abi& abi, c::FileReader* files);

  Status status() const { return translation_.status; }
  const std::string& ir() const { return translation_.ir; }
  std::vector<Problem> problems() const;
  // As a list of the schema's diagnostics.
  std::string problemsAsJson() const;
  MappedPlace locate(uint32_t irLine) override;

 private:
  MappedPlace placeOf(c::Span span) const;

  bool isCuda_;
  c::Translation translation_;
};

c::Request requestFor(std::string text, const CompileOptions& options, c::FileReader* files);

}  // namespace passlens
