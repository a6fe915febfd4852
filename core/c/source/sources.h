// The files of one translation. Each byte of each has one position, so a span needs no file of its own.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace passlens::c {

// It may start a file, and is no character of it.
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

// From `begin` up to `end`, in one file. No byte has the position 0, so the default span is nowhere.
struct Span {
  uint32_t begin = 0;
  uint32_t end = 0;

  explicit operator bool() const { return begin != 0; }
};

// A span as people count it: from 1, in characters, with the end just past it. All is 0 for nowhere.
struct Location {
  uint32_t file = 0;
  uint32_t line = 0;
  uint32_t column = 0;
  uint32_t endLine = 0;
  uint32_t endColumn = 0;
};

struct SourceFile {
  std::string path;
  std::string text;
  // The position of its first byte.
  uint32_t start = 0;
  // The directive that first included it.
  Span includedAt;
  // One of our own headers, or of the system's. Its code earns no warnings.
  bool isSystem = false;
};

// File 0 is the one that is being translated.
class Sources {
 public:
  // Files and their texts never move.
  const SourceFile& add(std::string path, std::string text, Span includedAt, bool isSystem);
  const std::deque<SourceFile>& files() const { return files_; }
  uint32_t fileOf(uint32_t position) const;
  std::string_view textOf(Span span) const;
  Location locate(Span span) const;
  // The least span that has both; or the first, if they are in different files.
  Span join(Span first, Span second) const;

 private:
  // In offsets from the file's start.
  struct Lines {
    std::vector<uint32_t> starts;
    // Just past each byte that starts no character.
    std::vector<uint32_t> uncounted;
    // The line that was last asked for, which is often the next too.
    uint32_t latest = 0;

    void find(uint32_t offset, uint32_t& line, uint32_t& column);
  };

  // They are found when they are first needed.
  Lines& linesOf(uint32_t file) const;

  std::deque<SourceFile> files_;
  std::vector<uint32_t> starts_;
  mutable std::vector<Lines> lines_;
  // All of the file in which spans were last joined.
  mutable Span latestFile_;
};

}  // namespace passlens::c
