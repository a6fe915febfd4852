// Questions about legal IR that a target asks both when it says what is legal and when it selects.
#pragma once

#include "core/description/machine_description.h"

namespace passlens {

using ShuffleMask = SmallVector<int32_t, 16>;

// A shift's amount is a constant with one integer in every lane.
bool hasUniformAmount(const Operation& shift);
// Its result has as many lanes as each operand.
bool keepsItsShape(const Operation& shuffle);
// Its result's lanes are twice as wide as its operand's.
bool doublesItsLanes(const Operation& widening);
// Its predicate is neither `true` nor `false`.
bool dependsOnItsOperands(const Operation& comparison);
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

}  // namespace passlens
