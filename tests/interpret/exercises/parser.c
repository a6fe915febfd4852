// > 1 + (20 - 3)
// > 4 + x
// > (5 + 6
#include <ctype.h>
#include <setjmp.h>
#include <stdio.h>

static jmp_buf failure;

static int peek(void) {
  int c;
  while ((c = getc(stdin)) == ' ') {
  }
  return ungetc(c, stdin);
}

static int sum(void);

static int term(void) {
  int value;
  if (peek() == '(') {
    getchar();
    value = sum();
    if (peek() != ')') {
      longjmp(failure, 2);
    }
    getchar();
    return value;
  }
  if (!isdigit(peek()) || scanf("%d", &value) != 1) {
    longjmp(failure, 1);
  }
  return value;
}

static int sum(void) {
  int value = term();
  while (peek() == '+' || peek() == '-') {
    int sign = getchar() == '+' ? 1 : -1;
    value += sign * term();
  }
  return value;
}

int main(void) {
  while (peek() != EOF) {
    switch (setjmp(failure)) {
      case 0:
        printf("%d\n", sum());
        break;
      case 1:
        puts("no number");
        break;
      default:
        puts("no bracket");
    }
    while (getchar() != '\n') {
    }
  }
}
