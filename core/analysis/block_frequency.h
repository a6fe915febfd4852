// Estimates how often each block and edge runs for one run of the function.
//
// A block's frequency is shared among its edges by weight. A loop is taken to repeat a fixed number of times, and what
// leaves it is scaled to equal what entered it, so that errors do not build up from one loop to the next.
#pragma once

#include "core/analysis/loops.h"

namespace passlens {

// Relative weights of a terminator's edges, from `!prof` or else from what the edges lead to: unwinding and paths that
// end in `unreachable` or call a `cold` function are rare. Indexed as the graph's edges.
std::vector<float> estimateEdgeWeights(const Function& function, const FlowGraph& graph);

class BlockFrequency {
 public:
  static constexpr float kAssumedTrips = 8;

  void build(const FlowGraph& graph, const LoopForest& loops, std::span<const float> edgeWeights);

  // 1 for the entry; above 0 for every reachable block, and 0 for any other.
  float ofBlock(BlockId block) const { return blocks_.lookup(block); }
  float ofEdge(uint32_t edge) const { return edges_[edge]; }

 private:
  IdVector<BlockId, float> blocks_;
  std::vector<float> edges_;
};

}  // namespace passlens
