unsigned triangle(unsigned n) {
  unsigned total = 0;
  for (unsigned i = 0; i < n; i++)
    total += i;
  return total;
}
