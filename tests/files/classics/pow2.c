// flags: -O2
#include <math.h>
double pow2(double x) {
  return pow(x, 2.0) / 2.0;
}
