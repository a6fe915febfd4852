// > 2024
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  long seed, inside = 0;
  scanf("%ld", &seed);
  srand48(seed);
  for (int i = 0; i < 2000; i++) {
    double x = drand48();
    inside += hypot(x, drand48()) < 1;
  }
  printf("%.3f %.3f\n", inside / 500.0, M_PI);
  printf("%ld\n", lrand48());
  printf("%ld\n", mrand48());
  srandom(7);
  printf("%ld %d\n", random(), RAND_MAX);
}
