// The classes of characters in IR text, and the search for where a run of one ends. The text ends in a zero byte.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

#include "core/support/bytes.h"

namespace passlens::scanning {

constexpr uint8_t kDigit = 1;
constexpr uint8_t kHexadecimal = 2;
constexpr uint8_t kName = 4;
// What `skipBraces` must look at.
constexpr uint8_t kStructural = 8;

inline constexpr std::array<uint8_t, 256> kClasses = [] {
  std::array<uint8_t, 256> classes{};
  const auto mark = [&classes](std::string_view characters, uint8_t flags) {
    for (const char character : characters) {
      classes[static_cast<uint8_t>(character)] |= flags;
    }
  };
  mark("0123456789", kDigit | kHexadecimal | kName);
  mark("abcdefABCDEF", kHexadecimal | kName);
  mark("ghijklmnopqrstuvwxyzGHIJKLMNOPQRSTUVWXYZ-$._", kName);
  mark("{}\";/\n", kStructural);
  classes[0] = kStructural;
  return classes;
}();

inline bool is(char character, uint8_t flags) {
  return (kClasses[static_cast<uint8_t>(character)] & flags) != 0;
}

inline const char* skip(const char* position, uint8_t flags) {
  while (is(*position, flags)) {
    ++position;
  }
  return position;
}

// The scans below take sixteen characters at a time, for as long as there are so many. A loop over single characters
// would end on a mispredicted branch.
constexpr int kStride = 16;
using Characters [[gnu::vector_size(kStride)]] = uint8_t;
// What a comparison of those gives: all ones or zero for each.
using Marks [[gnu::vector_size(kStride)]] = int8_t;

inline Characters charactersAt(const char* position) {
  return wordAt<Characters>(position);
}

// `kStride` if none is marked.
inline int firstMarked(Marks marks) {
  const auto [low, high] = std::bit_cast<std::array<uint64_t, 2>>(marks);
  return (std::countr_zero(low) + (low == 0 ? std::countr_zero(high) : 0)) / 8;
}

inline uint32_t countMarked(Marks marks) {
  const auto [low, high] = std::bit_cast<std::array<uint64_t, 2>>(marks);
  return static_cast<uint32_t>(std::popcount(low) + std::popcount(high)) / 8;
}

inline const char* skipName(const char* position, const char* end) {
  for (; end - position >= kStride; position += kStride) {
    const Characters text = charactersAt(position);
    const Marks isName =
        ((text | 0x20) - 'a' < 26) | (text - '0' < 10) | (text - '-' < 2) | (text == '$') | (text == '_');
    if (const int length = firstMarked(~isName); length != kStride) {
      return position + length;
    }
  }
  return skip(position, kName);
}

// It passes and counts the ends of those lines that cannot be followed by a `define`.
inline const char* findStructural(const char* position, const char* end, uint32_t& line) {
  constexpr Marks kPlaces = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  for (; end - position > kStride; position += kStride) {
    const Characters text = charactersAt(position);
    const Marks endsLine = text == '\n';
    const int first = firstMarked((text == '{') | (text == '}') | (text == '"') | (text == ';') | (text == '/') |
                                  (endsLine & (charactersAt(position + 1) == 'd')));
    if (first != kStride) {
      line += countMarked(endsLine & (kPlaces < static_cast<int8_t>(first)));
      return position + first;
    }
    line += countMarked(endsLine);
  }
  while (!is(*position, kStructural)) {
    ++position;
  }
  return position;
}

}  // namespace passlens::scanning
