#pragma once

#include "core/machine/ir/machine_function.h"
#include "core/transform/pass_context.h"

namespace passlens {

// Selection makes a constant or a fixed address for each user. Where one was made a short way before, this uses that.
void shareConstants(MachineFunction& code, PassContext& context);

}  // namespace passlens
