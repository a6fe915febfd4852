// A snapshot of a control-flow graph, which the IR and the machine IR both make, so that they share their analyses.
#pragma once

#include <span>
#include <vector>

#include "core/ir/ids.h"

namespace passlens {

class Function;

// Edges are numbered: a block's outgoing edges are `firstEdge(block)` and those after it, in the order of its
// successors. Blocks that the entry does not reach are in no order, and are nobody's predecessor.
class FlowGraph {
 public:
  void build(const Function& function);

  // To build one by hand: `start`, then for each block in order of index its edges and `endBlock`, then `finish`.
  void start();
  void addEdge(BlockId successor) { successors_.push_back(successor); }
  void endBlock() { successorStarts_.push_back(static_cast<uint32_t>(successors_.size())); }
  void finish(BlockId entry);

  // With every edge turned round. Its entry is one more block, which leads to those that are ends.
  template <typename IsEnd>
  FlowGraph reversed(IsEnd isEnd) const {
    FlowGraph other;
    other.start();
    for (uint32_t index = 0; index < blockLimit(); ++index) {
      for (const BlockId source : predecessors(BlockId(index))) {
        other.addEdge(source);
      }
      other.endBlock();
    }
    for (const BlockId block : reversePostorder()) {
      if (isEnd(block)) {
        other.addEdge(block);
      }
    }
    other.endBlock();
    other.finish(BlockId(blockLimit()));
    return other;
  }

  uint32_t blockLimit() const { return static_cast<uint32_t>(successorStarts_.size()) - 1; }
  uint32_t edgeCount() const { return static_cast<uint32_t>(successors_.size()); }
  BlockId entry() const { return preorder_[0]; }
  uint32_t firstEdge(BlockId block) const { return successorStarts_[block.index]; }
  std::span<const BlockId> successors(BlockId block) const { return slice(successors_, successorStarts_, block); }
  std::span<const BlockId> predecessors(BlockId block) const { return slice(predecessors_, predecessorStarts_, block); }
  // False too for a block that was made after the snapshot.
  bool isReachable(BlockId block) const { return visits_.contains(block) && visits_[block].preorder != kUnvisited; }

  std::span<const BlockId> reversePostorder() const { return reversePostorder_; }
  uint32_t reversePostorderIndex(BlockId block) const { return visits_[block].reversePostorder; }

  // The depth-first search behind that order.
  std::span<const BlockId> preorder() const { return preorder_; }
  uint32_t preorderIndex(BlockId block) const { return visits_[block].preorder; }
  BlockId searchParent(BlockId block) const { return visits_[block].parent; }
  bool isSearchAncestor(BlockId ancestor, BlockId block) const {
    return preorderIndex(ancestor) <= preorderIndex(block) &&
           reversePostorderIndex(ancestor) <= reversePostorderIndex(block);
  }

 private:
  static constexpr uint32_t kUnvisited = 0xffffffffU;

  struct Visit {
    uint32_t preorder = kUnvisited;
    // During the search, the end of the edges that are still to be tried.
    uint32_t reversePostorder = 0;
    BlockId parent;
  };

  static std::span<const BlockId> slice(const List<BlockId>& blocks, const List<uint32_t>& starts, BlockId block) {
    return {blocks.data() + starts[block.index], blocks.data() + starts[block.index + 1]};
  }
  void search(BlockId entry);
  void collectPredecessors();

  List<BlockId> successors_;
  List<uint32_t> successorStarts_;
  List<BlockId> predecessors_;
  List<uint32_t> predecessorStarts_;
  List<BlockId> preorder_;
  List<BlockId> reversePostorder_;
  IdVector<BlockId, Visit> visits_;
};

}  // namespace passlens
