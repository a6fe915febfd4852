// > aG 7~	f
#include <ctype.h>
#include <stdio.h>

int main(void) {
  int (*const tests[])(int) = {isalnum, isblank, iscntrl, isgraph, islower, isxdigit};
  for (int c; (c = fgetc(stdin)) != EOF;) {
    printf("%3d %3d ", c, toupper(c));
    for (int i = 0; i < 6; i++) {
      putchar(tests[i](c) ? 'y' : '-');
    }
    putchar('\n');
  }
}
