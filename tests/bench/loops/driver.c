// Runs one array loop so many times, and prints a checksum of what it wrote and its least time in nanoseconds.
// Usage: driver NAME ROUNDS TURNS
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// The inputs are of so many bytes each, and negative for floats.
struct Loop {
  const char* name;
  void (*run)(void* out, const void* a, const void* b, int n, int k);
  int bytes;
};

extern const struct Loop loops[];

// No multiple of a vector's lanes, and small enough for the first cache.
enum { kTrips = 1003, kElements = 4 * kTrips + 64 };

// They start at different places of a page, so that no load seems to wait for a store.
static _Alignas(64) char memory[3][8 * kElements + 1184];

// Floats are small whole numbers, whose sums no order rounds.
static void fill(char* array, int bytes, unsigned state) {
  for (int index = 0; index < kElements; index++) {
    state = state * 1664525U + 1013904223U;
    const long long whole = (int)state >> (bytes == 2 ? 22 : 16);
    const double real = (int)state >> 28;
    const float single = real;
    memcpy(array + index * abs(bytes),
           bytes > 0     ? (void*)&whole
           : bytes == -4 ? (void*)&single
                         : (void*)&real,
           abs(bytes));
  }
}

int main(int count, char** words) {
  const struct Loop* loop = loops;
  while (strcmp(loop->name, words[1]) != 0) {
    loop++;
  }
  fill(memory[1], loop->bytes, 1);
  fill(memory[2], loop->bytes, 2);
  const int rounds = atoi(words[2]);
  double least = 1e18;
  for (int turn = atoi(words[3]); turn > 0; turn--) {
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (int round = 0; round < rounds; round++) {
      loop->run(memory[0], memory[1], memory[2], kTrips, 93);
    }
    clock_gettime(CLOCK_MONOTONIC, &end);
    const double time = (end.tv_sec - start.tv_sec) * 1e9 + (end.tv_nsec - start.tv_nsec);
    least = time < least ? time : least;
  }
  unsigned checksum = 0;
  for (size_t index = 0; index < sizeof memory[0]; index++) {
    checksum = checksum * 31 + (unsigned char)memory[0][index];
  }
  printf("%u %.0f\n", checksum, least);
  return 0;
}
