// > 487 -0x63 017
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  const int coins[] = {200, 50, 20, 5, 1};
  long cents;
  while (scanf("%li", &cents) == 1) {
    ldiv_t euros = ldiv(labs(cents), 100);
    printf("%ld.%02ld:", euros.quot, euros.rem);
    div_t step = {0, abs((int)cents)};
    for (int i = 0; i < 5; i++) {
      step = div(step.rem, coins[i]);
      printf(" %d", step.quot);
    }
    printf(" %lld\n", lldiv(llabs(cents), 7).rem);
  }
}
