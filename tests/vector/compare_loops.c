// Runs two builds of each loop on the same memory, for every trip count, and prints those that differ. The arrays lie
// apart and end at pages that cannot be touched, or start at them, or overlap.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef void Loop(void* a, void* b, void* c, int n, unsigned char k, long long* out);

struct Array {
  int bytes;
  int isFloat;
  int stride;
  int reach;
};

struct Case {
  const char* name;
  Loop* ours;
  Loop* reference;
  int mayOverlap;
  struct Array arrays[3];
};

extern const struct Case cases[];
extern const int caseCount;

enum { kRoom = 16384, kMostTrips = 70, kMargin = 1024 };
enum Placing { kAtEnd, kAtStart, kOverlapping };

static char* rooms[3];
static char doing[100];
static unsigned state = 1;

static unsigned nextRandom(void) {
  state = state * 1664525U + 1013904223U;
  return state >> 8;
}

static void reportFault(int signal) {
  printf("%s: signal %d\n", doing, signal);
  fflush(stdout);
  _exit(1);
}

// Small numbers come often, so that comparisons go both ways.
static void fill(char* start, int size, struct Array array) {
  for (char* place = start; place < start + size; place += array.bytes) {
    const unsigned random = nextRandom();
    const long long small = (long long)(random >> 4 & 7) - 3;
    const long long whole = random & 3 ? (long long)(0x9e3779b97f4a7c15ULL * random) >> (random & 4) * 8 : small;
    const double real = random & 3 ? (int)(random >> 4 & 1023) / 4.0 - 128 : small;
    const float single = real;
    memcpy(place, !array.isFloat ? (void*)&whole : array.bytes == 4 ? (void*)&single : (void*)&real, array.bytes);
  }
}

// Any NaN will do for another.
static int isSame(const char* left, const char* right, int size, struct Array array) {
  for (int at = memcmp(left, right, size) != 0 ? 0 : size; at < size; at += array.bytes) {
    const int areNans =
        array.isFloat &&
        (array.bytes == 4 ? __builtin_isnan(*(float*)(left + at)) && __builtin_isnan(*(float*)(right + at))
                          : __builtin_isnan(*(double*)(left + at)) && __builtin_isnan(*(double*)(right + at)));
    if (!areNans && memcmp(left + at, right + at, array.bytes) != 0) {
      return 0;
    }
  }
  return 1;
}

static int agrees(const struct Case* test, int trips, enum Placing placing) {
  static _Alignas(16) char before[3][kRoom], expected[3][kRoom];
  char* starts[3];
  char* windows[3];
  int sizes[3];
  int longest = 0;
  for (int index = 0; index < 3; index++) {
    const struct Array array = test->arrays[index];
    sizes[index] = (abs(array.stride) * (trips > 0 ? trips - 1 : 0) + array.reach + 1) * array.bytes;
    longest = sizes[index] > longest ? sizes[index] : longest;
  }
  const int window = (longest + (placing == kOverlapping ? 2 * kMargin : 64) + 7) & -8;
  for (int index = 0; index < 3; index++) {
    const struct Array array = test->arrays[index];
    const struct Array first = test->arrays[0];
    windows[index] = rooms[index] + (placing == kAtEnd ? kRoom - window : 0);
    starts[index] = placing == kAtEnd ? rooms[index] + kRoom - sizes[index] : rooms[index];
    const int isAlike = array.isFloat == first.isFloat && (!array.isFloat || array.bytes == first.bytes);
    if (placing == kOverlapping && isAlike && (index == 0 || nextRandom() % 4 != 0)) {
      const int reach = nextRandom() % 3 != 0 ? 5 : 100;
      starts[index] =
          rooms[0] + kMargin + (index == 0 ? 0 : (int)(nextRandom() % (2 * reach + 1)) - reach) * array.bytes;
    }
    fill(windows[index], window, array);
    memcpy(before[index], windows[index], window);
  }
  const unsigned char scalar = nextRandom();
  long long results[2][8] = {{0}};
  snprintf(doing, sizeof doing, "%s with %d trips, placing %d", test->name, trips, placing);
  test->reference(starts[0], starts[1], starts[2], trips, scalar, results[0]);
  for (int index = 0; index < 3; index++) {
    memcpy(expected[index], windows[index], window);
    memcpy(windows[index], before[index], window);
  }
  test->ours(starts[0], starts[1], starts[2], trips, scalar, results[1]);
  int isRight = memcmp(results[0], results[1], sizeof results[0]) == 0;
  for (int index = 0; index < 3; index++) {
    isRight = isRight && isSame(expected[index], windows[index], window, test->arrays[index]);
  }
  return isRight;
}

int main(void) {
  // Those beyond reach the widest loops, and what follows them.
  static const int kLongRuns[] = {128, 129, 191, 300};
  signal(SIGSEGV, reportFault);
  signal(SIGFPE, reportFault);
  signal(SIGILL, reportFault);
  signal(SIGBUS, reportFault);
  for (int index = 0; index < 3; index++) {
    rooms[index] = (char*)mmap(NULL, 3 * kRoom, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + kRoom;
    mprotect(rooms[index], kRoom, PROT_READ | PROT_WRITE);
  }
  int failures = 0;
  for (const struct Case* test = cases; test < cases + caseCount; test++) {
    int isRight = 1;
    for (int run = 0; isRight && run <= kMostTrips + 4; run++) {
      const int trips = run <= kMostTrips ? run : kLongRuns[run - kMostTrips - 1];
      isRight = agrees(test, trips, kAtEnd) && agrees(test, trips, kAtStart) &&
                (!test->mayOverlap || (agrees(test, trips, kOverlapping) && agrees(test, trips, kOverlapping)));
    }
    if (!isRight) {
      printf("%s: differs\n", doing);
      failures++;
    }
  }
  return failures != 0;
}
