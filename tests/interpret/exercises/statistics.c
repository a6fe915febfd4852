// > 0.5 3 4.75
#include <math.h>
#include <stdio.h>

int main(void) {
  double x;
  while (scanf("%lg", &x) == 1) {
    printf("%.6f %.6f %.6f %.6f\n", erf(x), erfc(x), tgamma(x), lgamma(x));
    printf("%.6f %.6f %.6f %.6f %.6f\n", cbrt(x), expm1(x), log1p(x), asinh(x), atanh(x / 10));
    printf("%ld %lld %g %g %d\n", lround(x), llrint(x), remainder(x, 2), fdim(x, 1), ilogb(x));
  }
}
