#include "core/schema/json_writer.h"

#include <algorithm>
#include <bit>

namespace passlens {
namespace {

// The length of the UTF-8 character that a text starts with, or 0 if it starts with none.
size_t characterLength(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  const auto length = static_cast<size_t>(std::countl_one(lead));
  if (length == 0) {
    return 1;
  }
  if (length == 1 || length > 4 || length > text.size()) {
    return 0;
  }
  uint32_t code = lead & (0x7fU >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if ((byte & 0xc0) != 0x80) {
      return 0;
    }
    code = (code << 6) | (byte & 0x3f);
  }
  constexpr uint32_t kLeastCode[] = {0x80, 0x800, 0x10000};
  const bool isSurrogate = (code >> 11) == (0xd800 >> 11);
  return code >= kLeastCode[length - 2] && code <= 0x10ffff && !isSurrogate ? length : 0;
}

}  // namespace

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
    const size_t length = characterLength(value);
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

}  // namespace passlens
