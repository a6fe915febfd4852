// Where each virtual register is live, on a line along which every loop is one stretch.
//
// Instruction N has two positions: it reads at 2N and writes at 2N + 1.
//
// Exact intervals cost the product of the values that are live at once and the blocks that they are live across. Once
// that is out of proportion to the function, a value that lives far gets a rough one, which covers all that it might.
#pragma once

#include <optional>

#include "core/machine/ir/target.h"
#include "core/support/bit_set.h"

namespace passlens {

constexpr uint32_t readPosition(uint32_t instruction) {
  return instruction * 2;
}

constexpr uint32_t writePosition(uint32_t instruction) {
  return (instruction * 2) + 1;
}

// From `start` up to but not including `end`.
struct Segment {
  uint32_t start = 0;
  uint32_t end = 0;
  // Segments with the same number hold the same value wherever they overlap.
  uint32_t value = 0;
};

// All that one instruction does with a register.
struct Occurrence {
  uint32_t instruction = 0;
  bool reads = false;
  bool writes = false;
  bool early = false;
};

using Segments = SmallVector<Segment, 2>;

// Both lists are in order.
struct LiveInterval {
  Segments segments;
  SmallVector<Occurrence, 3> occurrences;

  uint32_t start() const { return segments.front().start; }
  uint32_t end() const { return segments.back().end; }

  // Instructions come in order.
  void noteOccurrence(uint32_t instruction, const Operand& operand) {
    if (occurrences.empty() || occurrences.back().instruction != instruction) {
      occurrences.push_back({instruction, operand.reads(), operand.writes(), operand.role == Role::Early});
      return;
    }
    occurrences.back().reads |= operand.reads();
    occurrences.back().writes |= operand.writes();
    occurrences.back().early |= operand.role == Role::Early;
  }
};

// The first segment that ends after the position.
const Segment* segmentFrom(std::span<const Segment> segments, uint32_t position);
bool overlap(std::span<const Segment> left, std::span<const Segment> right);
// Adds a segment that starts no earlier than the last, joining the two if they touch.
void appendSegment(Segments& segments, Segment segment);

class LiveIntervals {
 public:
  // The code's layout must be the loop forest's order.
  void build(MachineFunction& code, const FlowGraph& graph);

  LiveInterval& operator[](Register name) { return intervals_[name.index - kFirstVirtualRegister]; }
  // It may be dead within its interval, so nothing may copy it from piece to piece.
  bool isRough(Register name) const { return rough_.contains(name); }
  uint32_t roughCount() const { return roughCount_; }
  uint32_t instructionCount() const { return static_cast<uint32_t>(instructions_.size()); }
  MachineInstruction& instruction(uint32_t index) const { return *instructions_[index].instruction; }
  BlockId blockOf(uint32_t instruction) const { return instructions_[instruction].block; }
  BlockId blockAt(uint32_t position) const { return blockOf(position / 2); }
  float frequency(uint32_t instruction) const { return instructions_[instruction].frequency; }
  uint32_t startOf(BlockId block) const { return blocks_[block].start; }
  uint32_t endOf(BlockId block) const { return blocks_[block].end; }
  // The instructions that are calls, in order.
  std::span<const uint32_t> calls() const { return calls_; }
  // By position, the units that physical operands and calls take. A call also takes the stack pointer's, as its mark.
  std::span<const RegisterUnits> fixedUnits() const { return fixedUnits_; }

 private:
  struct Place {
    MachineInstruction* instruction;
    BlockId block;
    float frequency;
  };

  // The marks say which register's walk last found that register live into the block, live out of it, or defined in it.
  struct BlockFacts {
    uint32_t start = 0;
    uint32_t end = 0;
    Register liveIn;
    Register liveOut;
    Register defined;
    Register listed;
  };

  void scanBlock(MachineFunction& code, BlockId block);
  void numberValue(const MachineFunction& code, uint32_t index);
  void markFixed(const MachineFunction& code, BlockId block);
  bool findLiveBlocks(Register name, const FlowGraph& graph);
  std::span<const Segment> findCycles(const MachineFunction& code, const FlowGraph& graph);
  void buildRoughSegment(Register name, std::span<const Segment> cycles);
  void buildSegments(const MachineFunction& code, Register name, uint32_t incomingValue);

  std::vector<LiveInterval> intervals_;
  std::vector<Place> instructions_;
  IdVector<BlockId, BlockFacts> blocks_;
  std::vector<uint32_t> calls_;
  std::vector<RegisterUnits> fixedUnits_;
  // The value that each register has at this point of the scan, and the value that each copy writes.
  std::vector<uint32_t> currentValues_;
  std::vector<uint32_t> copiedValues_;
  std::vector<BlockId> liveBlocks_;
  std::vector<BlockId> pending_;
  // The edges that long walks may still follow.
  int64_t allowance_ = 0;
  BitSet rough_;
  uint32_t roughCount_ = 0;
  // The stretches that edges lead back across, apart and in order. They are found for the first rough interval.
  std::optional<Segments> cycles_;
};

}  // namespace passlens
