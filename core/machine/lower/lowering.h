// Rewrites the constructs that no target selects into plainer IR, before types are legalized.
#pragma once

#include "core/machine/target.h"

namespace passlens {

// Refuses, by name and line, what the back end does not compile.
bool lowerForSelection(Function& function, const Target& target, PassContext& context);

// The steps of the above.
void refuseUnsupported(const Function& function, ValueId instruction, const Target& target);
// Each invoke gets a normal block and a landing pad that nothing else leads to and that have no phis.
void isolateInvokeEdges(Function& function, ValueId invoke);
void lowerSwitch(Function& function, ValueId instruction, TypeId word);

// Gives the phis' copies a block of their own on each critical edge, but for a loop's back edge, where a further jump
// would cost more than the copies do. Blocks that stay empty go again after allocation.
void splitEdgesForCopies(Function& function, PassContext& context);

}  // namespace passlens
