// flags: -O2
int strict_alias(int* i, float* f) {
  *i = 1;
  *f = 0;
  return *i;
}
