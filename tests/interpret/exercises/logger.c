// > tea 2.5 x3
// > jam 4 x-1
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static void say(FILE* stream, const char* format, ...) {
  va_list first, second;
  va_start(first, format);
  va_copy(second, first);
  int length = vsnprintf(NULL, 0, format, first);
  fprintf(stream, "[%03d] ", length);
  vfprintf(stream, format, second);
  fputc('\n', stream);
  va_end(first);
  va_end(second);
}

static void farewell(void) {
  say(stdout, "bye");
}

int main(void) {
  atexit(farewell);
  char name[16];
  float price;
  int amount;
  while (scanf("%15s %f x%d", name, &price, &amount) == 3) {
    if (amount < 0) {
      say(stderr, "%s: %d is no amount", name, amount);
      exit(3);
    }
    say(stdout, "%*s %7.2f %c", -8, name, price * amount, '$');
  }
}
