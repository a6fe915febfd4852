// flags: -O2
struct P {
  char r, g, b, a;
};
void store_merge(struct P* p) {
  p->r = 1;
  p->g = 2;
  p->b = 3;
  p->a = 4;
}
