// flags: -O2
static int inc(int x) {
  return x + 1;
}
static int twice(int (*f)(int), int x) {
  return f(f(x));
}
int fnptr_inline(int x) {
  return twice(inc, x);
}
