// Floating point: gravitating bodies, a matrix product, heat flow on a plate, and escape times.
#include <math.h>

#include "driver.h"

enum { kBodies = 24, kOrder = 56, kSide = 64 };

struct Body {
  double position[3];
  double velocity[3];
  double mass;
};

static void advance(struct Body* bodies, int count, double step) {
  for (int first = 0; first < count; ++first) {
    for (int second = first + 1; second < count; ++second) {
      double apart[3];
      double square = 0.01;
      for (int axis = 0; axis < 3; ++axis) {
        apart[axis] = bodies[first].position[axis] - bodies[second].position[axis];
        square += apart[axis] * apart[axis];
      }
      double pull = step / (square * sqrt(square));
      for (int axis = 0; axis < 3; ++axis) {
        bodies[first].velocity[axis] -= apart[axis] * bodies[second].mass * pull;
        bodies[second].velocity[axis] += apart[axis] * bodies[first].mass * pull;
      }
    }
  }
  for (int index = 0; index < count; ++index) {
    for (int axis = 0; axis < 3; ++axis) {
      bodies[index].position[axis] += step * bodies[index].velocity[axis];
    }
  }
}

void multiply(double* product, const double* left, const double* right, int order) {
  for (int row = 0; row < order; ++row) {
    for (int column = 0; column < order; ++column) {
      double sum = 0;
      for (int index = 0; index < order; ++index) {
        sum += left[(row * order) + index] * right[(index * order) + column];
      }
      product[(row * order) + column] = sum;
    }
  }
}

void diffuse(float (*next)[kSide], float (*plate)[kSide]) {
  for (int row = 1; row < kSide - 1; ++row) {
    for (int column = 1; column < kSide - 1; ++column) {
      float around = plate[row - 1][column] + plate[row + 1][column] + plate[row][column - 1] + plate[row][column + 1];
      next[row][column] = (0.2F * plate[row][column]) + (0.2F * around);
    }
  }
}

static int escapeTime(double real, double imaginary) {
  double x = 0;
  double y = 0;
  int time = 0;
  for (; time < 60 && (x * x) + (y * y) < 4; ++time) {
    double nextX = (x * x) - (y * y) + real;
    y = (2 * x * y) + imaginary;
    x = nextX;
  }
  return time;
}

int main(int argc, char** argv) {
  static struct Body bodies[kBodies];
  static double matrices[3][kOrder * kOrder];
  static float plates[2][kSide][kSide];
  uint32_t random = 5;
  for (int index = 0; index < kBodies * 3; ++index) {
    bodies[index / 3].position[index % 3] = nextRandom(&random) / 1e6;
    bodies[index / 3].mass = 1 + (index % 5);
  }
  for (int index = 0; index < 2 * kOrder * kOrder; ++index) {
    matrices[index % 2][index / 2] = nextRandom(&random) / 1e7;
  }
  for (int index = 0; index < 2 * kSide * kSide; ++index) {
    plates[index % 2][index / 2 / kSide][index / 2 % kSide] = (float)(1 + (nextRandom(&random) % 100));
  }
  uint32_t times = 0;
  for (int round = repeatCount(argc, argv); round > 0; --round) {
    for (int step = 0; step < 40; ++step) {
      advance(bodies, kBodies, 0.001);
      diffuse(plates[!(step % 2)], plates[step % 2]);
    }
    multiply(matrices[2], matrices[0], matrices[1], kOrder - (round % 2));
    for (int point = 0; point < 2500; ++point) {
      int row = point / 50;
      times += escapeTime(((point % 50) / 20.0) - 2, (row / 25.0) - 1);
    }
  }
  printf("%08x %08x\n", checksum(0, bodies, sizeof bodies), checksum(0, matrices, sizeof matrices));
  printf("%08x %u\n", checksum(0, plates, sizeof plates), times);
  return 0;
}
