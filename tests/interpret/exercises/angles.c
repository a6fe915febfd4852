// > 30 -135 200.5
#include <math.h>
#include <stdio.h>

int main(void) {
  float degrees;
  while (scanf("%f", &degrees) == 1) {
    float angle = degrees * (float)M_PI / 180;
    printf("%6.1f %8.4f %8.4f %8.4f %8.3f\n", degrees, sinf(angle), cosf(angle), tanhf(angle),
           atan2f(sinf(angle), cosf(angle)));
    printf("%.4f %.4f %.4f %.1f\n", log2f(fabsf(degrees)), log10(fmax(degrees, 1)), exp2f(angle),
           copysignf(ceilf(angle), -1));
  }
}
