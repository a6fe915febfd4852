// What the allocator decides: each virtual register's interval, cut into pieces that each have one location.
//
// Cutting an interval does not touch the code. Once every piece has its place, the rewriter puts a copy wherever a
// value passes from one piece to another, inside a block or along an edge. So a split never needs a new merge, and a
// critical edge is split only if a copy really lands on it.
#pragma once

#include "core/machine/allocate/live_intervals.h"
#include "schema_results.h"

namespace passlens {

using PieceId = Id<struct PieceTag>;

// What is still to be tried for a piece that finds no register. Splitting only moves forward through this list, or
// makes a piece strictly smaller, so it ends.
enum class Stage : uint8_t { New, SplitLoops, SplitCalls, SplitBlocks, SplitLocally, Spill };

enum class PieceState : uint8_t { Waiting, InRegister, OnStack, Replaced };

struct Piece : LiveInterval {
  Register name;
  Register assigned;
  PieceState state = PieceState::Waiting;
  Stage stage = Stage::New;
  // It brings a value that is on the stack into a register for one instruction.
  bool isTemporary = false;
  // How many loop splits it has been through.
  uint8_t loopSplits = 0;
  // The frequency of its occurrences, and that for each position that it covers.
  float cost = 0;
  float weight = 0;
  RegisterUnits fixedUnits = 0;
  // The next piece of the same register.
  PieceId sibling;
};

struct RegisterFacts {
  PieceId firstPiece;
  // The physical register that a piece last got, which its siblings prefer.
  Register recent;
  // Its one definition, if that can be repeated in place of a reload.
  std::optional<uint32_t> recipe;
  // It is live over an edge on which no copy can stand, so it has one location throughout.
  bool pinned = false;
  // It was split or spilled.
  bool moves = false;
};

struct Allocation {
  IdVector<PieceId, Piece> pieces;
  IdVector<Register, RegisterFacts> registers;
  // The serial number of each instruction that positions count.
  std::vector<uint32_t> serials;
  uint32_t loopSplitCount = 0;
};

struct AllocationOptions {
  // 0 for all registers.
  uint32_t budget = 0;
  bool splitsLoops = false;
  // Around calls, and by and inside blocks.
  bool splitsElsewhere = false;
};

// Takes the intervals' contents.
void assignRegisters(MachineFunction& code, LiveIntervals& intervals, PassContext& context,
                     const AllocationOptions& options, Allocation& allocation);
std::vector<api::Interval> viewAllocation(const MachineFunction& code, const Allocation& allocation);

// What register allocation has made of an instruction.
struct AllocatorWork {
  // How many stack slots it writes, and how many it only reads.
  uint32_t spills = 0;
  uint32_t reloads = 0;
  bool isCopy = false;
};

AllocatorWork allocatorWorkOf(const MachineFunction& code, const MachineInstruction& instruction);
// Replaces virtual registers by their locations, and adds the copies, spills and reloads.
void rewriteWithLocations(MachineFunction& code, const LiveIntervals& intervals, const FlowGraph& graph,
                          Allocation& allocation);

}  // namespace passlens
