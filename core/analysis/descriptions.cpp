#include "core/analysis/descriptions.h"

#include <deque>

#include "core/analysis/dependence.h"
#include "core/analysis/memory_dependences.h"
#include "core/analysis/value_words.h"

namespace passlens {
namespace {

// The analysis of each loop that has one entrance and one back edge.
class NestRecurrences {
 public:
  NestRecurrences(Function& function, const FlowGraph& graph, const LoopForest& loops, bool looksOutward)
      : loops_(loops), analyses_(loops.size()) {
    for (uint32_t index = loops.size(); index-- > 0;) {
      const LoopId loop(index);
      LoopShape shape{.header = loops[loop].header,
                      .contains = [&loops, loop](BlockId block) { return loops.contains(loop, block); }};
      if (loops[loop].irreducible || function[shape.header].predecessorCount != 2) {
        continue;
      }
      for (const BlockId source : graph.predecessors(shape.header)) {
        (loops.contains(loop, source) ? shape.latch : shape.preheader) = source;
      }
      // Each level may ask the next, so the chain is cut where a nest is deep.
      const bool asksOuter = looksOutward && loops[loop].parent && loops[loop].depth <= kDeepest;
      analyses_[loop] = &store_.emplace_back(function, shape, asksOuter ? analyses_[loops[loop].parent] : nullptr);
    }
  }

  const Recurrences* at(BlockId block) const {
    return loops_.loopOf(block) ? analyses_[loops_.loopOf(block)] : nullptr;
  }

  SmallVector<BlockId> headersAround(BlockId block) const {
    SmallVector<BlockId> headers;
    for (LoopId loop = loops_.loopOf(block); loop && headers.size() < kDeepest; loop = loops_[loop].parent) {
      headers.push_back(loops_[loop].header);
    }
    return headers;
  }

 private:
  static constexpr uint32_t kDeepest = 4;

  const LoopForest& loops_;
  std::deque<Recurrences> store_;
  IdVector<LoopId, const Recurrences*> analyses_;
};

}  // namespace

Descriptions describeRecurrences(Function& function, const FlowGraph& graph, const DominatorTree& /*dominators*/,
                                 const LoopForest& loops) {
  const NestRecurrences nest(function, graph, loops, true);
  Descriptions descriptions;
  for (const BlockId block : function.blocks()) {
    const Recurrences* recurrences = nest.at(block);
    if (recurrences == nullptr) {
      continue;
    }
    const SmallVector<BlockId> headers = nest.headersAround(block);
    for (const ValueId value : function.instructions(block)) {
      const std::optional<Polynomial> polynomial = recurrences->of(value);
      if (polynomial && std::any_of(headers.begin(), headers.end(),
                                    [&](BlockId header) { return polynomial->degree(header) != 0; })) {
        descriptions.emplace_back(value, polynomial->inWords(function, headers));
      } else if (!polynomial && function.opcode(value) == Opcode::Phi && block == headers[0]) {
        const ValueId obstacle = recurrences->obstacle();
        descriptions.emplace_back(value,
                                  "no polynomial in the trip number" +
                                      (obstacle == value ? "" : ", because of " + nameInWords(function, obstacle)));
      }
    }
    const ValueId branch = function.terminator(block);
    if (const std::optional<ExitTest> test =
            function.opcode(branch) == Opcode::Branch ? recurrences->findExitTest() : std::nullopt;
        test && test->branch == branch) {
      descriptions.emplace_back(branch, "leaves the loop at " + nameInWords(function, asValue(headers[0])) + " after " +
                                            recurrences->tripsInWords(*test));
    }
  }
  return descriptions;
}

Descriptions describeMemory(Function& function, const FlowGraph& graph, const DominatorTree& dominators,
                            const LoopForest& /*loops*/, std::vector<ValueId>* sources) {
  MemoryDependences memory(function, graph, dominators);
  Descriptions descriptions;
  for (const BlockId block : function.blocks()) {
    for (const ValueId access : function.instructions(block)) {
      const MemoryState state = memory.before(access);
      const Opcode kind = function.opcode(access);
      const Intrinsic intrinsic = function.intrinsic(access);
      MemoryState change;
      if (!state) {
        continue;
      }
      if (familyOf(intrinsic) == IntrinsicFamily::Copy) {
        change = memory.lastChange(state, memory.alias().sourceOf(access));
      } else if (isLoadOrStore(kind) || isBulkIntrinsic(intrinsic)) {
        change = memory.lastChange(state, memory.alias().locationOf(access));
      } else if (isCall(kind) && !isLifetimeMarker(intrinsic) && mayReadMemory(function, access)) {
        change = memory.lastChangeForCall(state, access);
      } else {
        continue;
      }
      descriptions.emplace_back(access, memory.explain(change));
      if (sources != nullptr) {
        const bool isMerge = !memory.writeOf(change) && memory.blockOf(change);
        sources->push_back(isMerge ? asValue(memory.blockOf(change)) : memory.writeOf(change));
      }
    }
  }
  return descriptions;
}

Descriptions describeDependences(Function& function, const FlowGraph& graph, const DominatorTree& /*dominators*/,
                                 const LoopForest& loops) {
  constexpr size_t kMostAccesses = 64;
  const NestRecurrences nest(function, graph, loops, false);
  IdVector<LoopId, std::vector<ValueId>> accesses(loops.size());
  std::vector<ValueId> subjects;
  for (const BlockId block : function.blocks()) {
    if (nest.at(block) == nullptr || !loops[loops.loopOf(block)].innermost) {
      continue;
    }
    for (const ValueId access : function.instructions(block)) {
      if (mayReadMemory(function, access) || mayWriteMemory(function, access)) {
        accesses[loops.loopOf(block)].push_back(access);
      }
      if (isLoadOrStore(function.opcode(access))) {
        subjects.push_back(access);
      }
    }
  }
  AliasAnalysis alias(function);
  Descriptions descriptions;
  for (const ValueId access : subjects) {
    const std::vector<ValueId>& others = accesses[loops.loopOf(function.blockOf(access))];
    if (others.size() > kMostAccesses) {
      descriptions.emplace_back(access, "its loop has too many accesses to compare");
      continue;
    }
    Dependences dependences(function, *nest.at(function.blockOf(access)), alias);
    std::string text;
    for (const ValueId other : others) {
      if (!mayWriteMemory(function, access) && !mayWriteMemory(function, other)) {
        continue;
      }
      if (const Dependence dependence = dependences.between(access, other); dependence.isCarried()) {
        text += (text.empty() ? "" : "; ") + dependences.inWords(dependence, other);
      }
    }
    descriptions.emplace_back(access, text.empty() ? "depends on no other trip" : text);
  }
  return descriptions;
}

}  // namespace passlens
