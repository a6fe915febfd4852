// Simplifies a loop's counters: merges equal ones and their tests, gives those that are extended in every iteration the
// wider type, and computes what they and the sums of them end as, so that a loop which only counts can go.
#include <algorithm>

#include "core/analysis/conditions.h"
#include "core/analysis/value_facts.h"
#include "core/analysis/value_words.h"
#include "core/description/growth_costs.h"
#include "core/passes/passes.h"
#include "core/transform/loop_editor.h"

namespace passlens {
namespace {

class CounterSimplifier : public LoopEditor {
 public:
  using LoopEditor::LoopEditor;

 private:
  std::string_view refusal() const override { return "no counter is simplified"; }

  bool visitLoop() override {
    constexpr size_t kMostCounters = 32;
    const std::vector<Edge> exits = findExits();
    bool changed = false;
    for (const Edge exit : exits) {
      changed |= mergeBounds(terminator(exit.from));
    }
    const std::optional<ExitTest> test = recurrences_->findExitTest();
    if (test && removeIdleLoop(*test)) {
      return true;
    }
    if (test) {
      changed |= exits.size() == 1 ? replaceKnownResults(*test) : removeLaterExits(*test, exits);
    }
    std::vector<Counter> counters;
    for (const ValueId phi : function_.phis(header_)) {
      const std::optional<Counter> counter =
          counters.size() < kMostCounters ? recurrences_->findCounter(phi) : std::nullopt;
      if (counter && mergeWithEarlier(*counter, counters)) {
        changed = true;
      } else if (counter) {
        counters.push_back(*counter);
      }
    }
    for (const Counter& found : counters) {
      // Merging may have dropped flags.
      Counter counter = *recurrences_->findCounter(found.phi);
      if (test && test->counter.phi == counter.phi) {
        learnFromTest(counter, *test);
      }
      changed |= widen(counter);
    }
    return changed;
  }

  // `i < a && i < b` is `i < min(a, b)`, which takes one comparison in each trip, and gives a trip count.
  bool mergeBounds(ValueId branch) {
    const ValueId condition = is(branch, Opcode::Branch) ? leftOf(branch) : ValueId();
    const bool isAnd = static_cast<bool>(secondCondition(function_, condition, true));
    const ValueId second = secondCondition(function_, condition, isAnd);
    const ValueId first = second ? leftOf(condition) : ValueId();
    if (!isSoleUse(first, Opcode::ICmp) || !isSoleUse(second, Opcode::ICmp) ||
        predicateOf(first) != predicateOf(second) || isEquality(predicateOf(first)) ||
        leftOf(first) != leftOf(second) || isInvariant(leftOf(first)) || !types_.isInteger(typeOf(leftOf(first))) ||
        !isInvariant(rightOf(first)) || !isInvariant(rightOf(second))) {
      return false;
    }
    const Predicate predicate = predicateOf(first);
    const bool takesLeast = (toUnsigned(predicate) >= Predicate::Ult) == isAnd;
    const Intrinsic extreme = isSigned(predicate) ? (takesLeast ? Intrinsic::SMin : Intrinsic::SMax)
                                                  : (takesLeast ? Intrinsic::UMin : Intrinsic::UMax);
    applied(lineOf(condition), "{} is now compared with one bound, which is chosen before the loop", leftOf(first));
    // The first comparison may have kept the second's bound from being used.
    Builder builder = inPreheader();
    const ValueId other = frozen(builder, rightOf(second));
    const ValueId bound = folded(builder.intrinsic(extreme, typeOf(other), {rightOf(first), other}));
    function_.replaceAndErase(condition, Builder(function_, condition).compare(predicate, leftOf(first), bound));
    function_.erase(first);
    function_.erase(second);
    return true;
  }

