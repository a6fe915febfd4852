// The reader looks for line ends and quotes across the whole text, and compares names. Emscripten's own functions for
// that go a word or a byte at a time.
#include <wasm_simd128.h>

#include <bit>
#include <cstddef>
#include <cstdint>

extern "C" void* memchr(const void* bytes, int wanted, size_t count) {
  const auto* next = static_cast<const unsigned char*>(bytes);
  const v128_t pattern = wasm_u8x16_splat(static_cast<unsigned char>(wanted));
  for (; count >= sizeof(v128_t); count -= sizeof(v128_t), next += sizeof(v128_t)) {
    if (const unsigned matches = wasm_i8x16_bitmask(wasm_i8x16_eq(wasm_v128_load(next), pattern))) {
      return const_cast<unsigned char*>(next) + std::countr_zero(matches);
    }
  }
  for (; count != 0; --count, ++next) {
    if (*next == static_cast<unsigned char>(wanted)) {
      return const_cast<unsigned char*>(next);
    }
  }
  return nullptr;
}

extern "C" int memcmp(const void* leftBytes, const void* rightBytes, size_t count) {
  const auto* left = static_cast<const unsigned char*>(leftBytes);
  const auto* right = static_cast<const unsigned char*>(rightBytes);
  using Word [[gnu::may_alias, gnu::aligned(1)]] = uint32_t;
  while (count >= sizeof(Word) && *reinterpret_cast<const Word*>(left) == *reinterpret_cast<const Word*>(right)) {
    count -= sizeof(Word);
    left += sizeof(Word);
    right += sizeof(Word);
  }
  for (; count != 0; --count, ++left, ++right) {
    if (*left != *right) {
      return *left - *right;
    }
  }
  return 0;
}
