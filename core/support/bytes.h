// In wasm, `memcpy` of an unknown size is a call out to the engine, which costs more than a short copy does.
#pragma once

#include <cstddef>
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

}  // namespace passlens
