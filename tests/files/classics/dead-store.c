// flags: -O2
#include <string.h>
void use(char*);
void dead_store(void) {
  char key[32];
  use(key);
  memset(key, 0, sizeof key);
}
