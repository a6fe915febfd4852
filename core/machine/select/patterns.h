// Questions about legal IR that a target asks both when it says what is legal and when it selects.
#pragma once

#include "core/legalize/legality.h"

namespace passlens {

using ShuffleMask = SmallVector<int32_t, 16>;

constexpr bool isFloatArithmetic(Opcode opcode) {
  return opcode >= Opcode::FAdd && opcode <= Opcode::FNeg;
}

// A float or a 128-bit vector that the table has registers for.
bool isLegalFloatOrVector(const LegalityTable& table, const TypeStore& types, TypeId type);
// The operand is a constant with one integer in every lane.
bool hasUniformConstant(const Operation& operation, uint32_t operand);
// Lane by lane; -1 for poison.
ShuffleMask shuffleMask(const Function& function, ValueId shuffle);

// Whether each lane that is not poison is the one that `expected` gives for its position.
template <typename Expected>
bool matchesMask(const ShuffleMask& mask, Expected expected) {
  for (uint32_t lane = 0; lane < mask.size(); ++lane) {
    if (mask[lane] >= 0 && static_cast<uint32_t>(mask[lane]) != expected(lane)) {
      return false;
    }
  }
  return true;
}

// 0 or 1 if the mask interleaves the low or the high halves of its operands.
std::optional<uint32_t> interleavedHalf(const ShuffleMask& mask);

}  // namespace passlens
