// Shapes optimized IR for a CPU's selector, in ways that the optimizer would undo.
#pragma once

#include "core/machine/ir/target.h"
#include "core/transform/pass_context.h"

namespace passlens {

bool prepareForSelection(Function& function, const Target& target, PassContext& context);

}  // namespace passlens
