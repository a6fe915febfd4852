// The nest of a flow graph's loops. A loop is a cycle's strongly connected region, headed by the block at which the
// depth-first search enters it; it is irreducible if an edge from outside enters it anywhere else.
#pragma once

#include "core/analysis/flow_graph.h"

namespace passlens {

using LoopId = Id<struct LoopTag>;

struct Loop {
  BlockId header;
  LoopId parent;
  // 1 for an outermost loop.
  uint32_t depth = 0;
  bool irreducible = false;
  bool innermost = true;
  // Its stretch of LoopForest::order.
  uint32_t firstBlock = 0;
  uint32_t blockCount = 0;
};

// Loops are numbered inner before outer.
class LoopForest {
 public:
  void build(const FlowGraph& graph);

  uint32_t size() const { return loops_.size(); }
  IdRange<LoopId> innermostFirst() const { return loops_.ids(); }
  const Loop& operator[](LoopId loop) const { return loops_[loop]; }
  // The innermost loop of any block; no id outside all loops.
  LoopId loopOf(BlockId block) const { return places_.lookup(block).loop; }
  uint32_t depth(BlockId block) const { return loopOf(block) ? loops_[loopOf(block)].depth : 0; }
  bool isHeader(BlockId block) const { return loopOf(block) && loops_[loopOf(block)].header == block; }
  bool contains(LoopId loop, BlockId block) const {
    return places_.lookup(block).position - loops_[loop].firstBlock < loops_[loop].blockCount;
  }
  // With those of its inner loops; the header is first.
  std::span<const BlockId> blocks(LoopId loop) const {
    return order().subspan(loops_[loop].firstBlock, loops_[loop].blockCount);
  }

  // The reachable blocks in reverse postorder, except that each loop's blocks stand together.
  std::span<const BlockId> order() const { return order_; }
  uint32_t orderIndex(BlockId block) const { return places_[block].position; }

 private:
  struct Place {
    LoopId loop;
    uint32_t position = 0xffffffffU;
  };

  // The edges that enter a loop past its header.
  struct SideEntries {
    // The least preorder index of their common ancestors with it.
    uint32_t reach = 0;
    // Those that the next loop around it will hold.
    std::vector<BlockId> sources;
  };

  struct WaitingEntry {
    BlockId source;
    BlockId header;
  };

  BlockId commonAncestor(const FlowGraph& graph, BlockId source, BlockId header);
  void discover(const FlowGraph& graph, BlockId header);
  BlockId representative(BlockId block);
  void arrange(const FlowGraph& graph);

  IdVector<LoopId, Loop> loops_;
  IdVector<BlockId, Place> places_;
  std::vector<BlockId> order_;

  // While building. The header of the outermost loop so far, as a union-find forest.
  IdVector<BlockId, BlockId> collapsedInto_;
  std::vector<BlockId> pending_;
  IdVector<LoopId, SideEntries> sideEntries_;
  // These two are empty until a side entry is met.
  IdVector<BlockId, std::vector<WaitingEntry>> waiting_;
  IdVector<BlockId, BlockId> skips_;
};

}  // namespace passlens
