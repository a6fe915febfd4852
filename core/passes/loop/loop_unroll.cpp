// Chains copies of a loop's body, and drops the exit tests that the trip count shows cannot leave. With as many copies
// as trips, no loop is left. Where the count is known only at run time, a copy of the loop first runs the odd trips.
#include "core/analysis/addresses.h"
#include "core/description/growth_costs.h"
#include "core/ir/constant_folding.h"
#include "core/ir/effects.h"
#include "core/passes/passes.h"
#include "core/transform/loop_editor.h"

namespace passlens {
namespace {

class LoopUnroller : public LoopEditor {
 public:
  using LoopEditor::LoopEditor;

  // A loop's size shows only once those within it have been unrolled, and an inner loop's count may be constant only
  // in the copies of the outer one. So a nest takes several rounds.
  bool run() {
    constexpr uint32_t kMostRounds = 5;
    bool changed = false;
    for (uint32_t round = 0; round == 0 || (round < kMostRounds && revisited_.size() != 0); ++round) {
      revisited_.clear();
      isFirstRound_ = round == 0;
      changed |= LoopEditor::run();
      // The counters become constants, as the next round and `sroa` need them.
      if (std::exchange(hasUnrolledFully_, false)) {
        for (const BlockId block : context_.graph().reversePostorder()) {
          simplifyBlock(block);
        }
        tidyFlow();
      }
    }
    return changed;
  }

 private:
  static constexpr uint64_t kMostCopies = 1024;
  static constexpr uint64_t kUsualCopies = 4;
  static constexpr uint64_t kLargestSlot = 512;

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

  // The instructions that each copy keeps, where the counters are constants. Tables of constants are then read now, and
  // `sroa` makes registers of slots. Nothing where neither is gained.
  std::optional<uint64_t> sizeOnceFolded(uint64_t size) const {
    IntegerMap<bool> folds;
    const auto isKnown = [&](ValueId value) { return isConstant(value) || folds.lookup(value.index); };
    uint64_t saved = 0;
    bool isWorthwhile = false;
    for (const BlockId block : blocks_) {
      for (const ValueId value : function_.instructions(block)) {
        bool vanishes = isPure(opcode(value)) || is(value, Opcode::Branch);
        for (const ValueId source : function_.operands(value)) {
          const bool isBase = is(value, Opcode::GetElementPtr) && source == leftOf(value) && isInvariant(source);
          vanishes = vanishes && (isKnown(source) || isBlockValue(source) || isBase);
        }
        if (const std::optional<Counter> counter = recurrences_->findCounter(value)) {
          folds[value.index] = isConstant(counter->start) || typeOf(value) == kPointer;
        } else if (isSimpleAccess(value) && isKnown(pointerOf(value))) {
          const ValueId base = splitAddress(function_, pointerOf(value)).base;
          const GlobalId table = module_.asGlobal(base);
          folds[value.index] = table && module_.globals[table].isConstant && module_.globals[table].initializer;
          vanishes =
              isKnown(value) || (is(base, Opcode::Alloca) && objectSize(function_, base).value_or(0) <= kLargestSlot);
          isWorthwhile |= vanishes;
        } else {
          folds[value.index] = vanishes;
        }
        saved += vanishes ? 1 : 0;
      }
    }
    return isWorthwhile ? std::optional(size - saved) : std::nullopt;
  }

  // Where accesses must be aligned, one that is not goes in parts, each with a shift and an `or`.
  uint64_t sizeOfSplitAccesses() const {
    constexpr uint64_t kForEachPart = 3;
    uint64_t size = 0;
    for (const BlockId block : blocks_) {
      for (const ValueId value : function_.instructions(block)) {
        if (isAccess(value) && types_.isInteger(typeOf(accessedValue(value)))) {
          const uint64_t parts = layout_.storeSize(typeOf(accessedValue(value))) / function_[value].alignment();
          size += parts > 1 ? kForEachPart * (parts - 1) : 0;
        }
      }
    }
    return size;
  }

