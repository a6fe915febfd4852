// flags: -O2
int range_check(int x) {
  if (x > 10) {
    if (x > 5) {
      return 1;
    }
    return 2;
  }
  return 3;
}
