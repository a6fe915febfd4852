// Where the way into a block decides the way out of it, gives those predecessors a copy that does not branch.
#include <algorithm>

#include "core/analysis/conditions.h"
#include "core/ir/constant_folding.h"
#include "core/passes/passes.h"
#include "core/support/sort.h"
#include "core/transform/cloner.h"

namespace passlens {
namespace {

class JumpThreader : Editor {
 public:
  JumpThreader(Function& function, PassContext& context) : Editor(function, context), cloner_(function, context) {}

  bool run() {
    const bool pruned = removeUnreachableBlocks();
    // Threading through a loop's header would give the loop a second entrance, so that is done only on request.
    const FlowGraph& graph = context_.graph();
    bool changed = false;
    for (const BlockId block : graph.reversePostorder()) {
      const std::span<const BlockId> sources = graph.predecessors(block);
      const bool isHeader = std::any_of(sources.begin(), sources.end(),
                                        [&](BlockId source) { return graph.isSearchAncestor(block, source); });
      if (function_[block].predecessorCount > 1 && (!isHeader || context_.parameter("threshold"))) {
        changed |= thread(block);
      }
    }
    if (changed) {
      tidyFlow();
    }
    return changed || pruned;
  }

 private:
  static constexpr uint32_t kThreshold = 8;
  static constexpr uint32_t kMostPredecessors = 256;

  // The constant that a value has in `block` when that is entered from `source`, or no id.
  ValueId valueFrom(ValueId value, BlockId source, BlockId block, uint32_t depth) {
    if (isConstant(value)) {
      return value;
    }
    if (blockOf(value) != block) {
      return knownOnEdge(value, source, block);
    }
    if (is(value, Opcode::Phi)) {
      const ValueId incoming = function_.incomingValueFor(value, source);
      return isConstant(incoming) ? incoming : knownOnEdge(incoming, source, block);
    }
    if (depth == 0 || !isPure(opcode(value))) {
      return {};
    }
    if (is(value, Opcode::ICmp) && blockOf(leftOf(value)) != block && blockOf(rightOf(value)) != block) {
      return knownOnEdge(value, source, block);
    }
    SmallVector<ValueId, 8> operands = function_.copyOperands(value);
    for (ValueId& part : operands) {
      part = valueFrom(part, source, block, depth - 1);
      if (!part) {
        return {};
      }
    }
    return foldConstant(function_, function_[value], operands);
  }

  // What the last branch before the edge says of a condition.
  ValueId knownOnEdge(ValueId condition, BlockId source, BlockId block) {
    if (typeOf(condition) != kI1) {
      return {};
    }
    if (is(terminator(source), Opcode::Jump) && function_.singlePredecessor(source) && blockOf(condition) != source) {
      block = std::exchange(source, function_.singlePredecessor(source));
    }
    const ValueId branch = terminator(source);
    if (!is(branch, Opcode::Branch) || function_.successor(branch, 0) == function_.successor(branch, 1)) {
      return {};
    }
    const std::optional<bool> truth =
        impliedTruth(function_, leftOf(branch), function_.successor(branch, 0) == block, condition);
    return truth ? constants_.boolean(*truth) : ValueId();
  }

  bool thread(BlockId block) {
    const ValueId branch = terminator(block);
    if ((!is(branch, Opcode::Branch) && !is(branch, Opcode::Switch)) || isConstant(leftOf(branch)) ||
        function_[block].predecessorCount > kMostPredecessors) {
      return false;
    }
    // Pairs of a target and a predecessor that always leads to it.
    std::vector<std::pair<BlockId, BlockId>> ways;
    for (const BlockId source : distinctPredecessors(block)) {
      const BlockId target = source != block && canSplitEdge(source, block)
                                 ? targetFor(branch, valueFrom(leftOf(branch), source, block, 3))
                                 : BlockId();
      if (target && target != block) {
        ways.emplace_back(target, source);
      }
    }
    if (ways.empty()) {
      return false;
    }
    const std::span<const BlockId> region(&block, 1);
    if (cloner_.isOverworked()) {
      return declined(lineOf(block), std::string("not threaded: ") + Cloner::kOverworked);
    }
    // A phi is not copied, but each one may need others where the two paths meet again.
    uint32_t phis = 0;
    for ([[maybe_unused]] const ValueId phi : function_.phis(block)) {
      ++phis;
    }
    const uint32_t size = countInstructions(region) - (function_.operandCount(branch) / 4) + (phis / 4);
    if (size > context_.parameter("threshold").value_or(kThreshold)) {
      return declined(lineOf(block), "{} is not threaded: it has # instructions", asValue(block), size);
    }
    if (const CloningObstacle obstacle = findCloningObstacle(function_, region)) {
      return declined(lineOf(block), std::string("not threaded: ") + obstacle.reason, obstacle.subject);
    }
    sortStably(ways);
    for (auto way = ways.begin(); way != ways.end();) {
      const BlockId target = way->first;
      CloningPlan plan{.region = region, .suffix = ".thread"};
      for (; way != ways.end() && way->first == target; ++way) {
        plan.entering.push_back({way->second, block});
      }
      context_.remarks().applied(lineOf(block), [&] {
        const size_t others = plan.entering.size() - 1;
        return "on the way from " + describe(asValue(plan.entering[0].from)) +
               (others == 0 ? "" : " and " + std::to_string(others) + " more") + ", " + describe(leftOf(branch)) +
               " is known, so that way now goes straight on to " + describe(asValue(target));
      });
      cloner_.clone(plan);
      const BlockId copy = cloner_.blockIn(1, block);
      replaceWithJump(terminator(copy), target);
      simplifyBlock(copy);
    }
    return true;
  }

  Cloner cloner_;
};

}  // namespace

bool threadJumps(Function& function, PassContext& context) {
  return JumpThreader(function, context).run();
}

}  // namespace passlens
