// Which bits of an integer are the same on every run, from a few levels of the instructions that compute it.
#pragma once

#include "core/analysis/function_view.h"

namespace passlens {

struct KnownBits {
  uint64_t zeros = 0;
  uint64_t ones = 0;
  // 0 where the value is no integer of at most 64 bits; nothing is known then.
  uint32_t width = 0;

  uint64_t maximum() const { return ~zeros & lowMask(width); }
  bool isExact() const { return width != 0 && maximum() == ones; }
  bool isNonNegative() const { return width != 0 && ((zeros >> (width - 1)) & 1) != 0; }
};

KnownBits knownBits(Function& function, ValueId value);
// How many of the top bits equal the sign bit, which is one of them.
uint32_t signBitCount(Function& function, ValueId value);

}  // namespace passlens
