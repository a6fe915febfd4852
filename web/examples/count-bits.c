int count_bits(unsigned bits) {
  int count = 0;
  while (bits != 0) {
    bits &= bits - 1;
    count++;
  }
  return count;
}
