// > the quick  brown fox
// > 	jumps over
// > the lazy dog
#include <ctype.h>
#include <stdio.h>

int main(void) {
  long lines = 0, words = 0, bytes = 0;
  int inside = 0;
  for (int c; (c = getchar()) != EOF; bytes++) {
    lines += c == '\n';
    words += !isspace(c) && !inside;
    inside = !isspace(c);
  }
  printf("%7ld%7ld%7ld %d %d\n", lines, words, bytes, feof(stdin) != 0, ferror(stdin));
}
