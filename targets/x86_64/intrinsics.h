// The intrinsics that <immintrin.h> leaves in IR, up to AVX2.
#pragma once

#include "core/description/processor_intrinsics.h"

namespace passlens::x86 {

// How an intrinsic's instruction takes the arguments. Each has its signature in select_intrinsic.cpp.
enum class IntrinsicForm : uint8_t {
  Single,
  Pair,
  CommutingPair,
  // The instruction takes the second argument first.
  CrossedPair,
  SingleAndNumber,
  PairAndNumber,
  Comparison,
  // Only the lowest lane is computed, and the first argument gives the others.
  LowSingle,
  LowPair,
  LowPairAndNumber,
  LowComparison,
  // The end of the name says which flags make the answer.
  FloatFlags,
  TestFlags,
  LowToWord,
  SignsToWord,
  Narrowing,
  NarrowingAndNumber,
  ShiftByVector,
  ShiftByWord,
  Blend,
  Fused,
  Load,
  MaskedLoad,
  MaskedStore,
  Gather,
  // On general registers. The last takes the second in the place where memory may stand.
  Words,
  WordsMaskLast,
  Checksum,
  Carry,
  Bare,
  OnAddress,
  ClearsVectors,
  Counter,
};

// In a row's `form`: its vectors have 256 bits.
constexpr uint8_t kWideIntrinsic = 128;

extern const IntrinsicTable kIntrinsics;

}  // namespace passlens::x86
