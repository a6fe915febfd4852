// > 42 600
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  unsigned seed;
  int rolls, counts[13] = {0};
  if (scanf("%u %d", &seed, &rolls) != 2) {
    return EXIT_FAILURE;
  }
  srand(seed);
  while (rolls-- > 0) {
    int first = rand() % 6;
    counts[first + rand() % 6 + 2]++;
  }
  for (int sum = 2; sum <= 12; sum++) {
    printf("%2d %.*s\n", sum, counts[sum] / 4, "########################################");
  }
}
