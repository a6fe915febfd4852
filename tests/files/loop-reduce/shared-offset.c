// flags: -O2 --disable loop-vectorize
void columns(double* out, const double* a, const double* b, long n, long row) {
  for (long i = 0; i < n; i++) {
    out[i * row] = a[i * row] + a[(i + 1) * row] + a[(i + 2) * row] + b[i * row] + b[(i + 3) * row];
  }
}
