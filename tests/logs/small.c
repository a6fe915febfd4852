struct Point {
  int x, y;
};

int report(int);

static int square(int value) {
  return value * value;
}

int sum(struct Point* points, int count) {
  int total = 0;
  for (int index = 0; index < count; index++) {
    int unused = points[index].y * 7777;
    total += square(points[index].x) + report(count * 3333);
  }
  switch (total) {
    case 1:
      return report(2);
    case 5:
      return 9;
  }
  return total;
}

// Its two loops read alike, and the last is unrolled away.
void twins(int* values, int count, int scale) {
  for (int index = 0; index < count; index++) {
    values[index] += report(scale + 11);
  }
  for (int index = 0; index < count; index++) {
    values[index] += report(scale + 11);
  }
  for (int index = 0; index < 2; index++) {
    values[index] ^= 4444;
  }
}
