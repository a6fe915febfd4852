#include "core/c/source/sources.h"

#include <algorithm>
#include <cstring>

namespace passlens::c {
namespace {

uint32_t countUpTo(const std::vector<uint32_t>& sorted, uint32_t value) {
  return static_cast<uint32_t>(std::upper_bound(sorted.begin(), sorted.end(), value) - sorted.begin());
}

// Whether any of eight bytes is outside ASCII, or no greater than a carriage return.
bool hasUnusualByte(const char* bytes) {
  constexpr uint64_t kOnes = 0x0101010101010101;
  uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof(word));
  return (((word - (kOnes * ('\r' + 1))) | word) & (kOnes * 0x80)) != 0;
}

}  // namespace

const SourceFile& Sources::add(std::string path, std::string text, Span includedAt, bool isSystem) {
  // The end of a file has a position too.
  const uint32_t start =
      files_.empty() ? 1 : files_.back().start + static_cast<uint32_t>(files_.back().text.size()) + 1;
  starts_.push_back(start);
  lines_.emplace_back();
  files_.push_back({std::move(path), std::move(text), start, includedAt, isSystem});
  return files_.back();
}

uint32_t Sources::fileOf(uint32_t position) const {
  return std::max(countUpTo(starts_, position), 1U) - 1;
}

std::string_view Sources::textOf(Span span) const {
  if (!span) {
    return {};
  }
  const SourceFile& file = files_[fileOf(span.begin)];
  return std::string_view(file.text).substr(span.begin - file.start, span.end - span.begin);
}

Sources::Lines& Sources::linesOf(uint32_t file) const {
  Lines& lines = lines_[file];
  if (!lines.starts.empty()) {
    return lines;
  }
  const std::string& text = files_[file].text;
  lines.starts.push_back(0);
  if (text.starts_with(kByteOrderMark)) {
    lines.uncounted.push_back(1);
  }
  for (uint32_t offset = 0; offset < text.size();) {
    const auto end = static_cast<uint32_t>(std::min<size_t>(offset + 8, text.size()));
    if (end - offset == 8 && !hasUnusualByte(&text[offset])) {
      offset = end;
    }
    while (offset < end) {
      const char byte = text[offset++];
      if (byte == '\n' || (byte == '\r' && text[offset] != '\n')) {
        lines.starts.push_back(offset);
      } else if ((byte & 0xc0) == 0x80) {
        lines.uncounted.push_back(offset);
      }
    }
  }
  return lines;
}

void Sources::Lines::find(uint32_t offset, uint32_t& line, uint32_t& column) {
  if (offset < starts[latest] || latest + 1 == starts.size() || offset >= starts[latest + 1]) {
    latest = countUpTo(starts, offset) - 1;
  }
  line = latest + 1;
  column = 1 + offset - starts[latest] - (countUpTo(uncounted, offset) - countUpTo(uncounted, starts[latest]));
}

Location Sources::locate(Span span) const {
  Location location;
  if (span) {
    location.file = fileOf(span.begin);
    const SourceFile& file = files_[location.file];
    Lines& lines = linesOf(location.file);
    lines.find(span.begin - file.start, location.line, location.column);
    const auto end = std::min(std::max(span.begin, span.end) - file.start, static_cast<uint32_t>(file.text.size()));
    lines.find(end, location.endLine, location.endColumn);
  }
  return location;
}

Span Sources::join(Span first, Span second) const {
  if (!first || !second) {
    return first ? first : second;
  }
  const Span both = {std::min(first.begin, second.begin), std::max(first.end, second.end)};
  if (both.begin < latestFile_.begin || both.end > latestFile_.end) {
    const SourceFile& file = files_[fileOf(first.begin)];
    latestFile_ = {file.start, file.start + static_cast<uint32_t>(file.text.size())};
  }
  return both.begin >= latestFile_.begin && both.end <= latestFile_.end ? both : first;
}

}  // namespace passlens::c
