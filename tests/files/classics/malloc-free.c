// flags: -O2
#include <stdlib.h>
int malloc_free(int x) {
  int* p = malloc(sizeof *p);
  *p = x;
  int r = *p + 1;
  free(p);
  return r;
}
