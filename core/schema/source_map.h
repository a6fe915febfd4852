// Ties IR to the source that it was made from. The compiler works with the IR's lines throughout, and they become the
// source's only as a result is written.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace passlens {

// As `Span` in results.json. Its line is 0 for nowhere.
struct SourceSpan {
  uint32_t line = 0;
  uint32_t column = 0;
  uint32_t endLine = 0;
  uint32_t endColumn = 0;
  std::string file;
  std::string excerpt;
};

struct MappedPlace {
  // In the source itself. What is in an included file has the line that includes it, or 0.
  uint32_t line = 0;
  SourceSpan span;

  uint32_t column() const { return span.file.empty() ? span.column : 0; }
};

// A file's name without its folder.
std::string_view lastPartOf(std::string_view path);

class SourceMap {
 public:
  virtual MappedPlace locate(uint32_t irLine) = 0;
  // The message, with the source's line for each "line N" in it.
  std::string reword(std::string_view message);

 protected:
  ~SourceMap() = default;
};

}  // namespace passlens
