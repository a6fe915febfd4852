// Reads a constant in place of the slot that only ever holds a copy of it.
#pragma once

#include "core/transform/pass_context.h"

namespace passlens {

// Takes a memcpy or a memmove, and erases it if it says yes.
bool replaceConstantSlot(Function& function, PassContext& context, ValueId copy);

}  // namespace passlens
