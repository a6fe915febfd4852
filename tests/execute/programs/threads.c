// Threads that contend for atomics of each width, and for a lock made of one. A lost update changes a total.
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>

enum { kThreads = 4, kRounds = 20001 };

// The narrow ones share a word, so that an update of one must leave its neighbours alone.
static struct {
  _Atomic uint8_t low;
  _Atomic uint8_t high;
  _Atomic uint16_t half;
  _Atomic uint32_t word;
  _Atomic uint64_t wide;
  _Atomic uint64_t swapped;
} totals;
static atomic_flag lock = ATOMIC_FLAG_INIT;
static uint64_t guarded;
static _Thread_local uint32_t own;

static void* work(void* unused) {
  (void)unused;
  for (int round = 0; round < kRounds; round++) {
    atomic_fetch_add(&totals.low, 3);
    atomic_fetch_sub_explicit(&totals.high, 5, memory_order_relaxed);
    atomic_fetch_add(&totals.half, 7);
    atomic_fetch_xor(&totals.word, (uint32_t)round * 40503U);
    atomic_fetch_add(&totals.wide, 0xffffffffU);
    uint64_t seen = atomic_load(&totals.swapped);
    while (!atomic_compare_exchange_weak(&totals.swapped, &seen, seen * 3 + 1)) {
    }
    while (atomic_flag_test_and_set_explicit(&lock, memory_order_acquire)) {
      sched_yield();
    }
    guarded += ++own;
    atomic_flag_clear_explicit(&lock, memory_order_release);
  }
  return NULL;
}

int main(void) {
  pthread_t threads[kThreads];
  for (int index = 0; index < kThreads; index++) {
    pthread_create(&threads[index], NULL, work, NULL);
  }
  for (int index = 0; index < kThreads; index++) {
    pthread_join(threads[index], NULL);
  }
  printf("%d %d %d %u %llu %llu %llu\n", totals.low, totals.high, totals.half, totals.word,
         (unsigned long long)totals.wide, (unsigned long long)totals.swapped, (unsigned long long)guarded);
  return 0;
}
