// IR for a platform with another byte order, or narrower pointers, means the same on ours for as long as it reaches
// memory only through its own types. These find where it does not: punning, and sizes or offsets as plain numbers.
// They must see the IR as it was read, since the optimizer would fold the evidence by the target's layout.
#pragma once

#include "core/ir/module.h"

namespace passlens {

// Each sets `foreignLine` on the functions that would compute something else.
void findByteOrderDependence(Module& module);
void findPointerSizeDependence(Module& module, uint32_t pointerBits);

}  // namespace passlens
