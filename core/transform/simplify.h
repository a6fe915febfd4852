// Finds a constant or an existing value that an instruction equals. It makes no instruction, so any pass may ask.
#pragma once

#include "core/analysis/value_facts.h"
#include "core/transform/pass_context.h"

namespace passlens {

// No id if there is none, and never the instruction itself.
ValueId simplifyInstruction(Function& function, PassContext& context, ValueId instruction);
// Whether two instructions do the same to the same operands, whatever their flags.
bool isSameOperation(const Function& function, ValueId left, ValueId right);

}  // namespace passlens
