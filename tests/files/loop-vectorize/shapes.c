// flags: --emit ir --enable 'loop-vectorize<interleave=1>' --disable loop-reduce
void narrowed(unsigned char* restrict out, const unsigned char* a, const unsigned char* b) {
  for (int i = 0; i < 1024; i++) {
    out[i] = (a[i] * 3 + b[i]) >> 2;
  }
}

void reversed_and_interleaved(float* restrict out, const float* a) {
  for (int i = 0; i < 1024; i++) {
    out[1023 - i] = a[2 * i] * a[2 * i + 1];
  }
}

int conditional_sum(const int* a, long n) {
  int sum = 0;
  for (long i = 0; i < n; i++) {
    if (a[i] > 0) {
      sum += a[i];
    }
  }
  return sum;
}

void checked(int* out, const int* a, long n) {
  for (long i = 0; i < n; i++) {
    out[i] = a[i] + 1;
  }
}