  // A test that would leave only after the loop's last trip never does.
  bool removeLaterExits(const ExitTest& test, std::span<const Edge> exits) {
    const std::optional<WideInteger> stays = recurrences_->constantStayCount(test);
    bool changed = false;
    for (const Edge exit : stays ? exits : std::span<const Edge>()) {
      const std::optional<ExitTest> other = recurrences_->readExitTest(exit.from);
      const std::optional<WideInteger> longer = other ? recurrences_->constantStayCount(*other) : std::nullopt;
      if (longer && stays->limitedTo(UINT64_MAX) < longer->limitedTo(UINT64_MAX)) {
        const ValueId condition = leftOf(other->branch);
        changed = applied(lineOf(other->branch), "{} never leaves the loop, which ends sooner, after # trips",
                          condition, stays->low64() + 1);
        function_.setOperand(other->branch, 0, constants_.boolean(other->staysOn));
        eraseIfDead(condition);
      }
    }
    return changed;
  }

  // While the loop stays, a last value is worth computing only if that costs next to nothing.
  bool replaceKnownResults(const ExitTest& test) {
    const std::optional<StayCount> count = recurrences_->stayCount(test);
    if (!count || (typeOf(test.tested) == kPointer && !count->stays.constant())) {
      return false;
    }
    bool changed = false;
    for (const ValueId result : findResults()) {
      const std::optional<Polynomial> varying = recurrences_->linear(result);
      if (!varying || !varying->coefficient(header_, 1).constant() ||
          (varying->width() != count->stays.width() && !count->stays.constant())) {
        continue;
      }
      const Polynomial last = emitLast(*varying, *count);
      const std::span<const Term> terms = last.terms();
      const bool isAtHand = terms.size() == 1 && terms[0].coefficient.isOne() && terms[0].factors.size() == 1 &&
                            typeOf(terms[0].factors[0].value) == typeOf(result);
      const bool isOffset = typeOf(result) == kPointer && terms.size() == 2 && count->stays.constant() &&
                            std::ranges::any_of(terms, [](const Term& term) { return term.factors.empty(); });
      if (isAtHand || isOffset || last.constant()) {
        const ValueId replacement = emit(last, typeOf(result));
        context_.remarks().applied(lineOf(result), [&] {
          return "after the loop, " + nameInWords(function_, result) + " is " + nameInWords(function_, replacement);
        });
        replaceOutside(result, replacement);
        changed = true;
      }
    }
    return changed;
  }

  bool mergeWithEarlier(const Counter& counter, std::span<const Counter> earlier) {
    for (const Counter& other : earlier) {
      if (other.start == counter.start && other.step == counter.step) {
        function_[other.next].flags &= flagsOf(counter.next);
        report("{} always equals another counter", counter.phi);
        function_.replaceAndErase(counter.phi, other.phi);
        return true;
      }
    }
    return false;
  }

  // A counter that rises by one, and goes on only while its next value is below something, cannot wrap.
  void learnFromTest(Counter& counter, const ExitTest& test) const {
    if (counter.step != 1 || !test.testsNext() || !isNumber(counter.start)) {
      return;
    }
    if (toUnsigned(test.predicate) != Predicate::Ult) {
      counter.keepsUnsigned |=
          test.predicate == Predicate::Ne && isNumber(test.bound) && number(counter.start) < number(test.bound);
      return;
    }
    const WideInteger start = constants_.bits(counter.start);
    counter.keepsSigned |= isSigned(test.predicate) && !start.isSignedMaximum();
    counter.keepsUnsigned |= !isSigned(test.predicate) && !start.isAllOnes();
  }

  struct Widening {
    TypeId type;
    bool isSigned;
  };

  // `isPositive` says that the narrow value's two extensions are the same.
  bool isMatchingExtension(ValueId user, const Widening& widening, bool isPositive) const {
    return isExtension(user) && typeOf(user) == widening.type &&
           (isPositive || has(user, kNonNegative) || is(user, Opcode::SExt) == widening.isSigned);
  }

  // Arithmetic with an invariant, which cannot wrap, so that it can as well be done in the wide type.
  bool commutesWithExtension(ValueId user, const Widening& widening) const {
    const bool isArithmetic = isWrappingArithmetic(opcode(user)) || isWithNumber(user, Opcode::Shl);
    return isArithmetic && has(user, widening.isSigned ? kNoSignedWrap : kNoUnsignedWrap) && !isInvariant(user) &&
           isInvariant(leftOf(user)) != isInvariant(rightOf(user));
  }

