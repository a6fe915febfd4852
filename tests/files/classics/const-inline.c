// flags: -O2
static int square(int x) {
  return x * x;
}
int const_inline(void) {
  return square(3) + square(4);
}
