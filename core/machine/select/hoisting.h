#pragma once

#include "core/machine/ir/machine_function.h"
#include "core/transform/pass_context.h"

namespace passlens {

// The legalizer and selection add work that `licm` never saw, such as the extension of a narrow argument. This moves
// what is invariant of it out of the innermost loops.
void hoistInvariantCode(MachineFunction& code, PassContext& context);

}  // namespace passlens
