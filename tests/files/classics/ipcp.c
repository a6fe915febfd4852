// flags: -O2
__attribute__((noinline)) static int scale(int x, int k) {
  return x / k;
}
int ipcp(int x, int y) {
  return scale(x, 8) + scale(y, 8);
}
