#pragma once

#include "core/machine/ir/machine_function.h"
#include "core/transform/remarks.h"

namespace passlens {

// Lets allocated code take its early exits before the prologue. Returns whether it did.
bool shrinkWrap(MachineFunction& code, Remarks& remarks);

}  // namespace passlens
