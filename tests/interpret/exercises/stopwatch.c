// > 15
#include <stdio.h>
#include <sys/time.h>
#include <time.h>

static long work(int n) {
  return n < 2 ? n : work(n - 1) + work(n - 2);
}

int main(void) {
  int n;
  scanf("%d", &n);
  struct timeval before, after;
  struct timespec now;
  clock_t start = clock();
  gettimeofday(&before, NULL);
  printf("%ld\n", work(n));
  gettimeofday(&after, NULL);
  int status = clock_gettime(CLOCK_MONOTONIC, &now);
  printf("%d %d %d %d\n", (double)(clock() - start) / CLOCKS_PER_SEC < 60, after.tv_sec >= before.tv_sec, status,
         time(NULL) > 1000000000);
}