  bool fullUnrollingPays(uint64_t size, uint64_t trips) const {
    constexpr uint64_t kMostBoost = 4;
    if (trips > kMostCopies) {
      return false;
    }
    // The counter's step and its test fold away in each copy.
    const uint64_t total = (size - 2) * trips;
    if (isForSize()) {
      return total <= size;
    }
    const GrowthCosts costs = growthCostsOf(*context_.machine);
    if (total <= costs.unrolledSize) {
      return true;
    }
    const std::optional<uint64_t> folded = total <= kMostBoost * costs.foldedSize ? sizeOnceFolded(size) : std::nullopt;
    return folded && *folded * trips <= costs.foldedSize;
  }

  // Whether copies would wait for their loads together. A loop over a slot is left whole, for its count may yet become
  // a constant.
  bool overlapsLoads() const {
    bool loads = false;
    for (const ValueId instruction : function_.instructions(header_)) {
      if (isSimpleAccess(instruction)) {
        if (is(splitAddress(function_, pointerOf(instruction)).base, Opcode::Alloca)) {
          return false;
        }
        loads |= is(instruction, Opcode::Load);
      } else if (!isPure(opcode(instruction)) && mayWriteMemory(function_, instruction)) {
        return false;
      }
    }
    return loads;
  }

  // Copies save a test and a step for each, which counts only beside a short straight body.
  uint64_t copiesThatPay(const std::optional<ExitTest>& test, uint64_t size) const {
    const std::optional<uint32_t> given = context_.parameter("runtime");
    const uint64_t longestBody = given.value_or(isFirstRound_ ? growthCostsOf(*context_.machine).overlappedBody : 0);
    const bool isStraight = blocks_.size() == 1 || (blocks_.size() == 2 && is(function_[latch_].first, Opcode::Jump));
    if (!test || !isStraight || size > longestBody || isForSize() || hint("llvm.loop.unroll.runtime.disable")) {
      return 0;
    }
    if (!given) {
      return overlapsLoads() ? kUsualCopies : 0;
    }
    for (const ValueId instruction : function_.instructions(header_)) {
      if (isDivision(opcode(instruction)) ||
          (isCall(opcode(instruction)) && !isArithmeticIntrinsic(function_.intrinsic(instruction)))) {
        return 0;
      }
    }
    return 2 * size <= longestBody ? kUsualCopies : 2;
  }

  // The number that a value is while `phi` is `current`, or no id. It recurses `depth` deep.
  ValueId numberWhile(ValueId value, ValueId phi, ValueId current, uint32_t depth = 4) const {
    if (value == phi || isConstant(value)) {
      return value == phi ? current : isNumber(value) ? value : ValueId();
    }
    if (depth == 0 || !function_.isInstruction(value) || !isPure(opcode(value)) || is(value, Opcode::Phi)) {
      return {};
    }
    SmallVector<ValueId> operands;
    for (const ValueId source : function_.operands(value)) {
      operands.push_back(numberWhile(source, phi, current, depth - 1));
      if (!operands.back()) {
        return {};
      }
    }
    const ValueId result = foldConstant(function_, function_[value], operands);
    return result && isNumber(result) ? result : ValueId();
  }

