// flags: -O2
int popcount_loop(unsigned long x) {
  int c = 0;
  while (x) {
    x &= x - 1;
    c++;
  }
  return c;
}
