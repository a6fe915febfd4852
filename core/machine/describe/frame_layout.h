// A finished function's stack frame, and the places of its arguments and results, for people to read.
#pragma once

#include "core/machine/select/selector.h"
#include "schema_results.h"

namespace passlens {

// The selector is the one that made the code.
api::FrameLayout describeFrame(const MachineFunction& code, const Selector& selector,
                               std::span<const SlotGuest> guests);

}  // namespace passlens
