// flags: -O2
void f(int);
int pre(int a, int b, int c) {
  if (c) {
    f(a / b);
  }
  return a / b;
}
