// The dominator tree of a flow graph, by the semi-NCA method.
#pragma once

#include "core/analysis/flow_graph.h"

namespace passlens {

// Only reachable blocks are in the tree, and only they may be asked about, except where it says otherwise.
class DominatorTree {
 public:
  void build(const FlowGraph& graph);

  // Takes any block.
  bool contains(BlockId block) const { return nodes_.contains(block) && nodes_[block].size != 0; }
  // The immediate dominator; no id for the entry.
  BlockId parent(BlockId block) const { return nodes_[block].parent; }
  uint32_t depth(BlockId block) const { return nodes_[block].depth; }
  // A block dominates itself. An unreachable block is dominated by every block, and dominates no reachable one.
  bool dominates(BlockId above, BlockId below) const {
    return !contains(below) ||
           (contains(above) && nodes_[below].position - nodes_[above].position < nodes_[above].size);
  }

  // Parents before children, and children in reverse postorder: so also each block after its forward predecessors.
  std::span<const BlockId> preorder() const { return preorder_; }
  uint32_t preorderIndex(BlockId block) const { return nodes_[block].position; }
  // The block and all that it dominates, in preorder.
  std::span<const BlockId> subtree(BlockId block) const {
    return preorder().subspan(nodes_[block].position, nodes_[block].size);
  }

 private:
  struct Node {
    BlockId parent;
    uint32_t depth = 0;
    uint32_t position = 0;
    uint32_t size = 0;
  };

  // Indexed by, and holding, the search's preorder numbers.
  struct Scratch {
    uint32_t ancestor;
    uint32_t semidominator;
    // The least semidominator on the path up to `ancestor`.
    uint32_t least;
    uint32_t dominator;
  };

  uint32_t leastSemidominator(uint32_t node, uint32_t linkedAbove);
  void number(const FlowGraph& graph);

  IdVector<BlockId, Node> nodes_;
  std::vector<BlockId> preorder_;
  std::vector<Scratch> scratch_;
  std::vector<uint32_t> stack_;
};

}  // namespace passlens
