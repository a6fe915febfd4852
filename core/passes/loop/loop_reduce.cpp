// Makes a loop's addresses cheap. One that is linear in a counter becomes a fixed base indexed by that counter, where
// an addressing mode can scale it, and otherwise a pointer that steps; or, where there are many, a fixed base with an
// offset that all of its stride share. Products of a counter become counters too, and a
// counter that is left with only the exit test counts down to zero, which needs no comparison. Any other is tested for
// reaching its last value, after its step, so that the value before the step need not be kept.
#include <algorithm>

#include "core/description/machine_description.h"
#include "core/passes/passes.h"
#include "core/transform/loop_editor.h"

namespace passlens {
namespace {

class StrengthReducer : public LoopEditor {
 public:
  using LoopEditor::LoopEditor;

 private:
  // Each takes a register throughout the loop.
  static constexpr uint32_t kMostCounters = 5;
  // A base mostly takes the place of an invariant part of its index, and costs only a load where it is spilled.
  static constexpr uint32_t kMostCandidates = 16;

  struct Candidate {
    ValueId value;
    SmallVector<ValueId, 16> parts;
  };

  std::string_view refusal() const override { return "no multiplication is replaced"; }

  bool visitLoop() override {
    std::optional<ExitTest> test = isInnermost() ? recurrences_->findExitTest() : std::nullopt;
    if (test && !test->counter.phi) {
      test.reset();
    }
    findCandidates();
    offsets_.clear();
    isCrowded_ = candidates_.size() > kMostCounters;
    if (const size_t count = isCrowded_ ? countStrides() : 0; count > kMostCounters) {
      return refuse("# more counters would take too many registers", {}, count);
    }
    const bool prefersPointers =
        !isCrowded_ && context_.machine->costs.pointerStep == 0 && test && servesOnly(*test, candidates_);
    bool changed = false;
    for (const Candidate& candidate : candidates_) {
      changed |= reduce(candidate.value, prefersPointers);
    }
    return (test && (countDown(*test) || testForLast(*test))) || changed;
  }

  // The counters that are needed if addresses share theirs.
  size_t countStrides() {
    if (candidates_.size() > kMostCandidates) {
      return candidates_.size();
    }
    size_t products = 0;
    for (const Candidate& candidate : candidates_) {
      if (typeOf(candidate.value) == kPointer) {
        offsetFor(recurrences_->of(candidate.value)->coefficient(header_, 1));
      } else {
        ++products;
      }
    }
    return products + offsets_.size();
  }

  // No id until its counter is made.
  ValueId& offsetFor(const Polynomial& stride) {
    const auto found =
        std::ranges::find_if(offsets_, [&](const auto& offset) { return (offset.first - stride).terms().empty(); });
    return (found != offsets_.end() ? *found : offsets_.emplace_back(stride, ValueId())).second;
  }

  ValueId addCounter(Builder builder, ValueId first, const Polynomial& stride) {
    const ValueId step = emitInteger(stride);
    builder.setPosition(function_.before(terminator(latch_)));
    const ValueId counter = builder.phi(header_, typeOf(first));
    const ValueId next = typeOf(first) == kPointer ? builder.elementPointer(kI8, counter, step)
                                                   : builder.binary(Opcode::Add, counter, step);
    function_.addIncoming(counter, first, preheader_);
    function_.addIncoming(counter, next, latch_);
    return counter;
  }

  // Whether an address or an integer moves by the same amount in each trip. The counters and instructions of the loop
  // that it is made of are added to `parts`.
  bool isProgression(ValueId value, SmallVector<ValueId, 16>& parts) const {
    if (widthOf(value) > 64 || !recurrences_->linear(value)) {
      return false;
    }
    const uint32_t first = parts.size();
    parts.push_back(value);
    for (uint32_t next = first; next < parts.size(); ++next) {
      const ValueId part = parts[next];
      if (is(part, Opcode::Phi)) {
        if (!recurrences_->findCounter(part)) {
          return false;
        }
        continue;
      }
      for (const ValueId source : function_.operands(part)) {
        if (!isInvariant(source) && !parts.contains(source)) {
          parts.push_back(source);
        }
      }
    }
    return true;
  }

