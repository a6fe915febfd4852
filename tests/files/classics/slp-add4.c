// flags: -O2
void slp_add4(float* restrict a, const float* restrict b) {
  a[0] += b[0];
  a[1] += b[1];
  a[2] += b[2];
  a[3] += b[3];
}
