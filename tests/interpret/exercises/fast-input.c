// > 3
// > 5 20 33
#include <stdio.h>

static int readNumber(void) {
  int c = getchar_unlocked(), value = 0;
  while (c != EOF && c < '0') {
    c = getchar_unlocked();
  }
  for (; c >= '0'; c = getchar_unlocked()) {
    value = value * 10 + c - '0';
  }
  return value;
}

static void writeNumber(unsigned __int128 value) {
  if (value > 9) {
    writeNumber(value / 10);
  }
  putchar_unlocked('0' + (int)(value % 10));
}

int main(void) {
  for (int cases = readNumber(); cases > 0; cases--) {
    unsigned __int128 product = 1;
    for (int n = readNumber(); n > 1; n--) {
      product *= (unsigned)n;
    }
    writeNumber(product);
    putc('\n', stdout);
  }
}
