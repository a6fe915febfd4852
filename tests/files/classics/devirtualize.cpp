// flags: -O2
struct Shape {
  virtual int sides() const = 0;
};
struct Square : Shape {
  int sides() const override { return 4; }
};
static int ask(const Shape& s) {
  return s.sides();
}
int devirtualize() {
  Square q;
  return ask(q);
}
