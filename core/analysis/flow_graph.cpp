#include "core/analysis/flow_graph.h"

#include <algorithm>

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
void FlowGraph::search(BlockId entry) {
  visits_.assign(blockLimit());
  preorder_.clear();
  reversePostorder_.clear();
  const auto enter = [&](BlockId block, BlockId parent) {
    visits_[block] = {static_cast<uint32_t>(preorder_.size()), static_cast<uint32_t>(successors(block).size()), parent};
    preorder_.push_back(block);
  };
  enter(entry, {});
  for (BlockId block = entry; block;) {
    Visit& visit = visits_[block];
    if (visit.reversePostorder == 0) {
      reversePostorder_.push_back(block);
      block = visit.parent;
    } else if (const BlockId next = successors(block)[--visit.reversePostorder]; !isReachable(next)) {
      enter(next, block);
      block = next;
    }
  }
  std::reverse(reversePostorder_.begin(), reversePostorder_.end());
  for (uint32_t index = 0; index < reversePostorder_.size(); ++index) {
    visits_[reversePostorder_[index]].reversePostorder = index;
  }
}

void FlowGraph::collectPredecessors() {
  predecessorStarts_.assign(blockLimit() + 2, 0);
  for (const BlockId block : reversePostorder_) {
    for (const BlockId successor : successors(block)) {
      ++predecessorStarts_[successor.index + 2];
    }
  }
  for (uint32_t index = 1; index < predecessorStarts_.size(); ++index) {
    predecessorStarts_[index] += predecessorStarts_[index - 1];
  }
  predecessors_.resize(predecessorStarts_.back());
  for (const BlockId block : reversePostorder_) {
    for (const BlockId successor : successors(block)) {
      predecessors_[predecessorStarts_[successor.index + 1]++] = block;
    }
  }
}

}  // namespace passlens
