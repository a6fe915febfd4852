// > 2 80
// > 1 1
// > 1 0
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  int n;
  unsigned long long power;
  scanf("%d %llu", &n, &power);
  long long (*base)[n] = malloc(sizeof(long long[n][n]));
  long long (*result)[n] = calloc((size_t)n, sizeof *result);
  for (int i = 0; i < n * n; i++) {
    scanf("%lld", &base[i / n][i % n]);
  }
  for (int i = 0; i < n; i++) {
    result[i][i] = 1;
  }
  for (; power > 0; power--) {
    long long product[n][n];
    memset(product, 0, sizeof product);
    for (int i = 0; i < n * n * n; i++) {
      product[i / n / n][i % n] += result[i / n / n][i / n % n] * base[i / n % n][i % n];
    }
    memcpy(result, product, sizeof product);
  }
  for (int i = 0; i < n * n; i++) {
    printf("%*lld%c", 19, result[i / n][i % n], " \n"[i % n == n - 1]);
  }
  free(base);
  free(result);
}
