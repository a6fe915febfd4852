// What people use of C23. clang is the oracle, under -std=gnu23.
#include <stdckdint.h>
#include <stdio.h>

constexpr int kSize = 1'0 + 0b10;
static_assert(kSize == 12);
static thread_local alignas(16) int table[kSize] = {};
[[nodiscard]] static int second(int, [[maybe_unused]] int value) {
  return value;
}
[[noreturn]] void never(void);
#define LOG(format, ...) printf(format __VA_OPT__(, ) __VA_ARGS__)

static void announce(const int* value) {
  LOG("leaving %d\n", *value);
}

int main() {
  [[gnu::cleanup(announce)]] constexpr int guarded = 42;
  LOG("%d ", guarded);
  auto half = 0.5f;
  auto text = "abc";
  const int fixed = 3;
  typeof_unqual(fixed) loose = fixed;
  typeof(int*) nothing = nullptr;
  bool truth = true;
  int zeros[loose] = {};
  loose++;
  switch (loose) {
    case kSize / 3:
      int inner = 7;
      LOG("%d ", inner);
    default:
  }
  short sum;
  LOG("%zu %zu %d %d %d %d %zu", sizeof half, sizeof text, !nothing, truth + !false, zeros[2] + table[11], second(1, 2),
      alignof(short));
  LOG(" %d %d %d", ckd_add(&sum, 30000, 30000), u8'a', (int)(5uwb - 6uwb));
  LOG("\n");
}
