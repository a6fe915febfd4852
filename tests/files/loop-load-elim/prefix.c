// flags: --emit ir --passes sroa,instcombine,simplifycfg,loop-rotate,loop-load-elim,dce --remarks
void prefix_sums(int* a, long n) {
  for (long i = 0; i < n; i++) {
    a[i + 1] += a[i];
  }
}

void with_another_store(int* a, int* b, long n) {
  for (long i = 0; i < n; i++) {
    a[i + 1] += a[i];
    b[i] = 0;
  }
}
