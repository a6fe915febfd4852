// Point at an operator, a name or a bracket.
long weigh(int *items, long i, int scale) {
  int product = items[i + 1] * scale;
  return product / 10 + (i << 3);
}
