// flags: -O2
void a(void), b(void), c(void), d(void), e(void);
void switch_jump(int k) {
  switch (k) {
    case 0:
      a();
      break;
    case 1:
      b();
      break;
    case 2:
      c();
      break;
    case 3:
      d();
      break;
    case 4:
      e();
      break;
  }
}
