// A function at one moment, as the hosts draw it: the compiler's own blocks and edges, with their text.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/ir/function.h"
#include "core/machine/back_end.h"
#include "core/pipeline/json_writer.h"

namespace passlens {

struct Snapshot {
  using Instruction = MachineInstructionView;
  struct Edge {
    // A position in `blocks`.
    uint32_t to = 0;
    std::string label;
  };
  struct Block {
    uint32_t serial = 0;
    std::string name;
    std::vector<Instruction> instructions;
    std::vector<Edge> edges;
    // In IR, for each instruction, the serials of the instructions and arguments that it uses.
    std::vector<std::vector<uint32_t>> operands;
  };

  std::string function;
  bool isMachine = false;
  std::vector<Block> blocks;
  // In IR, each with its type and name as its text.
  std::vector<Instruction> arguments;
  std::vector<IntervalView> intervals;
};

// These two fill in all but the function's name.
Snapshot snapshotOf(const Function& function);
Snapshot snapshotOf(const BackEnd& backEnd);

void writeSnapshot(JsonWriter& json, const Snapshot& snapshot);
// The blocks one after another, as in a listing.
std::string snapshotAsText(const Snapshot& snapshot);
std::string snapshotsAsJson(std::span<const Snapshot> snapshots);
std::string snapshotsAsDot(std::span<const Snapshot> snapshots);

}  // namespace passlens
