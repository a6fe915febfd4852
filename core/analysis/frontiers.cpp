#include "core/analysis/frontiers.h"

namespace passlens {

bool DominanceFrontiers::build(const FlowGraph& graph, const DominatorTree& dominators) {
  constexpr uint64_t kEntriesPerEdge = 16;
  uint64_t budget = kEntriesPerEdge * graph.edgeCount();
  frontiers_.assign(graph.blockLimit());
  visits_.assign(graph.blockLimit());
  for (const BlockId join : graph.reversePostorder()) {
    for (BlockId block : graph.predecessors(join)) {
      for (; block != dominators.parent(join) && (frontiers_[block].empty() || frontiers_[block].back() != join);
           block = dominators.parent(block)) {
        if (budget-- == 0) {
          return false;
        }
        frontiers_[block].push_back(join);
      }
    }
  }
  return true;
}

// A join outside the subtree has no frontier inside it, so the search need not go through one.
std::span<const BlockId> DominanceFrontiers::iterated(std::span<const BlockId> blocks, const DominatorTree& dominators,
                                                      BlockId top) {
  ++visit_;
  result_.clear();
  for (size_t next = 0; next < blocks.size() + result_.size(); ++next) {
    for (const BlockId join : frontiers_[next < blocks.size() ? blocks[next] : result_[next - blocks.size()]]) {
      if (std::exchange(visits_[join], visit_) != visit_ && join != top && dominators.dominates(top, join)) {
        result_.push_back(join);
      }
    }
  }
  return result_;
}

}  // namespace passlens
