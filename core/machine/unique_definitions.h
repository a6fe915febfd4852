// `unique-def`: in code that is no longer SSA, gives each use a single definition wherever that is possible.
//
// 1. Where all of a block's successors begin by setting a register to one constant, the block sets it instead.
// 2. Definitions that reach a common use form a web, and each web of a register gets a register of its own.
// 3. Registers that are left with one definition are marked, for the passes that follow.
//
// Every path to a use must pass through a definition. One under a guard has the role Update: it may leave the old value
// in place, so it is a use as well.
#pragma once

#include "core/machine/ir/target.h"
#include "core/transform/remarks.h"

namespace passlens {

bool makeDefinitionsUnique(MachineFunction& code, Remarks& remarks);

// The last of the three steps.
void markSingleDefinitions(MachineFunction& code);
// Throws unless each marked register has one definition, which dominates its uses.
void checkDefinitions(MachineFunction& code);

}  // namespace passlens
