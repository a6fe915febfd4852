// What the tables of AArch64's and ARMv7's intrinsics share.
#pragma once

#include "core/description/processor_intrinsics.h"
#include "targets/arm/target.h"

namespace passlens::arm {

// A row's form is one of these, plus kUnsignedLanes.
enum IntrinsicForm : uint8_t {
  // Each operand has the result's shape.
  kAlike,
  // So it has here, where neighbours are combined, which ARMv7 does in 64 bits only,
  kPairwise,
  // where the last is a count, which may be constant,
  kShifting,
  // where a number follows them,
  kWithNumber,
  // and where a scalar result is in a general register.
  kToInteger,
  // Operands of 64 bits give a result of 128.
  kWidening,
  // The other way round, and that with a count.
  kNarrowing,
  kNarrowingShift,
  // The operand has twice as many lanes, or four times, in as many bits.
  kNeighbours,
  kDot,
  kLastPlainForm = kDot,
  // From all the lanes to a scalar.
  kAcross,
  kInterleaved,
  kConsecutive,
  kTable,
  kOnWords,
};
constexpr uint8_t kFormMask = kUnsignedLanes - 1;

// A row for signed lanes and one for unsigned, where the names start or end with the sign.
#define PASSLENS_SIGNED_AND_UNSIGNED(signedName, unsignedName, lanes, instruction, form, onSigned, onUnsigned) \
  {signedName, lanes, instruction, form, onSigned}, {                                                          \
    unsignedName, lanes, instruction, (form) | kUnsignedLanes, onUnsigned                                      \
  }

// The loads and stores of so many vectors. `first` is the first argument that is stored.
#define PASSLENS_GROUP_ACCESSES(prefix, first, count)                           \
  {prefix "ld" count, kAnyLanes, kLoadGroup, kInterleaved, "m[" count "*i+k]"}, \
      {prefix "ld1x" count, kAnyLanes, kLoadGroup, kConsecutive, "m[n*k+i]"},   \
      {prefix "st" count, kAnyLanes, kStoreGroup, kInterleaved,                 \
       "sum(" count ", store(" count "*i+j, " first "[n*j+i]))"},               \
      {prefix "st1x" count, kAnyLanes, kStoreGroup, kConsecutive, "sum(" count ", store(n*j+i, " first "[n*j+i]))"}
// The start of a choice: two numbers have a NaN as their product.
#define PASSLENS_IF_ZERO_TIMES_INFINITY(left, right) \
  "order(" left ", " right ") < 3 && order(fmul(" left ", " right "), 0) == 3 ? "

// `reciprocal(x)` and `reciprocalroot(x)`, the estimates that the architecture defines.
extern const std::array<FormulaFunction, 2> kEstimates;

}  // namespace passlens::arm
