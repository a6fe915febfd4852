// flags: -O2
int mod_signed(int x) {
  return x % 7;
}
