#include "core/analysis/loops.h"

#include <algorithm>

namespace passlens {

void LoopForest::build(const FlowGraph& graph) {
  loops_.clear();
  sideEntries_.clear();
  places_.assign(graph.blockLimit());
  collapsedInto_.assign(graph.blockLimit());
  const std::span<const BlockId> blocks = graph.preorder();
  for (size_t index = blocks.size(); index-- > 0;) {
    for (const BlockId predecessor : graph.predecessors(blocks[index])) {
      if (graph.isSearchAncestor(blocks[index], predecessor)) {
        pending_.push_back(predecessor);
      }
    }
    if (!pending_.empty()) {
      discover(graph, blocks[index]);
    }
  }
  arrange(graph);
}

BlockId LoopForest::representative(BlockId block) {
  BlockId root = block;
  while (collapsedInto_[root]) {
    root = collapsedInto_[root];
  }
  while (block != root) {
    block = std::exchange(collapsedInto_[block], root);
  }
  return root;
}

// Walks backward from the latches in `pending_`, taking each inner loop as one node.
void LoopForest::discover(const FlowGraph& graph, BlockId header) {
  const LoopId loop = loops_.add({.header = header, .blockCount = 1});
  places_[header].loop = loop;
  std::vector<BlockId> sideEntries;
  const auto follow = [&](std::span<const BlockId> sources) {
    for (const BlockId source : sources) {
      (graph.isSearchAncestor(header, source) ? pending_ : sideEntries).push_back(source);
    }
  };
  while (!pending_.empty()) {
    const BlockId block = representative(pending_.back());
    pending_.pop_back();
    if (block == header) {
      continue;
    }
    collapsedInto_[block] = header;
    follow(graph.predecessors(block));
    if (const LoopId inner = places_[block].loop) {
      loops_[inner].parent = loop;
      loops_[loop].innermost = false;
      loops_[loop].blockCount += loops_[inner].blockCount;
      follow(std::exchange(sideEntries_[inner.index], {}));
    } else {
      places_[block].loop = loop;
      ++loops_[loop].blockCount;
    }
  }
  std::sort(sideEntries.begin(), sideEntries.end());
  sideEntries.erase(std::unique(sideEntries.begin(), sideEntries.end()), sideEntries.end());
  loops_[loop].irreducible = !sideEntries.empty();
  sideEntries_.push_back(std::move(sideEntries));
}

// A header comes before the rest of its loop in reverse postorder, and claims room there for all of it.
void LoopForest::arrange(const FlowGraph& graph) {
  order_.resize(graph.reversePostorder().size());
  IdVector<LoopId, uint32_t> nextFree(loops_.size());
  uint32_t nextOutside = 0;
  const auto claim = [&](LoopId loop, uint32_t count) {
    uint32_t& next = loop ? nextFree[loop] : nextOutside;
    next += count;
    return next - count;
  };
  for (const BlockId block : graph.reversePostorder()) {
    Place& place = places_[block];
    if (isHeader(block)) {
      Loop& loop = loops_[place.loop];
      loop.depth = loop.parent ? loops_[loop.parent].depth + 1 : 1;
      loop.firstBlock = claim(loop.parent, loop.blockCount);
      nextFree[place.loop] = loop.firstBlock;
    }
    place.position = claim(place.loop, 1);
    order_[place.position] = block;
  }
}

}  // namespace passlens
