// Peels a loop's first iterations, so that what only they do folds away in the rest.
#include "core/passes/passes.h"
#include "core/transform/loop_editor.h"

namespace passlens {
namespace {

class LoopPeeler : public LoopEditor {
 public:
  using LoopEditor::LoopEditor;

 private:
  std::string_view refusal() const override { return "not peeled"; }

  // A phi that is the same from the second iteration on, or a test of whether a counter is at its start.
  bool firstIterationDiffers() const {
    for (const ValueId phi : function_.phis(header_)) {
      if (isInvariant(function_.incomingValueFor(phi, latch_))) {
        return true;
      }
      if (const std::optional<Counter> counter = recurrences_->findCounter(phi)) {
        for (const ValueId user : function_.users(phi)) {
          if (is(user, Opcode::ICmp) && isEquality(predicateOf(user)) && rightOf(user) == counter->start) {
            return true;
          }
        }
      }
    }
    return false;
  }

  bool visitLoop() override {
    constexpr uint32_t kThreshold = 60;
    const std::optional<uint32_t> forced = context_.parameter("count");
    if (!forced && hint("llvm.loop.disable_nonforced")) {
      return refuse("a hint forbids it");
    }
    if (!forced && !isInnermost()) {
      return refuse("it holds another loop, beside which its own first trip costs little");
    }
    if (!forced && !firstIterationDiffers()) {
      return refuse("its first iteration is like the others");
    }
    const uint32_t size = countInstructions(blocks_);
    if (!forced && size > (isForSize() ? 0 : kThreshold)) {
      return refuse("it has # instructions", {}, size);
    }
    const uint32_t count = forced.value_or(1);
    if (!mayCopy(blocks_) || !mayGrow(uint64_t{size} * count, forced.has_value())) {
      return false;
    }
    cloner_->clone({.region = blocks_,
                    .entering = {{preheader_, header_}},
                    .backToOriginal = {{latch_, header_}},
                    .copies = count,
                    .suffix = ".peel"});
    BlockId last = preheader_;
    for (uint32_t version = 1; version <= count; ++version) {
      for (const BlockId block : blocks_) {
        function_.moveBlockAfter(cloner_->blockIn(version, block), last);
        last = cloner_->blockIn(version, block);
        simplifyBlock(last);
      }
    }
    return report(
        count == 1 ? "peeled the first trip off the loop at {}" : "peeled the first # trips off the loop at {}",
        asValue(header_), count);
  }
};

}  // namespace

bool peelLoops(Function& function, PassContext& context) {
  return LoopPeeler(function, context).run();
}

}  // namespace passlens
