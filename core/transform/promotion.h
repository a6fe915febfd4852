// Turns stack slots into SSA values.
#pragma once

#include "core/transform/pass_context.h"

namespace passlens {

// Promotes every slot of the entry block that is only loaded and stored whole, as one type. With `explains`, says why
// each other slot stays.
bool promoteSlots(Function& function, PassContext& context, bool explains);

}  // namespace passlens
