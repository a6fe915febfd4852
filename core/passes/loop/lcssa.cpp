// Makes every value leave its loop through a phi in an exit block.
#include "core/passes/passes.h"
#include "core/transform/editor.h"
#include "core/transform/loop_form.h"
#include "core/transform/ssa_repair.h"

namespace passlens {
namespace {

class LoopCloser : Editor {
 public:
  LoopCloser(Function& function, PassContext& context) : Editor(function, context), repair_(function) {}

  bool run() {
    const bool reshaped = canonicalizeLoops(function_, context_);
    const LoopForest& loops = context_.loops();
    for (const BlockId block : loops.order()) {
      for (const ValueId instruction : function_.instructions(block)) {
        if (loops.loopOf(block)) {
          pending_.push_back(instruction);
        }
      }
    }
    bool changed = reshaped;
    for (size_t next = 0; next < pending_.size(); ++next) {
      const ValueId value = pending_[next];
      changed |= close(value, loops) && applied(lineOf(value), "{} now leaves its loop through a phi", value);
    }
    return changed;
  }

 private:
  // The block through which all ways out of an innermost loop pass, and nothing else does; or no id.
  BlockId soleExitOf(LoopId loop, const LoopForest& loops) {
    std::optional<BlockId>& known = soleExits_.grownTo(loop);
    if (known || !loops[loop].innermost) {
      return known.value_or(BlockId());
    }
    BlockId exit;
    uint32_t edgeCount = 0;
    bool areAlike = true;
    for (const BlockId block : loops.blocks(loop)) {
      for (const BlockId successor : function_.successors(block)) {
        if (!loops.contains(loop, successor)) {
          areAlike = areAlike && (!exit || exit == successor);
          exit = successor;
          ++edgeCount;
        }
      }
    }
    return known.emplace(exit && areAlike && function_[exit].predecessorCount == edgeCount ? exit : BlockId());
  }

  ValueId makeExitPhi(ValueId value, BlockId exit) {
    const ValueId phi = Builder(function_, value).phi(exit, typeOf(value));
    function_[phi].name = derivedName(function_[value].name, ".lcssa");
    for (const BlockId source : function_.predecessors(exit)) {
      function_.addIncoming(phi, value, source);
    }
    pending_.push_back(phi);
    return phi;
  }

  bool close(ValueId value, const LoopForest& loops) {
    const LoopId loop = loops.loopOf(blockOf(value));
    if (!loop || typeOf(value) == kToken || is(value, Opcode::Alloca)) {
      return false;
    }
    SmallVector<UseId, 8> outside;
    for (const UseId use : function_.uses(value)) {
      if (!loops.contains(loop, function_.blockOfUse(use))) {
        outside.push_back(use);
      }
    }
    if (outside.empty()) {
      return false;
    }
    if (const BlockId exit = soleExitOf(loop, loops)) {
      const ValueId phi = makeExitPhi(value, exit);
      for (const UseId use : outside) {
        function_.setUse(use, phi);
      }
      return true;
    }
    // Walking back from the uses finds just the exits through which the value is live.
    ++visit_;
    repair_.startVariable(value, poisonLike(value));
    SmallVector<BlockId, 8> blocks;
    SmallVector<ValueId> exitPhis;
    for (const UseId use : outside) {
      blocks.push_back(function_.blockOfUse(use));
    }
    while (!blocks.empty()) {
      const BlockId block = blocks.back();
      blocks.pop_back();
      if (std::exchange(visits_.grownTo(block).first, visit_) == visit_) {
        continue;
      }
      ValueId phi;
      for (const BlockId source : function_.predecessors(block)) {
        if (!loops.contains(loop, source)) {
          blocks.push_back(source);
        } else if (!phi) {
          phi = makeExitPhi(value, block);
        }
      }
      visits_[block].second = phi;
      if (!phi) {
        continue;
      }
      repair_.define(block, phi);
      exitPhis.push_back(phi);
    }
    for (const ValueId phi : exitPhis) {
      for (uint32_t index = 0; index < function_.incomingCount(phi); ++index) {
        if (!loops.contains(loop, function_.incomingBlock(phi, index))) {
          outside.push_back(function_.operandUse(phi, index * 2));
        }
      }
    }
    for (const UseId use : outside) {
      if (!visits_[function_.blockOfUse(use)].second) {
        repair_.need(function_.blockOfUse(use));
      }
    }
    repair_.solve();
    for (const UseId use : outside) {
      const BlockId block = function_.blockOfUse(use);
      function_.setUse(use, visits_[block].second ? visits_[block].second : repair_.valueAtStart(block));
    }
    pending_.insert(pending_.end(), repair_.newPhis().begin(), repair_.newPhis().end());
    return true;
  }

  SsaRepair repair_;
  std::vector<ValueId> pending_;
  // When a block was last met, and the exit phi that it got then.
  IdVector<BlockId, std::pair<uint32_t, ValueId>> visits_;
  uint32_t visit_ = 0;
  IdVector<LoopId, std::optional<BlockId>> soleExits_;
};

}  // namespace

bool closeLoops(Function& function, PassContext& context) {
  return LoopCloser(function, context).run();
}

}  // namespace passlens
