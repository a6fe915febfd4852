// flags: -O2
#include <string.h>
unsigned long strlen_literal(void) {
  const char* s = "hello, world";
  return strlen(s);
}
