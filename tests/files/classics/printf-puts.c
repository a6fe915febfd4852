// flags: -O2
#include <stdio.h>
void printf_puts(void) {
  printf("hello\n");
}
