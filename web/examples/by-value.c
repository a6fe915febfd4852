struct vector {
  float x, y, z;
};

// Each target has its own way to pass these.
struct vector add(struct vector a, struct vector b) {
  struct vector sum = {a.x + b.x, a.y + b.y, a.z + b.z};
  return sum;
}