  // The count of a loop whose last test depends only on a phi that starts as a number, and that test; or 0.
  uint64_t followTrips(std::optional<ExitTest>& test) const {
    const uint32_t most = growthCostsOf(*context_.machine).followedTrips;
    const BlockId last = is(terminator(latch_), Opcode::Jump) ? function_.singlePredecessor(latch_) : latch_;
    if (most == 0 || !last || nest_->loopOf(last) != loop_ || !is(terminator(last), Opcode::Branch)) {
      return 0;
    }
    const ValueId branch = terminator(last);
    const bool staysOn = contains(targetFor(branch, constants_.boolean(true)));
    if (staysOn == contains(targetFor(branch, constants_.boolean(false)))) {
      return 0;
    }
    for (ValueId phi = function_[header_].first; is(phi, Opcode::Phi); phi = function_[phi].next) {
      ValueId current = function_.incomingValueFor(phi, preheader_);
      for (uint32_t trips = 1; trips <= most && current && isNumber(current); ++trips) {
        const ValueId truth = numberWhile(leftOf(branch), phi, current);
        if (truth == constants_.boolean(!staysOn)) {
          test = {.branch = branch, .staysOn = staysOn, .first = Polynomial::number(widthOf(phi), 0)};
          return trips;
        }
        current = truth ? numberWhile(function_.incomingValueFor(phi, latch_), phi, current) : ValueId();
      }
    }
    return 0;
  }

  bool visitLoop() override {
    if (!isInnermost() &&
        std::any_of(blocks_.begin(), blocks_.end(), [&](BlockId block) { return revisited_.lookup(block.index); })) {
      return false;
    }
    std::optional<ExitTest> test = recurrences_->findExitTest();
    const std::optional<WideInteger> stays = test ? recurrences_->constantStayCount(*test) : std::nullopt;
    // How often the header runs; 0 if that is not known.
    const uint64_t trips = stays && stays->fitsUnsigned(64) ? stays->low64() + 1 : test ? 0 : followTrips(test);
    const uint64_t size = countInstructions(blocks_) + (context_.machine->needsAlignment ? sizeOfSplitAccesses() : 0);
    const uint64_t requested = requestedCopies(trips);
    uint64_t copies = trips != 0 && (requested == 0 || requested > trips) ? trips : requested;
    if (requested == 1 && trips != 1) {
      return refuse("a hint or the count asks for one copy");
    }
    if (requested == 0 && trips != 1 && (trips == 0 || !fullUnrollingPays(size, trips))) {
      copies = !explained_.contains(header_) ? copiesThatPay(test, size) : 0;
    }
    if (copies == 0) {
      return explained_.insert(header_) && (trips == 0 ? refuse("its trip count is not a constant")
                                                       : refuse("its # trips would take too much code", {}, trips));
    }
    // With a constant count, all threads make the same trips.
    const BlockId everyTrip[] = {header_, latch_};
    if (!mayCopy(blocks_, std::span<const BlockId>(everyTrip, trips != 0 && hasOneExit() ? 2 : 0)) ||
        !mayGrow(size * copies, requested != 0)) {
      return false;
    }
    const uint32_t width = test ? test->first.width() : 0;
    const bool hasRemainder =
        trips == 0 && test && copies <= lowMask(width) && !hint("llvm.loop.unroll.runtime.disable");
    if (copies == trips) {
      report(trips == 1 ? "replaced the loop at {} with its one trip" : "replaced the loop at {} with its # trips",
             asValue(header_), copies);
      hasUnrolledFully_ = true;
      if (requested == 0 && ((*nest_)[loop_].parent || !isInnermost())) {
        revisited_[header_.index] = true;
      }
    } else {
      report(hasRemainder ? "unrolled # times, after a loop for the odd trips" : "unrolled # times", {}, copies);
    }
    // A hint is followed once, and not again wherever the function is inlined.
    AttachmentsId& attachments = function_[terminator(latch_)].attachments;
    attachments = module_.metadata.withAttachment(attachments, knownName("llvm.loop"), {});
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
    ValueId stays = emitInteger(emitStayCount(test).stays);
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

  bool isFirstRound_ = true;
  bool hasUnrolledFully_ = false;
  // The headers of the loops that have had their remark.
  BitSet explained_;
  // The headers of the loops of nests that this round has unrolled fully.
  IntegerMap<bool> revisited_;
};

}  // namespace

bool unrollLoops(Function& function, PassContext& context) {
  return LoopUnroller(function, context).run();
}

}  // namespace passlens
