// > 1.25
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  char text[40];
  scanf("%39s", text);
  long double x = strtold(text, NULL), term = 1, sum = 0;
  for (int k = 1; k < 40; k++) {
    sum += term;
    term *= x / k;
  }
  printf("%.18Lf %Le %.5Lg %.10Lf\n", sum, term, fabsl(-sum), sqrtl(sum));
  printf("%Lg %Lg\n", floorl(sum), fmodl(sum, x));
}
