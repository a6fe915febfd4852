// Copies a small block into the blocks that jump to it. What it defines then has several definitions, under one name.
#pragma once

#include "core/machine/ir/target.h"
#include "core/transform/remarks.h"

namespace passlens {

bool duplicateTails(MachineFunction& code, Remarks& remarks);

}  // namespace passlens
