// The targets that this build has.
#pragma once

#include "core/machine/back_end.h"

namespace passlens {

// The first is the default.
std::span<const TargetInfo> targetList();

}  // namespace passlens
