// What the benchmark programs share. Each makes its own input, repeats its work as often as its argument says, and
// prints checksums that do not depend on the compiler.
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline int repeatCount(int argc, char** argv) {
  return argc > 1 ? atoi(argv[1]) : 1;
}

static inline uint32_t nextRandom(uint32_t* state) {
  *state = *state * 1664525U + 1013904223U;
  return *state >> 8;
}

// Takes a word at a time, so that little of a program's time is spent here.
static inline uint32_t checksum(uint32_t sum, const void* data, size_t size) {
  const unsigned char* bytes = (const unsigned char*)data;
  for (; size >= 4; size -= 4, bytes += 4) {
    uint32_t word;
    memcpy(&word, bytes, 4);
    sum = (((sum << 5) | (sum >> 27)) ^ word) * 16777619U;
  }
  for (; size > 0; --size) {
    sum = (sum ^ *bytes++) * 16777619U;
  }
  return sum;
}
