// flags: -O2
_Bool divisible(unsigned x) {
  return x % 3 == 0;
}
