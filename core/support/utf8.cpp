#include "core/support/utf8.h"

namespace passlens {

Utf8Character firstCharacter(std::string_view text) {
  if (text.empty()) {
    return {};
  }
  const auto first = static_cast<uint8_t>(text[0]);
  if (first < 0x80) {
    return {first, 1};
  }
  const uint32_t bytes = first >= 0xf0 ? 4 : first >= 0xe0 ? 3 : 2;
  if (first < 0xc0 || first >= 0xf8 || bytes > text.size()) {
    return {};
  }
  uint32_t code = first & (0x7fU >> bytes);
  for (const char byte : text.substr(1, bytes - 1)) {
    if ((byte & 0xc0) != 0x80) {
      return {};
    }
    code = (code << 6) | (byte & 0x3f);
  }
  constexpr uint32_t kLeastCodes[] = {0x80, 0x800, 0x10000};
  const bool isValid = code >= kLeastCodes[bytes - 2] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
  return isValid ? Utf8Character{code, bytes} : Utf8Character();
}

void appendUtf8(std::string& text, uint32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  uint32_t following = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>((0xff80 >> following) | (code >> (6 * following)));
  while (following-- > 0) {
    text += static_cast<char>(0x80 | ((code >> (6 * following)) & 0x3f));
  }
}

}  // namespace passlens
