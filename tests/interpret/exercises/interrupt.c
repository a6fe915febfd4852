// > 1 2 -3 4
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static volatile sig_atomic_t seen;

static void note(int number) {
  seen = number;
}

int main(void) {
  signal(SIGINT, note);
  signal(SIGTERM, SIG_IGN);
  raise(SIGTERM);
  for (int value; !seen && scanf("%d", &value) == 1;) {
    if (value < 0) {
      raise(SIGINT);
    }
    printf("%d\n", value);
  }
  printf("stopped by %d\n", seen);
  fflush(NULL);
  _Exit(signal(SIGINT, SIG_DFL) == note);
}
