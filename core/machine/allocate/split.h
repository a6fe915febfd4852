// Decides where to cut a piece that found no register. Each strategy gives stretches of positions to be made pieces
// of their own; what lies between them is the remainder.
#pragma once

#include "core/machine/allocate/allocation.h"

namespace passlens {

struct Cut {
  // Both are even, since copies stand between instructions.
  uint32_t start;
  uint32_t end;
};

struct SplitPlan {
  // In order, and apart.
  std::vector<Cut> cuts;
  Stage cutStage = Stage::Spill;
  Stage remainderStage = Stage::Spill;
  // The remainder goes to the stack without asking for a register.
  bool spillsRemainder = false;
};

// Tells whether a piece could have a register, were it only these segments.
class RegisterSupply {
 public:
  virtual bool hasFreeRegister(const Piece& piece, std::span<const Segment> segments) const = 0;

 protected:
  ~RegisterSupply() = default;
};

class SplitPlanner {
 public:
  SplitPlanner(const MachineFunction& code, const LiveIntervals& intervals, PassContext& context,
               const RegisterSupply& supply);

  // Each gives a plan without cuts if it has nothing to offer.
  SplitPlan aroundLoops(const Piece& piece);
  SplitPlan aroundCalls(const Piece& piece, bool isRepeatable) const;
  SplitPlan byBlocks(const Piece& piece) const;
  SplitPlan insideBlock(const Piece& piece) const;

 private:
  struct LoopFacts {
    Cut stretch;
    float entryFrequency = 0;
    uint32_t seenBy = 0;
  };

  std::vector<LoopId> candidateLoops(const Piece& piece);
  // It lies in the loop, or outside it only in its predecessors and exits, with at most one use in each.
  bool hugsLoop(const Piece& piece, LoopId loop) const;
  bool isNeighbour(BlockId block, LoopId loop) const;
  float costOf(std::span<const Occurrence> occurrences) const;

  const MachineFunction& code_;
  const LiveIntervals& intervals_;
  const FlowGraph& graph_;
  const LoopForest& loops_;
  Remarks& remarks_;
  const RegisterSupply& supply_;
  IdVector<LoopId, LoopFacts> loopFacts_;
  std::vector<LoopId> loopsInOrder_;
  uint32_t searchCount_ = 0;
};

std::span<const Occurrence> occurrencesWithin(const LiveInterval& interval, Cut cut);
Segments segmentsWithin(const LiveInterval& interval, Cut cut);

}  // namespace passlens
