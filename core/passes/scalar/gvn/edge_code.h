// Code that must run on one edge alone. Splitting an edge would make the dominator tree stale, so the code for an edge
// out of a branch waits at the end of its source, and moves to a block of its own when the pass is done.
#pragma once

#include "core/transform/cloner.h"

namespace passlens {

class EdgeCode : Editor {
 public:
  using Editor::Editor;

  bool isSplit(BlockId from) const { return !is(terminator(from), Opcode::Jump); }
  // A new block on a back edge would cost a jump in every trip.
  bool canHold(Edge edge, const DominatorTree& dominators) const;
  // Whether all before the instruction in its block is sure to reach it, so that it may run on the way in.
  bool startsItsBlock(ValueId instruction) const;
  // A copy of the instruction on the edge.
  ValueId copyOnto(Edge edge, ValueId instruction);
  // Takes in what was made for a copy's operands, which stands between `after` and that copy.
  void adoptBefore(Edge edge, ValueId after, ValueId copy);
  void finish();

 private:
  struct Waiting {
    Edge edge;
    ValueId instruction;
  };

  std::vector<Waiting> waiting_;
};

}  // namespace passlens
