// flags: -O2
int mul_const(int x) {
  return x * 45;
}
