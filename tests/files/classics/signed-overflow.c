// flags: -O2
int signed_overflow(int x) {
  return x + 1 > x;
}
