// > 1 2 5
// > 2 -7 3
#include <complex.h>
#include <math.h>
#include <stdio.h>

int main(void) {
  double a, b, c;
  while (scanf("%lf %lf %lf", &a, &b, &c) == 3) {
    double complex root = (-b + csqrt(b * b - 4 * a * c)) / (2 * a);
    printf("%.4f%+.4fi, of size %.4f at %.2f, squared %.3f\n", creal(root), cimag(conj(root)), cabs(root), carg(root),
           creal(cpow(root, 2)));
  }
}
