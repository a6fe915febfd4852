// Standard input through each way of reading it, and both streams of output.
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static int ask(const char* format, ...) {
  va_list list;
  va_start(list, format);
  const int count = vscanf(format, list);
  va_end(list);
  return count;
}

static void tell(FILE* stream, const char* format, ...) {
  va_list list, copy, last;
  va_start(list, format);
  va_copy(copy, list);
  va_copy(last, list);
  char cut[12];
  const int length = vsnprintf(cut, sizeof cut, format, copy);
  vfprintf(stream, format, list);
  printf("[%d %s]\n", length, cut);
  vprintf(format, last);
  va_end(last);
  va_end(copy);
  va_end(list);
}

int main(void) {
  int count = 0;
  long long sum = 0;
  scanf("%d", &count);
  for (long long value; count-- > 0 && fscanf(stdin, "%lld", &value) == 1;) {
    sum += value;
  }
  char word[8];
  double real;
  printf("%d\n", ask("%7s %lf", word, &real));
  tell(stderr, "%c %lld %s %g %Lg %ld %zu %p %*d %g %g %g %g %g %g %g %g\n", 'c', sum, word, real, 2.5L, -1L,
       sizeof sum, (void*)16, 4, 5, 1., 2., 3., 4., 5., 6., 7., 8.);
  printf("%d\n", scanf("%d", &count));
  printf("%c\n", getchar());
  ungetc('#', stdin);
  char line[6];
  for (int index = 0; index < 3; ++index) {
    printf("<%s>", fgets(line, sizeof line, stdin));
  }
  char* whole = NULL;
  size_t room = 0;
  printf("%d ", (int)getline(&whole, &room, stdin));
  printf("%d %s", (int)room, whole);
  printf("%d ", (int)getdelim(&whole, &room, ';', stdin));
  printf("%d\n", (int)fread(line, 2, 2, stdin));
  free(whole);
  for (int letter; printf("%d", feof(stdin)), (letter = getchar_unlocked()) != EOF;) {
    putchar_unlocked(letter);
  }
  printf(" %d", feof(stdin));
  printf(" %d %d %d\n", scanf("%d", &count), fgets(line, sizeof line, stdin) == NULL, fileno(stderr));
  errno = ERANGE;
  perror("at last");
  fputs("end", stderr);
  return fputs("", stdout) >= 0 ? 3 : 4;
}
