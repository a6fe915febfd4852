// flags: -O2
void memset_idiom(int* a, unsigned long n) {
  for (unsigned long i = 0; i < n; i++) {
    a[i] = 0;
  }
}
