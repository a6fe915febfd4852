// flags: -O2 --disable loop-vectorize
#include <string.h>
int strlen_hoist(const char* s) {
  int n = 0;
  for (size_t i = 0; i < strlen(s); i++) {
    n += s[i] == ' ';
  }
  return n;
}
