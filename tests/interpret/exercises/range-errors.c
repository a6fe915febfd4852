// > 12 99999999999999999999 -99999999999999999999 7up
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  char word[40];
  while (scanf("%39s", word) == 1) {
    char* end;
    errno = 0;
    long value = strtol(word, &end, 10);
    if (errno != 0) {
      perror(word);
      printf("%d %d\n", value == LONG_MAX, value == LONG_MIN);
    } else if (*end) {
      printf("junk '%s' after %ld\n", end, value);
    } else {
      printf("%llu %g\n", strtoull(word, NULL, 16), strtof(word, NULL));
    }
  }
  errno = EDOM;
  perror(NULL);
}
