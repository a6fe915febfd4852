int is_larger(int x) {
  return x + 1 > x;
}

int is_larger_unsigned(unsigned x) {
  return x + 1 > x;
}
