// Dominance frontiers: the joins at which what a block defines meets what comes by other paths.
#pragma once

#include "core/analysis/dominators.h"
#include "core/support/small_vector.h"

namespace passlens {

class DominanceFrontiers {
 public:
  // Fails where the frontiers would not be linear in the graph's size, as in a very deep nest of loops.
  bool build(const FlowGraph& graph, const DominatorTree& dominators);
  std::span<const BlockId> of(BlockId block) const { return frontiers_[block]; }
  // The blocks' frontiers, and the frontiers of those, and so on, as far as `top` strictly dominates them. The result
  // lasts until the next call.
  std::span<const BlockId> iterated(std::span<const BlockId> blocks, const DominatorTree& dominators, BlockId top);

 private:
  IdVector<BlockId, SmallVector<BlockId, 2>> frontiers_;
  IdVector<BlockId, uint32_t> visits_;
  uint32_t visit_ = 0;
  std::vector<BlockId> result_;
};

}  // namespace passlens
