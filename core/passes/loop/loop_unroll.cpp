// Chains copies of a loop's body, and drops the exit tests that the trip count shows cannot leave. With as many copies
// as trips, no loop is left. Where the count is known only at run time, a copy of the loop first runs the odd trips.
#include "core/passes/passes.h"
#include "core/transform/loop_editor.h"

namespace passlens {
namespace {

class LoopUnroller : public LoopEditor {
 public:
  using LoopEditor::LoopEditor;

 private:
  static constexpr uint64_t kFullThreshold = 260;
  static constexpr uint64_t kMostCopies = 1024;
  static constexpr uint64_t kUsualCopies = 4;

  std::string_view refusal() const override { return "not unrolled"; }

  // How many copies the user or a hint asks for, or 0.
  uint64_t requestedCopies(uint64_t trips) const {
    if (const std::optional<uint32_t> given = context_.parameter("count")) {
      return *given;
    }
    if (hint("llvm.loop.unroll.disable")) {
      return 1;
    }
    if (const std::optional<uint64_t> count = hint("llvm.loop.unroll.count")) {
      return std::min(*count, kMostCopies);
    }
    if (hint("llvm.loop.unroll.full") || hint("llvm.loop.unroll.enable")) {
      return trips != 0 && trips <= kMostCopies ? trips : hint("llvm.loop.unroll.full") ? 0 : kUsualCopies;
    }
    return hint("llvm.loop.disable_nonforced") ? 1 : 0;
  }

  bool visitLoop() override {
    const std::optional<ExitTest> test = findExitTest();
    const std::optional<uint64_t> stays = test ? constantStayCount(*test) : std::nullopt;
    // How often the header runs; 0 if that is not known.
    const uint64_t trips = stays ? *stays + 1 : 0;
    const uint64_t size = countInstructions(blocks_);
    const uint64_t requested = requestedCopies(trips);
    uint64_t copies = trips != 0 && (requested == 0 || requested > trips) ? trips : requested;
    if (requested == 1 && trips != 1) {
      return refuse("a hint or the count asks for one copy");
    }
    if (copies == 0) {
      return refuse("its trip count is not a constant");
    }
    // The counter's step and its test fold away in each copy.
    if (requested == 0 && trips != 1 &&
        (trips > kMostCopies || (size - 2) * trips > (isForSize() ? size : kFullThreshold))) {
      return refuse("its # trips would take too much code", {}, trips);
    }
    // With a constant count, all threads make the same trips.
    const BlockId everyTrip[] = {header_, latch_};
    if (!mayCopy(blocks_, std::span<const BlockId>(everyTrip, trips != 0 && hasOneExit() ? 2 : 0)) ||
        !mayGrow(size * copies, requested != 0)) {
      return false;
    }
    const uint32_t width = test ? layout_.sizeInBits(typeOf(test->bound)) : 0;
    const bool hasRemainder =
        trips == 0 && test && copies <= lowMask(width) && !hint("llvm.loop.unroll.runtime.disable");
    if (copies == trips) {
      report("replaced the loop with its trips: #", {}, copies);
    } else {
      report(hasRemainder ? "unrolled # times, after a loop for the odd trips" : "unrolled # times", {}, copies);
    }
    // A hint is followed once, and not again wherever the function is inlined.
    AttachmentsId& attachments = function_[terminator(latch_)].attachments;
    attachments = module_.metadata.withAttachment(attachments, module_.strings.intern("llvm.loop"), {});
    if (hasRemainder) {
      runOddTripsFirst(*test, copies);
    }
    if (copies > 1) {
      cloner_->clone({.region = blocks_,
                      .intoCopy = {{latch_, header_}},
                      .backToOriginal = {{latch_, header_}},
                      .copies = static_cast<uint32_t>(copies) - 1,
                      .suffix = ".unroll"});
    }
    const uint64_t leaving = trips != 0 ? (trips - 1) % copies : copies - 1;
    for (uint32_t version = 0; version < copies && (trips != 0 || hasRemainder); ++version) {
      if (version != leaving || copies == trips) {
        const ValueId branch = version == 0 ? test->branch : cloner_->valueIn(version, test->branch);
        const ValueId condition = leftOf(branch);
        function_.setOperand(branch, 0, constants_.boolean(test->staysOn == (version != leaving)));
        eraseIfDead(condition);
      }
    }
    return true;
  }

  bool hasOneExit() const {
    uint32_t count = 0;
    for (const BlockId block : blocks_) {
      for (const BlockId successor : function_.successors(block)) {
        count += contains(successor) ? 0 : 1;
      }
    }
    return count == 1;
  }

  void runOddTripsFirst(const ExitTest& test, uint64_t copies) {
    ValueId stays = emitStayCount(test);
    Builder builder = inPreheader();
    // The loop may have left by another exit before it ever looked at its bound.
    stays = frozen(builder, stays);
    const ValueId divisor = numberLike(stays, copies);
    const ValueId odd = builder.binary(
        Opcode::URem, builder.binary(Opcode::Add, builder.binary(Opcode::URem, stays, divisor), 1), divisor);
    const ValueId hasOdd = builder.compare(Predicate::Ne, odd, 0);
    latch_ = splitEdge(latch_, header_, ".next");
    const ValueId left = builder.phi(header_, typeOf(odd));
    builder.placeBefore(terminator(latch_));
    const ValueId fewer = builder.binary(Opcode::Add, left, -1);
    const ValueId isDone = builder.compare(Predicate::Eq, fewer, 0);
    function_.addIncoming(left, odd, preheader_);
    function_.addIncoming(left, fewer, latch_);
    const BlockId entrance = addDetour(preheader_, hasOdd, ".odd");
    const BlockId handOver = addDetour(latch_, isDone, ".even");
    blocks_.push_back(latch_);
    blocks_.push_back(handOver);
    cloner_->clone({.region = blocks_,
                    .entering = {{entrance, header_}},
                    .backToOriginal = {{handOver, header_}},
                    .suffix = ".odd"});
    // The original does not count down.
    function_.replaceAllUses(left, poisonLike(left));
    replaceWithJump(terminator(latch_), header_);
    removePhiEntries(handOver, header_);
    function_.eraseBlock(handOver);
    blocks_.pop_back();
    eraseIfDead(left);
  }
};

}  // namespace

bool unrollLoops(Function& function, PassContext& context) {
  return LoopUnroller(function, context).run();
}

}  // namespace passlens
