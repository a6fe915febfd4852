// Ordinary array loops, for a vectorizer to work on. `main` prints a checksum of what each does at several lengths.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef uint8_t u8;
typedef int8_t s8;
typedef uint16_t u16;
typedef int16_t s16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef int64_t s64;

// The name, the types of the result and of the sources, and the body. A reduction leaves its result in `s`.
// clang-format off
#define LOOPS(X) \
  X(blend, u8, u8, d[i] = (a[i] * b[0] + b[i] * (255 - b[0])) >> 8) \
  X(blend_exactly, u8, u8, d[i] = (a[i] * b[i] + d[i] * (255 - b[i])) / 255) \
  X(dot_shorts, u32, s16, s += a[i] * b[i]) \
  X(dot_bytes, int, s8, s += a[i] * b[i]) \
  X(differences, int, u8, s += abs(a[i] - b[i])) \
  X(squared_differences, int, u8, s += (a[i] - b[i]) * (a[i] - b[i])) \
  X(sum_bytes, int, u8, s += a[i]) \
  X(sum_ints, s64, int, s += a[i]) \
  X(average, u8, u8, d[i] = (a[i] + b[i] + 1) >> 1) \
  X(clamp_bytes, u8, s16, d[i] = a[i] < 0 ? 0 : a[i] > 255 ? 255 : a[i]) \
  X(clamp_shorts, s16, int, d[i] = a[i] < -32768 ? -32768 : a[i] > 32767 ? 32767 : a[i]) \
  X(high_product, s16, s16, d[i] = (a[i] * b[i]) >> 16) \
  X(fractions, s16, s16, d[i] = (a[i] * b[i] + 16384) >> 15) \
  X(bytes_to_floats, float, u8, d[i] = a[i] * 0.25f) \
  X(floats_to_shorts, s16, float, d[i] = a[i] * 100) \
  X(floats_to_doubles, double, float, d[i] = a[i]) \
  X(doubles_to_floats, float, double, d[i] = a[i] / 3) \
  X(ints_to_doubles, double, int, d[i] = a[i]) \
  X(unsigned_to_floats, float, u32, d[i] = a[i]) \
  X(gray, u8, u8, d[i] = (a[3 * i] * 77 + a[3 * i + 1] * 150 + a[3 * i + 2] * 29) >> 8) \
  X(gray_of_four, u8, u8, d[i] = (a[4 * i] + a[4 * i + 1] * 2 + a[4 * i + 2] + a[4 * i + 3]) >> 2) \
  X(complex, float, float, (d[2 * i] = a[2 * i] * b[2 * i] - a[2 * i + 1] * b[2 * i + 1], d[2 * i + 1] = a[2 * i] * b[2 * i + 1] + a[2 * i + 1] * b[2 * i])) \
  X(zip, s16, s16, (d[2 * i] = a[i], d[2 * i + 1] = b[i])) \
  X(zip_three, u8, u8, (d[3 * i] = a[i], d[3 * i + 1] = b[i], d[3 * i + 2] = a[i] ^ b[i])) \
  X(zip_four, u8, u8, (d[4 * i] = a[i], d[4 * i + 1] = b[i], d[4 * i + 2] = -a[i], d[4 * i + 3] = 255)) \
  X(lengths, float, float, d[i] = a[3 * i] * a[3 * i] + a[3 * i + 1] * a[3 * i + 1] + a[3 * i + 2]) \
  X(reverse, u8, u8, d[i] = a[n - 1 - i]) \
  X(greatest, s64, s64, s = a[i] > s ? a[i] : s) \
  X(greatest_short, u16, u16, s = a[i] > s ? a[i] : s) \
  X(count, int, u8, s += a[i] < b[i]) \
  X(any, int, int, s = a[i] % 64 == 0 ? 1 : s) \
  X(guarded, float, float, if (a[i] > 0) d[i] = b[i] * a[i]) \
  X(threshold, u8, float, d[i] = a[i] > b[i] ? 255 : 0) \
  X(products, u64, u64, d[i] = a[i] * b[i] + (a[i] >> 3)) \
  X(wide_products, u64, u32, d[i] = (u64)a[i] * b[i]) \
  X(sevenths, int, int, d[i] = a[i] / 7) \
  X(digits, u16, u16, d[i] = a[i] % 10) \
  X(shifts, u32, u32, d[i] = a[i] >> (b[i] & 31) ^ a[i] << (b[0] & 31)) \
  X(upper_case, u8, u8, d[i] = a[i] >= 'a' && a[i] <= 'z' ? a[i] - 32 : a[i]) \
  X(bits, u32, u32, d[i] = __builtin_bswap32(a[i]) + __builtin_popcount(b[i]))
// clang-format on

enum { kLongest = 149, kRoom = kLongest * 4 };

static u64 state = 1;

static u64 draw(void) {
  state = state * 6364136223846793005u + 1442695040888963407u;
  return state ^ state >> 29;
}

// Floats are small multiples of a quarter, so that fusing changes no result.
#define DRAWN(Type) ((Type)0.5 != 0 ? (Type)((s8)draw() / 4.0) : (Type)((s64)draw() >> (draw() & 48)))

#define DEFINE(name, Result, Source, body)                                                                    \
  __attribute__((noinline)) Result name(Result* restrict d, Source* restrict a, Source* restrict b, long n) { \
    Result s = 0;                                                                                             \
    for (long i = 0; i < n; ++i) {                                                                            \
      body;                                                                                                   \
    }                                                                                                         \
    return s;                                                                                                 \
  }                                                                                                           \
  __attribute__((noinline, optnone)) static void check_##name(void) {                                         \
    Result d[kRoom];                                                                                          \
    Source a[kRoom], b[kRoom];                                                                                \
    u64 sum = 0;                                                                                              \
    for (int i = 0; i < kRoom; ++i) {                                                                         \
      d[i] = DRAWN(Result), a[i] = DRAWN(Source), b[i] = DRAWN(Source);                                       \
    }                                                                                                         \
    for (long n = 5; n <= kLongest; n += 48) {                                                                \
      sum = sum * 31 + (s64)name(d, a, b, n);                                                                 \
    }                                                                                                         \
    for (unsigned i = 0; i < sizeof d; ++i) {                                                                 \
      sum = sum * 31 + ((u8*)d)[i];                                                                           \
    }                                                                                                         \
    printf("%s %llx\n", #name, (unsigned long long)sum);                                                      \
  }
LOOPS(DEFINE)

int main(void) {
#define CHECK(name, ...) check_##name();
  LOOPS(CHECK)
  return 0;
}
