// Control flow, scopes, arrays of varying length, and atomics.
#include <setjmp.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

static void announce(const int* value) {
  printf("cleanup %d\n", *value);
}
#define GUARD(name, value) int name __attribute__((cleanup(announce))) = value

static int leaveScopes(int how) {
  GUARD(outer, 1);
  for (int round = 0; round < 2; round++) {
    GUARD(inner, 10 + round);
    if (how == 0) {
      continue;
    } else if (how == 1) {
      break;
    } else if (how == 2) {
      goto out;
    }
    return inner;
  }
out:
  return ({
    const GUARD(last, 2);
    last + outer;
  });
}

static void duff(char* to, const char* from, int count) {
  int rounds = (count + 3) / 4;
  switch (count % 4) {
    char bypassed[2];
    case 0:
      do {
        *to++ = *from++;
        case 3:
          bypassed[0] = *from++;
          *to++ = bypassed[0];
        case 2:
          *to++ = *from++;
        case 1:
          *to++ = *from++;
      } while (--rounds > 0);
  }
}

static int classify(long long value) {
  switch (value) {
    case -1000 ... - 1:
      return 1;
    case 0:
    case 2:
    case 4 ... 6:
      return 2;
    default:
      value++;
      [[fallthrough]];
    case 1LL << 40:
      return 3 + (value == 8);
  }
}

static int interpret(const char* code) {
  static const void* const steps[] = {&&stop, &&add, &&twice};
  static const int offsets[] = {&&stop - &&stop, &&add - &&stop};
  int total = 0;
  goto*(&&stop + offsets[1]);
add:
  total += 1;
  goto* steps[*code++ - '0'];
twice:
  total *= 2;
  goto* steps[*code++ - '0'];
stop:
  return total;
}

static long trace(int rows, int columns, int matrix[rows][columns]) {
  typedef int row[columns];
  row* next = matrix + 1;
  columns = 0;
  return sizeof(row) * 1000 + (*next)[1] + (next + 1 - matrix);
}

static jmp_buf escape;
static void fall(int depth) {
  depth ? fall(depth - 1) : longjmp(escape, 7);
}

int main(void) {
  for (int how = 0; how < 4; how++) {
    printf("left with %d\n", leaveScopes(how));
  }
  char copy[12] = "";
  duff(copy, "unrolled!", 7);
  printf("%s %d %d %d %d %d\n", copy, classify(-5), classify(5), classify(7), classify(1LL << 40), interpret("21220"));

  // The stack must not grow with the trips.
  long total = 0;
  for (int size = 3; size < 3000; size++) {
    int matrix[size][size % 5 + 2], padding[20000 + size];
    memset(matrix, 0, sizeof matrix);
    padding[size] = matrix[1][1] = size;
    total += trace(size, size % 5 + 2, matrix) + padding[size];
    if (size % 2) {
      continue;
    }
    total += sizeof(char[size++]);
  }
  int steps = 0, *kept = 0;
again:
  if (kept) {
    steps += *kept;
  }
  int local[1] = {5};
  kept = local;
  if (steps < 10) {
    goto again;
  }
  goto inside;
  while (steps < 13) {
    if (0) {
    inside:
      steps++;
    }
    steps++;
  }
  printf("%ld %d %d\n", total, steps, ({
           __label__ skip;
           int found = 1;
           goto skip;
           found = 2;
         skip:
           found;
         }));
  volatile int jumps = 0;
  if (setjmp(escape) == 0) {
    jumps++;
    fall(3);
  }

  _Atomic int counter = 1;
  _Atomic double scaled = 1.5;
  int cells[3] = {1, 2, 3}, expected = 0;
  int* _Atomic cursor = cells;
  _Atomic struct pair {
    short low, high;
  } both = (struct pair){1, 2};
  struct wide {
    int parts[5];
  } wide = {{1, 2, 3}}, seen;
  counter += 4;
  counter *= 3;
  scaled /= 2;
  cursor++;
  printf("%d %d %g %d", jumps, counter--, scaled, *atomic_fetch_add(&cursor, 1));
  printf(" %d", atomic_compare_exchange_strong(&counter, &expected, 9));
  printf(" %d %d", expected, atomic_exchange(&both, ((struct pair){3, 4})).high);
  printf(" %d", __sync_val_compare_and_swap(cells, 1, 8));
  printf(" %d %d", __atomic_nand_fetch(cells, 12, __ATOMIC_ACQ_REL), *cursor);
  __atomic_load(&wide, &seen, __ATOMIC_ACQUIRE);
  printf(" %d\n", seen.parts[2]);
}
