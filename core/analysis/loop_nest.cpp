// A path through copies is a path through their originals, so a new cycle lies within an old outermost loop. That is
// why the blocks of the touched outermost loops, with the new ones, can be looked at as a graph of their own.
#include "core/analysis/loop_nest.h"

#include <tuple>

namespace passlens {
namespace {

// The loops inside an irreducible one depend on where the search entered it, so they are not compared.
template <typename Loops>
auto describePlace(const Loops& loops, BlockId block) {
  LoopId place = loops.loopOf(block);
  for (LoopId loop = place; loop; loop = loops[loop].parent) {
    place = loops[loop].irreducible ? loop : place;
  }
  const auto headerOf = [&](LoopId loop) { return loop && !loops[loop].irreducible ? loops[loop].header : BlockId(); };
  return std::tuple(place ? loops[place].depth : 0, headerOf(place), headerOf(place ? loops[place].parent : place));
}

}  // namespace

template <typename RealBlock>
void LoopNest::adopt(const LoopForest& forest, RealBlock realBlock) {
  const uint32_t first = loops_.size();
  const auto renumbered = [&](LoopId loop) { return loop ? LoopId(first + loop.index) : loop; };
  loops_.resize(first + forest.size());
  loopOf_.resize(function_.blockLimit());
  for (const LoopId loop : forest.innermostFirst()) {
    Node& node = loops_[renumbered(loop)];
    node.header = realBlock(forest[loop].header);
    node.parent = renumbered(forest[loop].parent);
    node.depth = forest[loop].depth;
    node.irreducible = forest[loop].irreducible;
    if (node.parent) {
      loops_[node.parent].children.push_back(renumbered(loop));
    }
  }
  for (const BlockId block : forest.order()) {
    if (const LoopId loop = renumbered(forest.loopOf(block))) {
      loopOf_[realBlock(block)] = loop;
      loops_[loop].ownBlocks.push_back(realBlock(block));
    }
  }
}

LoopNest::LoopNest(const Function& function, const LoopForest& forest) : function_(function) {
  adopt(forest, [](BlockId block) { return block; });
}

bool LoopNest::contains(LoopId loop, BlockId block) const {
  LoopId inner = loopOf(block);
  while (inner && loops_[inner].depth > loops_[loop].depth) {
    inner = loops_[inner].parent;
  }
  return inner == loop;
}

std::vector<BlockId> LoopNest::blocks(LoopId loop) const {
  std::vector<BlockId> result;
  SmallVector<LoopId, 8> pending{loop};
  for (uint32_t next = 0; next < pending.size(); ++next) {
    const Node& node = loops_[pending[next]];
    result.insert(result.end(), node.ownBlocks.begin(), node.ownBlocks.end());
    pending.append(node.children);
  }
  return result;
}

void LoopNest::repair() {
  if (touched_.empty()) {
    return;
  }
  // The small graph's block 0 stands for all the rest of the function.
  IdVector<BlockId, BlockId> members(1);
  IntegerMap<BlockId> numbers;
  const auto include = [&](BlockId block) {
    if (!function_[block].erased) {
      numbers[block.index] = members.add(block);
    }
  };
  for (const BlockId block : std::exchange(touched_, {})) {
    LoopId outermost = loopOf(block);
    while (outermost && loops_[outermost].parent) {
      outermost = loops_[outermost].parent;
    }
    for (const BlockId member : outermost ? blocks(outermost) : std::vector<BlockId>()) {
      loopOf_[member] = {};
      include(member);
    }
  }
  for (uint32_t index = loopOf_.size(); index < function_.blockLimit(); ++index) {
    include(BlockId(index));
  }
  FlowGraph graph;
  graph.start();
  for (uint32_t index = 1; index < members.size(); ++index) {
    for (const BlockId source : function_.predecessors(members[BlockId(index)])) {
      if (!numbers.lookup(source.index)) {
        graph.addEdge(BlockId(index));
        break;
      }
    }
  }
  graph.endBlock();
  for (uint32_t index = 1; index < members.size(); ++index) {
    for (const BlockId successor : function_.successors(members[BlockId(index)])) {
      if (const BlockId number = numbers.lookup(successor.index)) {
        graph.addEdge(number);
      }
    }
    graph.endBlock();
  }
  graph.finish(BlockId(0));
  LoopForest forest;
  forest.build(graph);
  adopt(forest, [&](BlockId block) { return members[block]; });
}

void LoopNest::verify(const LoopForest& recomputed) const {
  for (const BlockId block : recomputed.order()) {
    if (describePlace(*this, block) != describePlace(recomputed, block)) {
      failInternal("the repaired loop information differs from a recomputation", function_[block].line);
    }
  }
}

}  // namespace passlens