  // In a block that may be skipped, a product can be cheaper than a sum in every iteration.
  void findCandidates() {
    candidates_.clear();
    const BlockId beforeLatch = function_.singlePredecessor(latch_);
    for (const BlockId block : blocks_) {
      if ((block != header_ && block != latch_ && block != beforeLatch) || nest_->loopOf(block) != loop_) {
        continue;
      }
      // Users come first, so that a part of a candidate is known as such.
      for (ValueId value = terminator(block); value && candidates_.size() <= kMostCandidates;
           value = function_[value].previous) {
        const bool isAddress = is(value, Opcode::GetElementPtr) && !isNumber(rightOf(value));
        Candidate candidate{value};
        if ((isAddress || is(value, Opcode::Mul)) && !feedsOnly(value, candidates_) &&
            isProgression(value, candidate.parts) && (isAddress || candidate.parts.size() > 1)) {
          candidates_.push_back(std::move(candidate));
        }
      }
    }
  }

  bool feedsOnly(ValueId value, std::span<const Candidate> candidates, std::span<const ValueId> others = {}) const {
    for (const ValueId user : function_.users(value)) {
      const auto holdsUser = [&](const Candidate& candidate) { return candidate.parts.contains(user); };
      if (std::find(others.begin(), others.end(), user) == others.end() &&
          std::none_of(candidates.begin(), candidates.end(), holdsUser)) {
        return false;
      }
    }
    return true;
  }

  // Whether the tested counter has no other work than the test and these candidates.
  bool servesOnly(const ExitTest& test, std::span<const Candidate> candidates) const {
    const ValueId own[] = {test.counter.phi, test.counter.next, leftOf(test.branch)};
    return function_.hasOneUse(own[2]) && feedsOnly(own[0], candidates, own) && feedsOnly(own[1], candidates, own);
  }

  // The one integer counter among the parts, or no id.
  ValueId soleCounter(std::span<const ValueId> parts) const {
    ValueId counter;
    for (const ValueId part : parts) {
      if (!is(part, Opcode::Phi)) {
        continue;
      }
      if (typeOf(part) == kPointer || (counter && counter != part)) {
        return {};
      }
      counter = part;
    }
    return counter;
  }

  bool reduce(ValueId value, bool prefersPointers) {
    // An earlier candidate may have been a part of this one, or the last user of it.
    SmallVector<ValueId, 16> parts;
    if (!function_.isInstruction(value) || !isProgression(value, parts)) {
      return false;
    }
    const bool isAddress = typeOf(value) == kPointer;
    // A pointer counter with a fixed index is what an addressing mode takes.
    if (isAddress && is(leftOf(value), Opcode::Phi) && isInvariant(rightOf(value))) {
      return false;
    }
    const Polynomial stride = recurrences_->of(value)->coefficient(header_, 1);
    const std::optional<Counter> counter = recurrences_->findCounter(soleCounter(parts));
    const int64_t bytes = stride.smallConstant(32).value_or(0);
    const int64_t scale =
        counter && widthOf(counter->phi) == stride.width() && bytes % counter->step == 0 ? bytes / counter->step : 0;
    const bool isIndexed =
        isAddress && !prefersPointers && scale > 0 && scale <= 8 && std::has_single_bit(static_cast<uint64_t>(scale));
    if (isIndexed && parts.size() == 2) {
      return false;
    }
    // A lone offset goes into the base, so that the access is at the address itself.
    if (isAddress && function_.hasOneUse(value)) {
      const ValueId user = function_.firstUser(value);
      value =
          isWithNumber(user, Opcode::GetElementPtr) && !isInvariant(user) && isProgression(user, parts) ? user : value;
    }
    Polynomial start = recurrences_->of(value)->coefficient(header_, 0);
    if (isIndexed) {
      start = start - (*recurrences_->of(counter->start) * Polynomial::number(start.width(), scale));
    }
    const ValueId first = emit(start, typeOf(value));
    Builder builder(function_, value);
    ValueId replacement = first;
    if (isIndexed) {
      applied(lineOf(value), "{} is now a fixed base with the counter as its index", value);
      const TypeId element = types_.array(kI8, static_cast<uint64_t>(scale));
      replacement = builder.elementPointer(element, first, counter->phi);
    } else if (isCrowded_ && isAddress && !stride.terms().empty()) {
      applied(lineOf(value), "{} is now a fixed base, with an offset that it shares with others of its stride", value);
      ValueId& offset = offsetFor(stride);
      offset = offset ? offset : addCounter(builder, constants_.zero(types_.integer(stride.width())), stride);
      replacement = builder.elementPointer(kI8, first, offset);
    } else if (!stride.terms().empty()) {
      applied(lineOf(value), "{} is now a counter of its own", value);
      replacement = addCounter(builder, first, stride);
    }
    if (replacement != first) {
      function_[replacement].name = function_[value].name;
    }
    function_.replaceAllUses(value, replacement);
    eraseIfDead(value);
    return true;
  }

