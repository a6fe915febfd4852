// Loop information that lasts through edits. Those who edit name the blocks that they touch, and a repair finds the
// loops anew in just the outermost loops that hold those blocks, for any number of edits at a time.
#pragma once

#include "core/analysis/loops.h"
#include "core/ir/function.h"

namespace passlens {

class LoopNest {
 public:
  struct Node {
    BlockId header;
    LoopId parent;
    uint32_t depth = 0;
    bool irreducible = false;
    SmallVector<LoopId> children;
    // Without those of its inner loops; the header is first.
    SmallVector<BlockId, 8> ownBlocks;
  };

  // Every block of the function is reachable.
  LoopNest(const Function& function, const LoopForest& forest);

  const Node& operator[](LoopId loop) const { return loops_[loop]; }
  LoopId loopOf(BlockId block) const { return loopOf_.lookup(block); }
  bool contains(LoopId loop, BlockId block) const;
  // With those of its inner loops; the header is first.
  std::vector<BlockId> blocks(LoopId loop) const;

  // New blocks need no notice.
  void touch(std::span<const BlockId> blocks) { touched_.insert(touched_.end(), blocks.begin(), blocks.end()); }
  // The ids of the loops that it looks at become stale.
  void repair();
  // Throws unless a full recomputation gave the same loops.
  void verify(const LoopForest& recomputed) const;

 private:
  template <typename RealBlock>
  void adopt(const LoopForest& forest, RealBlock realBlock);

  const Function& function_;
  IdVector<LoopId, Node> loops_;
  IdVector<BlockId, LoopId> loopOf_;
  std::vector<BlockId> touched_;
};

}  // namespace passlens
