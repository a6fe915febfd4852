// Estimates how many cycles a trip round each innermost loop takes, in finished code.
#pragma once

#include <functional>

#include "core/machine/ir/target.h"
#include "schema_results.h"

namespace passlens {

using InstructionViewer = std::function<api::SnapshotInstruction(const MachineInstruction&)>;

// They lack their function's name.
std::vector<api::LoopEstimate> estimateLoops(MachineFunction& code, const InstructionViewer& view);

}  // namespace passlens