  // A counter with a longer step, which is tested for reaching its bound, gives way to its distance from that.
  bool countDown(const ExitTest& test) {
    const Counter& counter = test.counter;
    const bool isStriding = !test.isUnit() && test.predicate == Predicate::Ne && test.testsNext();
    const bool isPlain = isSmallInteger(typeOf(counter.phi)) && (test.isUnit() || isStriding);
    if (!isPlain || (test.predicate == Predicate::Ne && constants_.isZero(test.bound)) || !servesOnly(test, {})) {
      return false;
    }
    const ValueId trips =
        emitInteger(isStriding ? *recurrences_->of(test.bound) - *recurrences_->of(counter.start)
                               : emitStayCount(test).stays + Polynomial::number(widthOf(counter.phi), 1));
    const ValueId condition = leftOf(test.branch);
    Builder builder(function_, condition);
    builder.setPosition(function_.before(test.branch));
    const ValueId left = builder.phi(header_, typeOf(trips));
    const ValueId fewer = builder.binary(Opcode::Add, left, isStriding ? wrappingNegate(counter.step) : -1);
    function_[left].name = derivedName(function_[counter.phi].name, ".left");
    function_.addIncoming(left, trips, preheader_);
    function_.addIncoming(left, fewer, latch_);
    function_.setOperand(test.branch, 0, builder.compare(test.staysOn ? Predicate::Ne : Predicate::Eq, fewer, 0));
    eraseIfDead(condition);
    return report("{} only counts the trips, so it now counts down to zero", counter.phi);
  }

  bool testForLast(const ExitTest& test) {
    const Counter& counter = test.counter;
    const ValueId condition = leftOf(test.branch);
    const std::optional<StayCount> count = recurrences_->stayCount(test);
    // A longer step may come to its last value sooner, by wrapping around.
    if ((test.predicate == Predicate::Ne && test.testsNext()) || !count || !test.isUnit() ||
        !isSmallInteger(typeOf(counter.phi)) || !function_.hasOneUse(condition) ||
        (blockOf(counter.next) != blockOf(test.branch) && blockOf(counter.next) != header_)) {
      return false;
    }
    if (!test.testsNext()) {
      function_[counter.next].flags &= ~kPoisonFlags;
    }
    const Polynomial steps = count->stays + Polynomial::number(widthOf(counter.phi), 1);
    const ValueId last =
        emitInteger(*recurrences_->of(counter.start) + (steps * Polynomial::number(steps.width(), counter.step)));
    Builder builder(function_, condition);
    builder.setPosition(function_.before(test.branch));
    const ValueId isLast = builder.compare(test.staysOn ? Predicate::Ne : Predicate::Eq, counter.next, last);
    function_[isLast].name = function_[condition].name;
    function_.replaceAndErase(condition, isLast);
    return report("the loop now ends when {} reaches its last value", counter.next);
  }

  std::vector<Candidate> candidates_;
  bool isCrowded_ = false;
  // By stride.
  std::vector<std::pair<Polynomial, ValueId>> offsets_;
};

}  // namespace

bool reduceStrength(Function& function, PassContext& context) {
  return StrengthReducer(function, context).run();
}

}  // namespace passlens
