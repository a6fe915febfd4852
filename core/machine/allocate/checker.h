// Proves an allocation right, from the code alone and with no help from the allocator's intervals.
//
// It tracks which of selection's virtual registers each physical register and stack slot holds. Where paths meet, only
// what holds on all of them is kept. At the fixed point, each operand must hold the register that selection put there.
#pragma once

#include "core/machine/ir/target.h"

namespace passlens {

// Throws an internal error that names the first wrong operand. Elided instructions must still be in the code.
void checkAllocation(MachineFunction& code);

}  // namespace passlens
