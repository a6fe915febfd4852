// flags: -O2
int factor(int a, int b, int c) {
  return a * b + a * c;
}
