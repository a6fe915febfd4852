// flags: -O2
static int debug = 0;
void trace(int);
int static_global(int x) {
  if (debug) {
    trace(x);
  }
  return x + 1;
}
