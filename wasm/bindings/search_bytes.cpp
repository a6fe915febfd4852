// The reader looks for line ends and quotes across the whole text, and Emscripten's memchr goes a word at a time.
#include <wasm_simd128.h>

#include <bit>
#include <cstddef>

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
