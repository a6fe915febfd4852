#include "core/schema/source_map.h"

#include "core/support/text.h"

namespace passlens {
namespace {

constexpr std::string_view kLine = "line ";

// Not the end of another word, nor a line of PTX, nor a part of one of the program's strings.
bool isAboutIr(std::string_view before) {
  const bool startsWord = before.empty() || before.ends_with(' ') || before.ends_with('(');
  return startsWord && !before.ends_with("PTX ") && std::count(before.begin(), before.end(), '"') % 2 == 0;
}

}  // namespace

std::string_view lastPartOf(std::string_view path) {
  return path.substr(path.find_last_of("/\\") + 1);
}

std::string SourceMap::reword(std::string_view message) {
  std::string text;
  for (size_t start = message.find(kLine); start != std::string_view::npos; start = message.find(kLine)) {
    text += message.substr(0, start);
    message.remove_prefix(start + kLine.size());
    const std::optional<uint32_t> number = leadingNumber(message);
    const std::string_view rest = message.substr(std::min(message.find_first_not_of("0123456789"), message.size()));
    if (!number || !isAboutIr(text) || rest.starts_with(" of the rules")) {
      text += kLine;
      continue;
    }
    const SourceSpan span = locate(*number).span;
    if (span.line == 0) {
      text += "a line that the front end added";
    } else {
      text.append(kLine).append(std::to_string(span.line)).append(span.file.empty() ? "" : " of ");
      text += lastPartOf(span.file);
    }
    message = rest;
  }
  return text.append(message);
}

}  // namespace passlens
