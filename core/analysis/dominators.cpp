#include "core/analysis/dominators.h"

#include <algorithm>

namespace passlens {

// Looks up the path of nodes numbered above `linkedAbove`, and shortens it.
uint32_t DominatorTree::leastSemidominator(uint32_t node, uint32_t linkedAbove) {
  if (node <= linkedAbove) {
    return node;
  }
  for (uint32_t current = node; scratch_[current].ancestor > linkedAbove; current = scratch_[current].ancestor) {
    stack_.push_back(current);
  }
  for (; !stack_.empty(); stack_.pop_back()) {
    Scratch& current = scratch_[stack_.back()];
    current.least = std::min(current.least, scratch_[current.ancestor].least);
    current.ancestor = scratch_[current.ancestor].ancestor;
  }
  return scratch_[node].least;
}

void DominatorTree::build(const FlowGraph& graph) {
  const std::span<const BlockId> blocks = graph.preorder();
  const auto count = static_cast<uint32_t>(blocks.size());
  scratch_.assign(count, {});
  for (uint32_t node = count - 1; node > 0; --node) {
    const uint32_t searchParent = graph.preorderIndex(graph.searchParent(blocks[node]));
    uint32_t semidominator = searchParent;
    for (const BlockId predecessor : graph.predecessors(blocks[node])) {
      semidominator = std::min(semidominator, leastSemidominator(graph.preorderIndex(predecessor), node));
    }
    scratch_[node] = {searchParent, semidominator, semidominator, searchParent};
  }
  nodes_.assign(graph.blockLimit());
  for (uint32_t node = 1; node < count; ++node) {
    Scratch& current = scratch_[node];
    while (current.dominator > current.semidominator) {
      current.dominator = scratch_[current.dominator].dominator;
    }
    nodes_[blocks[node]].parent = blocks[current.dominator];
  }
  number(graph);
}

void DominatorTree::number(const FlowGraph& graph) {
  const std::span<const BlockId> blocks = graph.reversePostorder();
  for (size_t index = blocks.size(); index-- > 0;) {
    Node& node = nodes_[blocks[index]];
    ++node.size;
    if (node.parent) {
      nodes_[node.parent].size += node.size;
    }
  }
  preorder_.resize(blocks.size());
  // By position, where a block's next child goes.
  stack_.resize(blocks.size());
  for (const BlockId block : blocks) {
    Node& node = nodes_[block];
    if (node.parent) {
      uint32_t& nextChild = stack_[nodes_[node.parent].position];
      node.position = nextChild;
      node.depth = nodes_[node.parent].depth + 1;
      nextChild += node.size;
    }
    preorder_[node.position] = block;
    stack_[node.position] = node.position + 1;
  }
  stack_.clear();
}

}  // namespace passlens
