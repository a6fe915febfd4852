// > 2 sqrt = 17.5 4 % = 1e999 = 0x1p4 3 / floor = 7
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  double stack[16];
  int depth = 0;
  char token[32];
  while (scanf("%31s", token) == 1) {
    char* end;
    errno = 0;
    double value = strtod(token, &end);
    if (end != token) {
      if (errno == ERANGE) {
        fprintf(stderr, "%s: %s\n", token, strerror(errno));
      }
      stack[depth++] = value;
    } else if (isalpha(*token)) {
      stack[depth - 1] = strcmp(token, "sqrt") == 0 ? sqrt(stack[depth - 1]) : floor(stack[depth - 1]);
    } else if (*token == '=') {
      printf("%.10g\n", stack[--depth]);
    } else {
      double right = stack[--depth];
      stack[depth - 1] = *token == '%' ? fmod(stack[depth - 1], right) : stack[depth - 1] / right;
    }
  }
  return depth;
}
