// flags: -O2
unsigned gcd_tail(unsigned a, unsigned b) {
  return b == 0 ? a : gcd_tail(b, a % b);
}
