// flags: -O2
unsigned div_const(unsigned x) {
  return x / 10;
}
