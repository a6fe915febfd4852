#include "core/analysis/flow_graph.h"

#include <algorithm>
#include <numeric>

#include "core/ir/function.h"

namespace passlens {

void FlowGraph::build(const Function& function) {
  start();
  for (const BlockId block : IdRange<BlockId>(function.blockLimit())) {
    if (function.terminator(block)) {
      for (const BlockId successor : function.successors(block)) {
        addEdge(successor);
      }
    }
    endBlock();
  }
  finish(function.entry());
}

void FlowGraph::start() {
  successors_.clear();
  successorStarts_.assign(1, 0);
}

void FlowGraph::finish(BlockId entry) {
  search(entry);
  collectPredecessors();
}

// Tries the last successor first, so that the reverse postorder has the first successor first, as source code does.
// It counts each block's predecessors on the way.
void FlowGraph::search(BlockId entry) {
  const uint32_t limit = blockLimit();
  visits_.assign(limit);
  preorder_.resize(limit);
  reversePostorder_.resize(limit);
  predecessorStarts_.assign(limit + 2, 0);
  Visit* const visits = &visits_[BlockId(0)];
  const uint32_t* const starts = successorStarts_.data();
  const BlockId* const successors = successors_.data();
  uint32_t* const predecessorCounts = predecessorStarts_.data() + 2;
  uint32_t entered = 0;
  uint32_t left = 0;
  const auto enter = [&](BlockId block, BlockId parent) {
    visits[block.index] = {entered, starts[block.index + 1], parent};
    preorder_[entered++] = block;
  };
  enter(entry, {});
  for (BlockId block = entry; block;) {
    Visit& visit = visits[block.index];
    if (visit.reversePostorder == starts[block.index]) {
      reversePostorder_[left++] = block;
      block = visit.parent;
      continue;
    }
    const BlockId next = successors[--visit.reversePostorder];
    ++predecessorCounts[next.index];
    if (visits[next.index].preorder == kUnvisited) {
      enter(next, block);
      block = next;
    }
  }
  preorder_.resize(entered);
  reversePostorder_.resize(entered);
  std::reverse(reversePostorder_.begin(), reversePostorder_.end());
}

void FlowGraph::collectPredecessors() {
  std::partial_sum(predecessorStarts_.begin(), predecessorStarts_.end(), predecessorStarts_.begin());
  predecessors_.resize(predecessorStarts_.back());
  BlockId* const predecessors = predecessors_.data();
  uint32_t* const ends = predecessorStarts_.data() + 1;
  uint32_t index = 0;
  for (const BlockId block : reversePostorder_) {
    visits_[block].reversePostorder = index++;
    for (const BlockId successor : successors(block)) {
      predecessors[ends[successor.index]++] = block;
    }
  }
}

}  // namespace passlens
