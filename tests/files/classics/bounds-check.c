// flags: -O2 --disable loop-vectorize
#include <stdlib.h>
static int at(const int* a, unsigned long n, unsigned long i) {
  if (i >= n) {
    abort();
  }
  return a[i];
}
int bounds_check(const int* a, unsigned long n) {
  int s = 0;
  for (unsigned long i = 0; i < n; i++) {
    s += at(a, n, i);
  }
  return s;
}
