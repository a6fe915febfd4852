// flags: -O2
int switch_table(int m) {
  switch (m) {
    case 0:
      return 31;
    case 1:
      return 28;
    case 2:
      return 31;
    case 3:
      return 30;
    case 4:
      return 31;
    case 5:
      return 30;
    default:
      return -1;
  }
}
