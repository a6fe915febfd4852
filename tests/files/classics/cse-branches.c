// flags: -O2
void f(int), g(int);
void cse_branches(int a, int b, int c) {
  if (c) {
    f(a * b + 7);
  } else {
    g(a * b + 7);
  }
}
