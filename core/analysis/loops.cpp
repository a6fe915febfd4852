#include "core/analysis/loops.h"

#include <algorithm>

namespace passlens {

void LoopForest::build(const FlowGraph& graph) {
  loops_.clear();
  sideEntries_.clear();
  waiting_.clear();
  skips_.clear();
  places_.assign(graph.blockLimit());
  collapsedInto_.assign(graph.blockLimit());
  const std::span<const BlockId> blocks = graph.preorder();
  for (size_t index = blocks.size(); index-- > 0;) {
    if (waiting_.contains(blocks[index])) {
      for (const auto& [source, header] : std::exchange(waiting_[blocks[index]], {})) {
        sideEntries_[places_[representative(header)].loop].sources.push_back(source);
      }
    }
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

// The lowest block in the search tree that is above both the header and a source outside the header's subtree. Headers
// come in falling preorder, so what is skipped for one is skipped for the next.
BlockId LoopForest::commonAncestor(const FlowGraph& graph, BlockId source, BlockId header) {
  const auto above = [&](BlockId block) { return skips_[block] ? skips_[block] : graph.searchParent(block); };
  BlockId ancestor = source;
  while (graph.preorderIndex(ancestor) > graph.preorderIndex(header)) {
    ancestor = above(ancestor);
  }
  while (source != ancestor) {
    skips_[std::exchange(source, above(source))] = ancestor;
  }
  return ancestor;
}

// Walks backward from the latches in `pending_`, taking each inner loop as one node. The source of a side entry can
// belong only to a loop that is headed at or above the common ancestor, so it waits there, as Ramalingam proposed, and
// is not handed up through each level of a deep nest.
void LoopForest::discover(const FlowGraph& graph, BlockId header) {
  const LoopId loop = loops_.add({.header = header, .blockCount = 1});
  places_[header].loop = loop;
  uint32_t reach = graph.preorderIndex(header);
  while (!pending_.empty()) {
    const BlockId block = representative(pending_.back());
    pending_.pop_back();
    if (block == header) {
      continue;
    }
    collapsedInto_[block] = header;
    for (const BlockId source : graph.predecessors(block)) {
      if (graph.isSearchAncestor(header, source)) {
        pending_.push_back(source);
        continue;
      }
      waiting_.resize(graph.blockLimit());
      skips_.resize(graph.blockLimit());
      const BlockId ancestor = commonAncestor(graph, source, header);
      waiting_[ancestor].push_back({source, header});
      reach = std::min(reach, graph.preorderIndex(ancestor));
    }
    if (const LoopId inner = places_[block].loop) {
      loops_[inner].parent = loop;
      loops_[loop].innermost = false;
      loops_[loop].blockCount += loops_[inner].blockCount;
      pending_.insert(pending_.end(), sideEntries_[inner].sources.begin(), sideEntries_[inner].sources.end());
      reach = std::min(reach, sideEntries_[inner].reach);
    } else {
      places_[block].loop = loop;
      ++loops_[loop].blockCount;
    }
  }
  loops_[loop].irreducible = reach < graph.preorderIndex(header);
  sideEntries_.add({reach});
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
