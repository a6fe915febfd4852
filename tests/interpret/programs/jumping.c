// longjmp out of recursion, out of a sort, and past arrays of variable length.
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

static jmp_buf outer;

static int descend(int depth, jmp_buf target) {
  volatile char room[depth + 1];
  room[depth] = (char)depth;
  if (depth == 7) {
    longjmp(target, 0);
  }
  return descend(depth + 1, target) + room[depth];
}

static int giveUp(const void* left, const void* right) {
  longjmp(outer, *(const int*)left + *(const int*)right);
}

int main(void) {
  for (volatile int round = 0; round < 40; ++round) {
    int values[] = {round, 100};
    switch (setjmp(outer)) {
      case 0:
        qsort(values, 2, sizeof *values, giveUp);
        puts("not reached");
        break;
      case 102:
        descend(0, outer);
        break;
      case 1:
        puts("from the depths");
        break;
      default:
        printf("%d ", round);
    }
  }
  return 5;
}
