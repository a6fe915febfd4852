// Joins registers that a copy connects, the hottest copies first, unless they hold different values somewhere at once.
#pragma once

#include "core/machine/allocate/live_intervals.h"

namespace passlens {

// Operands are renamed and the copies elided. Returns how many were.
uint32_t coalesceCopies(MachineFunction& code, LiveIntervals& intervals);

}  // namespace passlens
