// Orders allocated blocks so that the hottest edges fall through.
#pragma once

#include "core/machine/ir/target.h"

namespace passlens {

// Sends each edge past any block that only jumps, and drops the blocks that nothing then reaches.
bool threadJumps(MachineFunction& code);
// Joins blocks into chains along their edges, hottest first, and puts rare chains last. A jump that is left becomes a
// copy of its target, if that is short.
bool placeBlocks(MachineFunction& code);

}  // namespace passlens
