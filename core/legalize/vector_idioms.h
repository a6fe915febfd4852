// Finds what one instruction can do while vectors are still whole, since splitting them scatters its parts.
#pragma once

#include "core/description/machine_description.h"
#include "core/transform/pass_context.h"

namespace passlens::legalize {

bool hasVectors(const Function& function);
// It leaves calls of lane operations on vectors of any length, which the walk then splits.
bool recognizeVectorIdioms(Function& function, const MachineDescription& machine, PassContext& context);

}  // namespace passlens::legalize
