#include "core/schema/json_writer.h"

#include <algorithm>

#include "core/support/utf8.h"

namespace passlens {

JsonWriter& JsonWriter::raw(std::string_view key, std::string_view value) {
  if (!text_.empty() && text_.back() != '{' && text_.back() != '[') {
    text_ += ',';
  }
  if (!key.empty()) {
    text_.append("\"").append(key).append("\":");
  }
  text_ += value;
  return *this;
}

JsonWriter& JsonWriter::open(std::string_view key, std::string_view brackets) {
  closers_ += brackets[1];
  return raw(key, brackets.substr(0, 1));
}

JsonWriter& JsonWriter::end() {
  text_ += closers_.back();
  closers_.pop_back();
  return *this;
}

JsonWriter& JsonWriter::string(std::string_view key, std::string_view value) {
  raw(key, "\"");
  const auto isPlain = [](char letter) { return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\'; };
  while (!value.empty()) {
    if (const auto plain = static_cast<size_t>(std::find_if_not(value.begin(), value.end(), isPlain) - value.begin())) {
      text_ += value.substr(0, plain);
      value.remove_prefix(plain);
      continue;
    }
    const auto byte = static_cast<uint8_t>(value[0]);
    const size_t length = firstCharacter(value).bytes;
    if (length == 0) {
      text_ += "\\ufffd";
    } else if (byte == '"' || byte == '\\' || byte == '\n') {
      text_ += '\\';
      text_ += byte == '\n' ? 'n' : value[0];
    } else if (byte < ' ') {
      text_ += byte < 16 ? "\\u000" : "\\u001";
      text_ += "0123456789abcdef"[byte % 16];
    } else {
      text_ += value.substr(0, length);
    }
    value.remove_prefix(length == 0 ? 1 : length);
  }
  text_ += '"';
  return *this;
}

JsonWriter& JsonWriter::line(std::string_view key, uint32_t line, std::string_view spanKey) {
  if (map_ == nullptr || line == 0) {
    return number(key, line);
  }
  const MappedPlace place = map_->locate(line);
  number(key, place.line);
  return place.span.line == 0 || spanKey.empty() ? *this : span(spanKey, place.span);
}

JsonWriter& JsonWriter::lines(std::string_view key, const std::vector<uint32_t>& lines, std::string_view spansKey) {
  JsonWriter spans;
  spans.array();
  array(key);
  for (const uint32_t line : lines) {
    const MappedPlace place = map_ != nullptr && line != 0 ? map_->locate(line) : MappedPlace{line};
    number({}, place.line);
    if (map_ != nullptr) {
      place.span.line == 0 ? spans.raw({}, "null") : spans.span({}, place.span);
    }
  }
  end();
  return map_ != nullptr && !lines.empty() ? raw(spansKey, spans.end().take()) : *this;
}

JsonWriter& JsonWriter::column(std::string_view key, uint32_t line, uint32_t column) {
  return number(key, map_ != nullptr && line != 0 ? map_->locate(line).column() : column);
}

JsonWriter& JsonWriter::wording(std::string_view key, std::string_view message) {
  return map_ != nullptr ? string(key, map_->reword(message)) : string(key, message);
}

JsonWriter& JsonWriter::span(std::string_view key, const SourceSpan& span) {
  object(key);
  if (!span.file.empty()) {
    string("file", span.file);
  }
  number("line", span.line).number("column", span.column);
  number("endLine", span.endLine).number("endColumn", span.endColumn);
  if (!span.excerpt.empty()) {
    string("excerpt", span.excerpt);
  }
  return end();
}

}  // namespace passlens
