// What a back end must get right besides arithmetic: frames, thread-locals, atomics, tables of jumps and tail calls.
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define OPAQUE __attribute__((noinline))

static _Thread_local int perThread = 5;
_Thread_local long long perThreadZeros[3];
extern int absent __attribute__((weak));
int rax = 3;
static int constructed;
static jmp_buf escape;

__attribute__((constructor)) static void construct(void) {
  constructed = 42;
}

OPAQUE static int sumBytes(const volatile char* bytes, int count) {
  int sum = 0;
  for (int index = 0; index < count; ++index) {
    sum += bytes[index] & 127;
  }
  return sum;
}

OPAQUE static int useFrames(int count) {
  _Alignas(256) char aligned[100];
  char huge[70000];
  int total = (int)((uintptr_t)aligned % 256);
  memset(aligned, 1, sizeof aligned);
  memset(huge, 2, sizeof huge);
  for (int round = 1; round < count; ++round) {
    char dynamic[round * 10];
    memset(dynamic, round, sizeof dynamic);
    total += printf("%d %d %d %d %d %d %d %d %d\n", 1, 2, 3, 4, 5, 6, 7, 8, round) + sumBytes(dynamic, round * 10);
  }
  return total + sumBytes(aligned, 100) + sumBytes(huge, 70000);
}

OPAQUE static int classify(int value) {
  switch (value) {
    case 0:
      return rax;
    case 1:
    case 2:
      return value * 7;
    case 3:
      return constructed;
    case 5:
      return perThread;
    case 6:
      return value + rax;
    case 1000:
    case 1003:
    case 1009:
      return value - 1;
    case -70000:
      return -1;
    default:
      return 9;
  }
}

OPAQUE static int interpret(const unsigned char* code) {
  static void* const steps[] = {&&add, &&twice, &&stop};
  int value = 1;
  goto* steps[*code++];
add:
  value += classify(value);
  goto* steps[*code++];
twice:
  value *= 2;
  goto* steps[*code++];
stop:
  return value;
}

OPAQUE static long long countDown(long long left, long long sum);
OPAQUE static long long countDownToo(long long left, long long sum) {
  __attribute__((musttail)) return countDown(left - 1, sum + left);
}
OPAQUE static long long countDown(long long left, long long sum) {
  if (left == 0) {
    return sum;
  }
  __attribute__((musttail)) return countDownToo(left, sum);
}

OPAQUE static double average(int count, ...) {
  va_list list;
  va_list again;
  va_start(list, count);
  va_copy(again, list);
  double sum = va_arg(again, double);
  for (int index = 0; index < count; ++index) {
    sum += va_arg(list, double);
  }
  va_end(again);
  va_end(list);
  return sum / count;
}

#define TRY_ATOMICS(Type)                                                                   \
  do {                                                                                      \
    static _Atomic Type cell = 100;                                                         \
    Type expected = 7;                                                                      \
    printf("%lld ", (long long)atomic_fetch_sub(&cell, 120));                               \
    printf("%lld ", (long long)atomic_fetch_xor(&cell, 5));                                 \
    printf("%d ", atomic_compare_exchange_strong(&cell, &expected, 1));                     \
    printf("%d ", atomic_compare_exchange_strong(&cell, &expected, -2));                    \
    printf("%lld ", (long long)atomic_exchange(&cell, 9));                                  \
    atomic_store(&cell, atomic_load(&cell) + 1);                                            \
    printf("%lld\n", (long long)atomic_fetch_or_explicit(&cell, 64, memory_order_relaxed)); \
  } while (0)

OPAQUE static void leave(int code) {
  longjmp(escape, code);
}

int main(void) {
  static const int cases[] = {0, 1, 2, 3, 4, 5, 6, 7, 1000, 1001, 1003, 1009, -70000, -1};
  perThreadZeros[2] += ++perThread;
  for (unsigned index = 0; index < sizeof cases / sizeof *cases; ++index) {
    printf("%d ", classify(cases[index]));
  }
  printf("%lld %d %d\n", perThreadZeros[2], &absent == NULL, useFrames(rax));
  printf("%d %lld\n", interpret((const unsigned char*)"\0\1\0\0\1\2"), countDown(3000000, 0));
  printf("%g\n", average(10, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 10.5));
  TRY_ATOMICS(signed char);
  TRY_ATOMICS(short);
  TRY_ATOMICS(int);
  TRY_ATOMICS(long long);
  volatile long double third = 1.0L / rax;
  printf("%.15Lf %lld %d\n", third * third - 2, (long long)(third * 1e12L), third < 0.5);
  const int code = setjmp(escape);
  if (code < 3) {
    leave(code + 1);
  }
  printf("%d\n", code);
  return 0;
}
