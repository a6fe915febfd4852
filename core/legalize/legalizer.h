// Rewrites a function until it is legal IR, as legality.h defines it.
#pragma once

#include "core/description/machine_description.h"
#include "core/transform/pass_context.h"

namespace passlens {

// Takes a function that `lowerForSelection` has been through. It may add helpers to the module.
bool legalizeFunction(Function& function, const MachineDescription& machine, PassContext& context);

}  // namespace passlens
