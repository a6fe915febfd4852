// flags: -O2
int const_loop(void) {
  int s = 0;
  for (int i = 1; i <= 100; i++) {
    s += i;
  }
  return s;
}
