// flags: -O2
int xor_swap(int a, int b) {
  a ^= b;
  b ^= a;
  a ^= b;
  return a - b;
}
