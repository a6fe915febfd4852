// flags: --emit ir --passes sroa,instcombine,early-cse,slp-vectorizer --remarks
void commuted(int* restrict out, const int* a, const int* b) {
  out[0] = a[0] + b[3];
  out[1] = b[2] + a[1];
  out[2] = a[2] + b[1];
  out[3] = b[0] + a[3];
}

void alternating(double* restrict out, const double* a, double scale) {
  out[0] = a[0] * scale - a[2];
  out[1] = a[1] * scale + a[3];
}

int sum(const int* a) {
  return a[0] + a[1] + a[2] + a[3] + a[4] + a[5] + a[6] + a[7];
}

void may_overlap(double* out, const double* a) {
  out[0] = a[0] * 2;
  out[1] = a[1] * 2;
}

float must_keep_order(const float* a) {
  return a[0] + a[1] + a[2] + a[3];
}
