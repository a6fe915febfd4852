// > 2.5 -0.1 1e-310 inf
#include <float.h>
#include <math.h>
#include <stdio.h>

int main(void) {
  double x;
  while (scanf("%lf", &x) == 1) {
    int exponent;
    double whole, fraction = frexp(x, &exponent), part = modf(x, &whole);
    printf("%a %g*2^%d %g+%g %d%d%d%d\n", x, fraction, isfinite(x) ? exponent : 0, whole, part, isnan(x) != 0,
           isinf(x) != 0, signbit(x) != 0, fpclassify(x) == FP_SUBNORMAL);
    printf("%.17g %g %g %g %g\n", nextafter(x, INFINITY), round(x), trunc(x), rint(x), ldexp(x, 3));
  }
  printf("%g %d\n", DBL_EPSILON, FLT_DIG);
}
