// In wasm, `memcpy` of an unknown size is a call out to the engine, which costs more than a short copy does.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace passlens {

// The two ranges do not overlap. Either pointer may be null if the count is 0.
[[gnu::noinline]] inline void copyBytes(void* destination, const void* source, size_t count) {
  constexpr size_t kWord = 8;
  constexpr size_t kLongestShort = 128;
  auto* const to = static_cast<char*>(destination);
  const auto* const from = static_cast<const char*>(source);
  if (count > kLongestShort) {
    std::memcpy(to, from, count);
  } else if (count >= kWord) {
    for (size_t offset = 0; offset < count - kWord; offset += kWord) {
      std::memcpy(to + offset, from + offset, kWord);
    }
    std::memcpy(to + count - kWord, from + count - kWord, kWord);
  } else if (count >= kWord / 2) {
    std::memcpy(to, from, kWord / 2);
    std::memcpy(to + count - (kWord / 2), from + count - (kWord / 2), kWord / 2);
  } else if (count != 0) {
    to[0] = from[0];
    to[count / 2] = from[count / 2];
    to[count - 1] = from[count - 1];
  }
}

template <typename Word>
Word wordAt(const char* bytes) {
  Word word;
  std::memcpy(&word, bytes, sizeof(word));
  return word;
}

// One number from up to eight bytes, with no loop. Texts of one length have the same only if they are equal.
inline uint64_t packBytes(const char* bytes, size_t count) {
  if (count >= sizeof(uint32_t)) {
    return (uint64_t{wordAt<uint32_t>(bytes)} << 32) | wordAt<uint32_t>(bytes + count - sizeof(uint32_t));
  }
  const auto byteAt = [&](size_t index) { return uint32_t{static_cast<uint8_t>(bytes[index])}; };
  return count == 0 ? 0 : (byteAt(0) << 16) | (byteAt(count / 2) << 8) | byteAt(count - 1);
}

inline bool areSameBytes(const char* left, const char* right, size_t count) {
  constexpr size_t kWord = sizeof(uint64_t);
  if (count <= kWord) {
    return packBytes(left, count) == packBytes(right, count);
  }
  uint64_t differences = wordAt<uint64_t>(left + count - kWord) ^ wordAt<uint64_t>(right + count - kWord);
  for (size_t offset = 0; offset < count - kWord; offset += kWord) {
    differences |= wordAt<uint64_t>(left + offset) ^ wordAt<uint64_t>(right + offset);
  }
  return differences == 0;
}

}  // namespace passlens
