// Replaces a run of stores that fill neighbouring bytes with one value by a memset.
#pragma once

#include "core/transform/pass_context.h"

namespace passlens {

bool mergeFillRuns(Function& function, PassContext& context);

}  // namespace passlens
