// Takes even branches to be dead until something that lives depends on them. A block depends on the branches in its
// dominance frontier in the reversed graph. A loop is kept, since it may never end.
#include <algorithm>

#include "core/analysis/frontiers.h"
#include "core/passes/passes.h"
#include "core/support/bit_set.h"
#include "core/transform/editor.h"

namespace passlens {
namespace {

class DeadBranchEliminator : Editor {
 public:
  using Editor::Editor;

  bool run() {
    bool changed = removeUnreachableBlocks();
    const FlowGraph& graph = context_.graph();
    const bool knowsDependences = findDependences(graph);
    for (const BlockId block : graph.reversePostorder()) {
      for (const ValueId value : function_.instructions(block)) {
        const bool isNeeded = isPlainJump(opcode(value)) ? !knowsDependences || goesBack(graph, block)
                                                         : !isMarker(value) && hasSideEffects(function_, value);
        if (isNeeded || (function_[block].addressTaken && value == terminator(block))) {
          markLive(value);
        }
      }
    }
    while (!pending_.empty()) {
      const ValueId value = pending_.back();
      pending_.pop_back();
      follow(value, knowsDependences);
    }
    std::vector<ValueId> branches;
    for (const BlockId block : graph.reversePostorder()) {
      if (!is(terminator(block), Opcode::Jump) && !live_.contains(terminator(block))) {
        branches.push_back(terminator(block));
      }
    }
    for (const ValueId branch : branches) {
      applied(lineOf(branch), "removed the branch on {}: nothing that matters depends on it", leftOf(branch));
      replaceWithJump(branch, function_.successor(branch, 0));
    }
    if (!branches.empty()) {
      removeUnreachableBlocks();
      changed = true;
    }
    return eliminateDeadCode(function_, context_) || changed;
  }

 private:
  static bool goesBack(const FlowGraph& graph, BlockId block) {
    const std::span<const BlockId> successors = graph.successors(block);
    return std::any_of(successors.begin(), successors.end(), [&](BlockId next) {
      return graph.reversePostorderIndex(next) <= graph.reversePostorderIndex(block);
    });
  }

  // Each loop counts as an end too, so that every block leads to one.
  bool findDependences(const FlowGraph& graph) {
    const FlowGraph reversed =
        graph.reversed([&](BlockId block) { return graph.successors(block).empty() || goesBack(graph, block); });
    DominatorTree postdominators;
    postdominators.build(reversed);
    return dependences_.build(reversed, postdominators);
  }

  void markLive(ValueId value) {
    if (function_.isInstruction(value) && live_.insert(value)) {
      pending_.push_back(value);
    }
  }

  void follow(ValueId value, bool knowsDependences) {
    for (const ValueId source : function_.operands(value)) {
      // Which way control comes matters to a phi.
      markLive(isBlockValue(source) && is(value, Opcode::Phi) ? terminator(asBlock(source)) : source);
    }
    // A slot's life must start and end on the same paths as before.
    if (is(value, Opcode::Alloca)) {
      for (const ValueId user : function_.users(value)) {
        markLive(isMarker(user) ? user : value);
      }
    }
    if (knowsDependences && liveBlocks_.insert(blockOf(value))) {
      for (const BlockId deciding : dependences_.of(blockOf(value))) {
        markLive(terminator(deciding));
      }
    }
  }

  DominanceFrontiers dependences_;
  BitSet live_;
  BitSet liveBlocks_;
  std::vector<ValueId> pending_;
};

}  // namespace

bool eliminateDeadBranches(Function& function, PassContext& context) {
  return DeadBranchEliminator(function, context).run();
}

}  // namespace passlens
