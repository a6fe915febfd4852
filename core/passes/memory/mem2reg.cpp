// Turns the stack slots that are only loaded and stored into SSA values.
#include "core/passes/passes.h"
#include "core/transform/promotion.h"

namespace passlens {

bool promoteMemory(Function& function, PassContext& context) {
  return promoteSlots(function, context, true);
}

}  // namespace passlens