  bool leadsToExtension(ValueId value, const Widening& widening, bool isPositive, uint32_t depth) const {
    for (const ValueId user : function_.users(value)) {
      if ((isMatchingExtension(user, widening, isPositive) && !isInvariant(user)) ||
          (depth != 0 && commutesWithExtension(user, widening) && leadsToExtension(user, widening, false, depth - 1))) {
        return true;
      }
    }
    return false;
  }

  bool widen(const Counter& counter) {
    constexpr uint32_t kDepth = 3;
    const Widening widening{types_.integer(layout_.indexBits()), counter.keepsSigned};
    if (!isSmallInteger(typeOf(counter.phi)) || widthOf(counter.phi) >= layout_.indexBits() ||
        !growthCostsOf(*context_.machine).widensCounters) {
      return false;
    }
    const bool isPositive =
        counter.keepsSigned && counter.step > 0 && factsOf(function_, counter.start).isNonNegative();
    const bool mayWrap = !counter.keepsSigned && !counter.keepsUnsigned;
    if (!leadsToExtension(counter.phi, widening, isPositive || mayWrap, kDepth) &&
        !leadsToExtension(counter.next, widening, isPositive || mayWrap, kDepth)) {
      return false;
    }
    if (mayWrap) {
      return declined(lineOf(counter.phi), "{} is not widened: it may wrap", counter.phi);
    }
    report("widened {} to # bits", counter.phi, layout_.indexBits());
    Builder builder(function_, counter.next);
    const auto widened = [&](ValueId invariant) {
      return folded(inPreheader().resize(invariant, widening.type, widening.isSigned));
    };
    const ValueId phi = builder.phi(header_, widening.type);
    const ValueId next = builder.binary(Opcode::Add, phi, counter.step,
                                        kNoSignedWrap | (isPositive || !widening.isSigned ? kNoUnsignedWrap : 0));
    function_.addIncoming(phi, widened(counter.start), preheader_);
    function_.addIncoming(phi, next, latch_);
    function_.setIncomingValue(counter.phi, function_.findIncoming(counter.phi, latch_), counter.start);
    function_.setOperand(counter.next, 0, counter.start);
    std::vector<std::pair<ValueId, ValueId>> pairs{{counter.phi, phi}, {counter.next, next}};
    for (size_t index = 0; index < pairs.size(); ++index) {
      const auto [narrow, wide] = pairs[index];
      function_[wide].name = function_[narrow].name;
      const auto wideOperand = [&](ValueId user, uint32_t side) {
        return operand(user, side) == narrow ? wide : widened(operand(user, side));
      };
      SmallVector<ValueId, 8> users;
      for (const ValueId user : function_.users(narrow)) {
        users.push_back(user);
      }
      for (const ValueId user : users) {
        const bool isTest = is(user, Opcode::ICmp) && isInvariant(leftOf(user)) != isInvariant(rightOf(user)) &&
                            !isInvariant(user) && (widening.isSigned || !isSigned(predicateOf(user)));
        if (isMatchingExtension(user, widening, isPositive && index < 2)) {
          function_.replaceAndErase(user, wide);
        } else if (isTest ||
                   (commutesWithExtension(user, widening) && leadsToExtension(user, widening, false, kDepth))) {
          const ValueId left = wideOperand(user, 0);
          const ValueId right = wideOperand(user, 1);
          builder.placeBefore(user);
          if (isTest) {
            function_.replaceAndErase(user, builder.compare(predicateOf(user), left, right));
          } else {
            pairs.emplace_back(
                user, builder.binary(opcode(user), left, right, widening.isSigned ? kNoSignedWrap : kNoUnsignedWrap));
          }
        }
      }
    }
    for (size_t index = pairs.size(); index-- > 0;) {
      const auto [narrow, wide] = pairs[index];
      builder.setPosition(index == 0 ? function_.firstInsertionPoint(header_) : function_.after(wide));
      if (function_.hasUses(narrow)) {
        function_.replaceAllUses(narrow, builder.cast(Opcode::Trunc, wide, typeOf(narrow),
                                                      widening.isSigned ? kNoSignedWrap : kNoUnsignedWrap));
      }
      function_.erase(narrow);
    }
    return true;
  }
};

}  // namespace

bool simplifyCounters(Function& function, PassContext& context) {
  return CounterSimplifier(function, context).run();
}

}  // namespace passlens
