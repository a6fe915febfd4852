// The targets that this build has.
#pragma once

#include "core/machine/ir/target_info.h"

namespace passlens {

const TargetSet& allTargets();

}  // namespace passlens
