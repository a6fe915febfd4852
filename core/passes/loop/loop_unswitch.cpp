// Tests a condition that the loop cannot change once, in front of it, and has a copy of the loop for each answer.
#include "core/passes/passes.h"
#include "core/transform/loop_editor.h"

namespace passlens {
namespace {

class LoopUnswitcher : public LoopEditor {
 public:
  using LoopEditor::LoopEditor;

 private:
  std::string_view refusal() const override { return "not unswitched"; }

  ValueId findBranch() const {
    for (const BlockId block : blocks_) {
      const ValueId branch = terminator(block);
      if ((is(branch, Opcode::Branch) ||
           (is(branch, Opcode::Switch) && function_.caseCount(branch) != 0 && context_.parameter("threshold"))) &&
          isLocal(leftOf(branch)) && isInvariant(leftOf(branch))) {
        return branch;
      }
    }
    return {};
  }

  bool visitLoop() override {
    constexpr uint32_t kThreshold = 60;
    const ValueId branch = findBranch();
    if (!branch) {
      return refuse("no branch in it has an unchanging condition");
    }
    const std::optional<uint32_t> forced = context_.parameter("threshold");
    const uint32_t size = countInstructions(blocks_);
    if (!forced && hint("llvm.loop.disable_nonforced")) {
      return refuse("a hint forbids it");
    }
    if (size > forced.value_or(isForSize() ? 0 : kThreshold)) {
      return refuse("it has # instructions", {}, size);
    }
    if (!mayCopy(blocks_) || !mayGrow(size, forced.has_value())) {
      return false;
    }
    const ValueId subject = leftOf(branch);
    const bool isSwitch = is(branch, Opcode::Switch);
    const ValueId chosen = isSwitch ? function_.caseValue(branch, 0) : constants_.boolean(true);
    report("made one loop for each outcome of {}", subject);
    // The loop may never have reached the branch, so its condition may be poison.
    Builder builder = inPreheader();
    const ValueId value = isAlwaysReached(branch) ? subject : frozen(builder, subject);
    const BlockId entrance =
        addDetour(preheader_, isSwitch ? builder.compare(Predicate::Eq, value, chosen) : value, ".when");
    cloner_->clone({.region = blocks_, .entering = {{entrance, header_}}, .suffix = ".when"});
    for (const BlockId block : blocks_) {
      substitute(cloner_->blockIn(1, block), subject, chosen);
      if (!isSwitch) {
        substitute(block, subject, constants_.boolean(false));
      }
    }
    return true;
  }

  bool isAlwaysReached(ValueId branch) const {
    for (const ValueId instruction : function_.instructions(header_)) {
      if (instruction == branch || mayNotReachNext(function_, instruction)) {
        return instruction == branch;
      }
    }
    return false;
  }

  void substitute(BlockId block, ValueId subject, ValueId constant) {
    for (const ValueId instruction : function_.instructions(block)) {
      if (function_.operandCount(instruction) != 0 && leftOf(instruction) == subject && !is(instruction, Opcode::Phi)) {
        function_.setOperand(instruction, 0, constant);
      }
    }
  }
};

}  // namespace

bool unswitchLoops(Function& function, PassContext& context) {
  return LoopUnswitcher(function, context).run();
}

}  // namespace passlens
