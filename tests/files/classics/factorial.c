// flags: -O2 --disable loop-vectorize
int factorial(int n) {
  return n <= 1 ? 1 : n * factorial(n - 1);
}
