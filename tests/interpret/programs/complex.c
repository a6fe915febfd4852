// Complex products and quotients, with zeros, infinities and NaNs among the parts.
#include <complex.h>
#include <math.h>
#include <stdio.h>

// The sign of a NaN is the processor's choice.
static void show(double complex value, int digits) {
  const double real = __real__ value, imaginary = __imag__ value;
  printf(" %.*g,%.*g", digits, isnan(real) ? NAN : real, digits, isnan(imaginary) ? NAN : imaginary);
}

// The ratios of the parts are exact, so a library that fuses operations gets the same zeros.
int main(void) {
  static const volatile double parts[] = {0, -1.5, 6, INFINITY, NAN};
  for (int index = 0; index < 625; ++index) {
    const double complex left = __builtin_complex(parts[index % 5], parts[index / 5 % 5]);
    const double complex right = __builtin_complex(parts[index / 25 % 5], parts[index / 125]);
    show(left * right, 14);
    show(left / right, 14);
    show((float complex)left / (float complex)right, 5);
    show((long double complex)left * right, 14);
    show((long double complex)left / right, 14);
    puts("");
  }
  const double complex point = __builtin_complex(parts[1], parts[2]);
  show(cexp(conj(point)), 12);
  printf(" %g %g", creal(point), cimagf(point));
  show(cexpf(point), 5);
  printf(" %.12g %.12g %.5g %.5g\n", cabs(point), carg(point), cabsf(point), cargf(point));
  return 0;
}
