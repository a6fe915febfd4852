// > zz 36
// > 0x1F 0
// > -1 10
// > 10129 2
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  char text[80];
  int base;
  while (scanf("%79s %d", text, &base) == 2) {
    char* end;
    uint64_t value = strtoumax(text, &end, base);
    printf("%" PRIu64 " %#" PRIx64 " %#" PRIo64 " %020" PRId64 " [%s]\n", value, value, value, (int64_t)value, end);
  }
}
