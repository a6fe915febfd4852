// flags: -O2
__attribute__((noinline)) static int f(int unused, int x) {
  return x + 1;
}
int dead_arg(int a, int b) {
  return f(a * a * b, b);
}
