#include "tests/native/disk_files.h"

#include <cstdio>

#include "core/schema/options.h"

namespace passlens {

std::optional<std::string> DiskFiles::read(const std::string& path) {
  // The compiler refuses so much, and a device may never end.
  constexpr size_t kMostRead = size_t{65} << 20;
  FILE* file = path == "-" ? stdin : std::fopen(path.c_str(), "rb");
  if (file == nullptr) {
    return std::nullopt;
  }
  std::string text;
  char buffer[1 << 16];
  while (const size_t count = text.size() < kMostRead ? std::fread(buffer, 1, sizeof buffer, file) : 0) {
    text.append(buffer, count);
  }
  // A folder can be opened, but not read.
  const bool isRead = std::ferror(file) == 0;
  std::fclose(file);
  return isRead ? std::optional(std::move(text)) : std::nullopt;
}

std::string readFile(const std::string& path) {
  std::optional<std::string> text = DiskFiles().read(path);
  if (!text) {
    throw OptionError{"cannot read " + quoted(path)};
  }
  return std::move(*text);
}

}  // namespace passlens
