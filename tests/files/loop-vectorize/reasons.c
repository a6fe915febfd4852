// flags: --passes sroa,instcombine,simplifycfg,loop-rotate,simplifycfg,licm,loop-vectorize --remarks --emit ir
float sqrtf(float);
void record(int);

float strict_sum(const float* a, long n) {
  float sum = 0;
  for (long i = 0; i < n; i++) {
    sum += a[i];
  }
  return sum;
}

void prefix_sums(int* a, long n) {
  for (long i = 0; i < n; i++) {
    a[i + 1] += a[i];
  }
}

void far_enough(int* a, long n) {
  for (long i = 0; i < n; i++) {
    a[i + 4] += a[i];
  }
}

void roots(float* a, long n) {
  for (long i = 0; i < n; i++) {
    a[i] = sqrtf(a[i]);
  }
}

long search(const int* a, long n) {
  long i = 0;
  while (i < n && a[i] != 7) {
    i++;
  }
  return i;
}

void histogram(int* counts, const int* a, long n) {
  for (long i = 0; i < n; i++) {
    counts[a[i]]++;
  }
}

void wrapping_index(int* out, const int* a, unsigned start, unsigned n) {
  for (unsigned i = 0; i < n; i++) {
    out[start + i] = a[i] + 1;
  }
}

void divisions(int* restrict out, const int* a, long n) {
  for (long i = 0; i < n; i++) {
    out[i] /= a[i];
  }
}

void forbidden(int* a, long n) {
#pragma clang loop vectorize(disable)
  for (long i = 0; i < n; i++) {
    a[i]++;
  }
}

void vouched_for(int* out, const int* a, long n) {
#pragma clang loop vectorize(assume_safety) vectorize_width(2) interleave_count(1)
  for (long i = 0; i < n; i++) {
    out[i] = a[i] + 1;
  }
}
