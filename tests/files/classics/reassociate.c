// flags: -O2
int reassociate(int a, int b, int c) {
  return (a + 1) + (b + 2) + (c + 3) - a;
}
