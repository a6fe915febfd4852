// flags: -O2
int null_check(int* p) {
  int v = *p;
  if (!p) {
    return -1;
  }
  return v;
}
