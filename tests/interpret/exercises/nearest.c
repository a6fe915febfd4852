// > 10: 3 12 8 25 10 17
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>

static int byDistance(const void* left, const void* right, void* centre) {
  return abs(*(const int*)left - *(int*)centre) - abs(*(const int*)right - *(int*)centre);
}

int main(void) {
  int centre, count = 0, *values = NULL;
  scanf("%d:", &centre);
  for (int value; scanf("%d", &value) == 1; values[count++] = value) {
    values = reallocarray(values, (size_t)count + 1, sizeof *values);
  }
  qsort_r(values, (size_t)count, sizeof *values, byDistance, &centre);
  for (int i = 0; i < count; i++) {
    printf("%d ", values[i]);
  }
  free(values);
}
