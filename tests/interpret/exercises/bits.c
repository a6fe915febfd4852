// > dead00 0x80000001 F0
#include <stdint.h>
#include <stdio.h>
#include <strings.h>

int main(void) {
  unsigned value;
  while (scanf("%x", &value) == 1) {
    printf("%#010x %d %d %d %d %08X\n", value, __builtin_popcount(value), __builtin_clz(value), __builtin_parity(value),
           ffs((int)value), __builtin_bswap32(value));
    printf("%hd %hhu %o\n", (int16_t)value, (uint8_t)value, value);
  }
}
