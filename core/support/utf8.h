// Reading and writing one character of UTF-8.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace passlens {

struct Utf8Character {
  uint32_t code = 0;
  // 0 if the text starts with no UTF-8 character.
  uint32_t bytes = 0;
};

Utf8Character firstCharacter(std::string_view text);
void appendUtf8(std::string& text, uint32_t code);

}  // namespace passlens
