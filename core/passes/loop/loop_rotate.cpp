// Copies a header that tests whether to leave in front of its loop. The loop then tests at its bottom, takes one branch
// an iteration, and is entered only if its body will run, which lets loads be hoisted from that.
#include "core/passes/passes.h"
#include "core/transform/loop_editor.h"

namespace passlens {
namespace {

class LoopRotator : public LoopEditor {
 public:
  using LoopEditor::LoopEditor;

 private:
  std::string_view refusal() const override { return "not rotated"; }

  bool leavesLoop(BlockId block) const {
    const ValueId branch = terminator(block);
    return is(branch, Opcode::Branch) &&
           contains(function_.successor(branch, 0)) != contains(function_.successor(branch, 1));
  }

  bool visitLoop() override {
    constexpr uint32_t kThreshold = 16;
    const BlockId beforeLatch = function_.singlePredecessor(latch_);
    if (leavesLoop(latch_) || (is(function_[latch_].first, Opcode::Jump) && beforeLatch && leavesLoop(beforeLatch))) {
      return false;
    }
    if (!leavesLoop(header_)) {
      return refuse("its header does not test whether to leave");
    }
    const std::span<const BlockId> region(&header_, 1);
    if (const uint32_t size = countInstructions(region); size > context_.parameter("threshold").value_or(kThreshold)) {
      return refuse("its header has # instructions", {}, size);
    }
    if (!mayCopy(region)) {
      return false;
    }
    report("moved the loop's test to its bottom");
    cloner_->clone({.region = region, .entering = {{preheader_, header_}}, .suffix = ".guard"});
    const BlockId guard = cloner_->blockIn(1, header_);
    function_.moveBlockAfter(guard, preheader_);
    function_.moveBlockAfter(header_, latch_);
    simplifyBlock(guard);
    const StringId kind = knownName("llvm.loop");
    AttachmentsId& attachments = function_[terminator(header_)].attachments;
    attachments = module_.metadata.withAttachment(
        attachments, kind, module_.metadata.attached(function_[terminator(latch_)].attachments, kind));
    return true;
  }
};

}  // namespace

bool rotateLoops(Function& function, PassContext& context) {
  return LoopRotator(function, context).run();
}

}  // namespace passlens
