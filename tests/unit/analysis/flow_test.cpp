// Dominators and loops of random graphs, against their definitions.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <random>

#include "core/analysis/dominators.h"
#include "core/analysis/loops.h"

namespace passlens {
namespace {

constexpr uint32_t kGraphs = 400;

FlowGraph randomGraph(uint32_t seed) {
  std::mt19937 random(seed);
  const uint32_t count = 1 + (random() % 14);
  FlowGraph graph;
  graph.start();
  for (uint32_t block = 0; block < count; ++block) {
    for (uint32_t edges = random() % 4; count > 1 && edges > 0; --edges) {
      graph.addEdge(BlockId(1 + (random() % (count - 1))));
    }
    graph.endBlock();
  }
  graph.finish(BlockId(0));
  return graph;
}

// Whether there is a path, perhaps of no edges, on which all blocks are allowed.
template <typename Allowed>
bool hasPath(const FlowGraph& graph, BlockId from, BlockId to, Allowed isAllowed) {
  std::vector<bool> seen(graph.blockLimit());
  std::vector<BlockId> pending = {from};
  while (!pending.empty()) {
    const BlockId block = pending.back();
    pending.pop_back();
    if (!seen[block.index] && isAllowed(block)) {
      seen[block.index] = true;
      pending.insert(pending.end(), graph.successors(block).begin(), graph.successors(block).end());
    }
  }
  return seen[to.index];
}

TEST_CASE("a block dominates those that cannot be reached without it") {
  for (uint32_t seed = 0; seed < kGraphs; ++seed) {
    CAPTURE(seed);
    const FlowGraph graph = randomGraph(seed);
    DominatorTree tree;
    tree.build(graph);
    for (const BlockId above : graph.preorder()) {
      size_t dominated = 0;
      for (uint32_t index = 0; index < graph.blockLimit(); ++index) {
        const BlockId below(index);
        const bool expected = !hasPath(graph, graph.entry(), below, [&](BlockId block) { return block != above; });
        REQUIRE(tree.dominates(above, below) == expected);
        if (expected && graph.isReachable(below)) {
          ++dominated;
          REQUIRE((above == below || tree.dominates(above, tree.parent(below))));
        }
      }
      REQUIRE(tree.subtree(above).size() == dominated);
    }
  }
}

TEST_CASE("a loop is the cycles through its header that stay beneath it in the search") {
  uint32_t irreducibleCount = 0;
  for (uint32_t seed = 0; seed < kGraphs; ++seed) {
    CAPTURE(seed);
    const FlowGraph graph = randomGraph(seed);
    LoopForest loops;
    loops.build(graph);
    for (const BlockId header : graph.preorder()) {
      const auto isBeneath = [&](BlockId block) { return graph.isSearchAncestor(header, block); };
      REQUIRE(loops.isHeader(header) == std::ranges::any_of(graph.predecessors(header), isBeneath));
      if (!loops.isHeader(header)) {
        continue;
      }
      const LoopId loop = loops.loopOf(header);
      bool hasSideEntry = false;
      for (const BlockId block : graph.preorder()) {
        REQUIRE(loops.contains(loop, block) == hasPath(graph, block, header, isBeneath));
        for (const BlockId source : graph.predecessors(block)) {
          hasSideEntry |= block != header && loops.contains(loop, block) && !loops.contains(loop, source);
        }
      }
      REQUIRE(loops[loop].irreducible == hasSideEntry);
      irreducibleCount += hasSideEntry ? 1 : 0;
    }
  }
  CHECK(irreducibleCount > 20);
}

}  // namespace
}  // namespace passlens
