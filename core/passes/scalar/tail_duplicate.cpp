// Copies a small block into each predecessor that jumps to it. What does not depend on the way in is first hoisted to
// the block's dominator, so that it is not copied. Each block is taken once, so cycles of small blocks end too.
#include "core/analysis/addresses.h"
#include "core/passes/passes.h"
#include "core/support/bit_set.h"
#include "core/transform/cloner.h"

namespace passlens {
namespace {

class TailDuplicator : Editor {
 public:
  TailDuplicator(Function& function, PassContext& context)
      : Editor(function, context),
        cloner_(function, context),
        threshold_(context.parameter("threshold").value_or(kThreshold)) {}

  bool run() {
    const bool pruned = removeUnreachableBlocks();
    // All the hoisting comes first, while the dominator tree holds.
    const DominatorTree& dominators = context_.dominators();
    std::vector<BlockId> tails;
    for (const BlockId block : dominators.preorder()) {
      if (prepare(block, dominators)) {
        tails.push_back(block);
      }
    }
    for (const BlockId block : tails) {
      duplicate(block);
    }
    if (!tails.empty()) {
      tidyFlow();
    }
    return pruned || !tails.empty();
  }

 private:
  static constexpr uint32_t kThreshold = 4;
  static constexpr uint32_t kMostPredecessors = 256;

  std::vector<BlockId> jumpersTo(BlockId block) const {
    std::vector<BlockId> sources = distinctPredecessors(block);
    std::erase_if(sources, [&](BlockId source) { return source == block || !is(terminator(source), Opcode::Jump); });
    return sources;
  }

  bool prepare(BlockId block, const DominatorTree& dominators) {
    if (function_[block].predecessorCount < 2 || jumpersTo(block).empty()) {
      return false;
    }
    if (function_[block].predecessorCount > kMostPredecessors) {
      return declined(lineOf(block), "{} is not duplicated: it has # predecessors", asValue(block),
                      function_[block].predecessorCount);
    }
    // A copy of a header gives its loop a second entrance, which pays only where each copy dispatches by itself.
    if (context_.parameters.empty() && context_.loops().isHeader(block) && !is(terminator(block), Opcode::Switch)) {
      return declined(lineOf(block), "{} is not duplicated: it heads a loop", asValue(block));
    }
    const std::span<const BlockId> region(&block, 1);
    if (const CloningObstacle obstacle = findCloningObstacle(function_, region)) {
      return declined(lineOf(block), std::string("not duplicated: ") + obstacle.reason, obstacle.subject);
    }
    const ValueId destination = terminator(dominators.parent(block));
    SmallVector<ValueId, 8> shared;
    for (const ValueId instruction : function_.instructions(block)) {
      bool isReady = !is(destination, Opcode::CatchSwitch) && !mayReadMemory(function_, instruction) &&
                     isSafeToSpeculate(function_, instruction);
      // An operand from another block dominates this one, and so its dominator too, unless it is that one's invoke.
      for (const ValueId source : function_.operands(instruction)) {
        isReady = isReady && source != destination && (blockOf(source) != block || hoistable_.contains(source));
      }
      if (isReady) {
        hoistable_.insert(instruction);
        shared.push_back(instruction);
      }
    }
    const uint32_t size = countInstructions(region) - shared.size();
    if (size > threshold_) {
      return declined(lineOf(block), "{} is not duplicated: it has # instructions", asValue(block), size);
    }
    for (const ValueId instruction : shared) {
      applied(lineOf(instruction), "hoisted {} out of its block, so that it is not copied", instruction);
      speculate(instruction, function_.before(destination));
    }
    return true;
  }

  void duplicate(BlockId block) {
    const std::span<const BlockId> region(&block, 1);
    // A copy of another block may have been merged into this one, or have added to its predecessors.
    if (countInstructions(region) > threshold_ || function_[block].predecessorCount > kMostPredecessors) {
      return;
    }
    for (const BlockId source : jumpersTo(block)) {
      if (function_[block].predecessorCount == 1) {
        break;
      }
      if (cloner_.isOverworked()) {
        declined(lineOf(block), std::string("not duplicated: ") + Cloner::kOverworked);
        break;
      }
      applied(lineOf(terminator(source)), "copied {} into its predecessor", asValue(block));
      cloner_.clone({.region = region, .entering = {{source, block}}, .suffix = ".tail"});
      const BlockId copy = cloner_.blockIn(1, block);
      simplifyBlock(copy);
      foldTerminator(copy);
      mergeIntoPredecessor(copy);
    }
  }

  Cloner cloner_;
  uint32_t threshold_;
  BitSet hoistable_;
};

}  // namespace

bool duplicateTails(Function& function, PassContext& context) {
  return TailDuplicator(function, context).run();
}

}  // namespace passlens
