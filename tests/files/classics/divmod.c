// flags: -O2
int divmod(int a, int b) {
  return a / b + a % b;
}
