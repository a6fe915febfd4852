// flags: -O2 --disable loop-vectorize
void licm(int* a, int n, int x, int y) {
  for (int i = 0; i < n; i++) {
    a[i] = x * y + i;
  }
}
