// Exit tests, and the trip counts that follow from them.
#include "core/analysis/conditions.h"
#include "core/analysis/recurrences.h"
#include "core/ir/constant_folding.h"

namespace passlens {

// A value that is still the same progression when it is extended has not wrapped.
bool Recurrences::cannotWrap(const ExitTest& test, bool isSigned) const {
  if (test.counter.phi || typeOf(test.tested) == kPointer) {
    return isSigned ? test.counter.keepsSigned : test.counter.keepsUnsigned;
  }
  const std::optional<Polynomial> wide = start(test.tested, {2 * widthOf(test.tested), isSigned});
  return wide && wide->degree(loop_.header) == 1 && wide->coefficient(loop_.header, 1).smallConstant(32) == test.step;
}

// Fills in how the tested value moves, if it does so by a constant.
bool Recurrences::findProgress(ExitTest& test) const {
  const bool isStep = is(test.tested, Opcode::Add) || is(test.tested, Opcode::GetElementPtr);
  const std::optional<Counter> counter = findCounter(isStep ? leftOf(test.tested) : test.tested);
  if (counter && (counter->phi == test.tested || counter->next == test.tested)) {
    test.counter = *counter;
    test.step = counter->step;
    test.first = *of(counter->start) + Polynomial::number(naturalWidth(counter->phi), isStep ? counter->step : 0);
    return true;
  }
  const std::optional<Polynomial> tested = linear(test.tested);
  if (!tested || tested->width() == 1) {
    return false;
  }
  test.step = tested->coefficient(loop_.header, 1).smallConstant(32).value_or(0);
  test.first = tested->coefficient(loop_.header, 0);
  return test.step != 0;
}

// A test of a value that moves by a constant, and not away from its bound.
std::optional<ExitTest> Recurrences::readProgress(BlockId block) const {
  const ValueId branch = terminator(block);
  if (!is(branch, Opcode::Branch) || !is(leftOf(branch), Opcode::ICmp) ||
      loop_.contains(function_.successor(branch, 0)) == loop_.contains(function_.successor(branch, 1))) {
    return std::nullopt;
  }
  const ValueId condition = leftOf(branch);
  const uint32_t side = isInvariant(rightOf(condition)) ? 0 : 1;
  ExitTest test{branch, loop_.contains(function_.successor(branch, 0)), operand(condition, side),
                predicateOf(condition), operand(condition, 1 - side)};
  if (!isInvariant(test.bound) || isInvariant(test.tested) || !findProgress(test)) {
    return std::nullopt;
  }
  test.predicate = side == 0 ? test.predicate : swapped(test.predicate);
  test.predicate = test.staysOn ? test.predicate : inverse(test.predicate);
  const bool nearsBound = isEquality(test.predicate)
                              ? test.predicate == Predicate::Ne
                              : (toUnsigned(test.predicate) >= Predicate::Ult) == (test.step > 0);
  return nearsBound ? std::optional(std::move(test)) : std::nullopt;
}

std::optional<ExitTest> Recurrences::readExitTest(BlockId block) const {
  std::optional<ExitTest> test = readProgress(block);
  if (!test || (test->isUnit() && (test->predicate == Predicate::Ne || test->isStrict()))) {
    return test;
  }
  bool cannotPass = test->predicate == Predicate::Ne ? cannotWrap(*test, true) || cannotWrap(*test, false)
                                                     : cannotWrap(*test, isSigned(test->predicate));
  // A bound that is a step or more from the end of the numbers stops the value before it wraps.
  if (!cannotPass && test->predicate != Predicate::Ne && isNumber(test->bound)) {
    const std::optional<NumberRange> leaving =
        satisfyingRange(inverse(test->predicate), number(test->bound), widthOf(test->bound));
    cannotPass = leaving && leaving->span >= static_cast<uint64_t>(std::abs(test->step)) - 1;
  }
  return cannotPass ? test : std::nullopt;
}

std::optional<ExitTest> Recurrences::readLooseExitTest(BlockId block, std::vector<WrapAssumption>& assumptions) const {
  assumptions_ = &assumptions;
  std::optional<ExitTest> test = readProgress(block);
  assumptions_ = nullptr;
  return test;
}

// The header, and the blocks on the only way to the latch, run in every trip. One of an inner loop may run several
// times in a trip, but a polynomial is the same each time.
std::optional<ExitTest> Recurrences::findExitTest() const {
  constexpr uint32_t kFarthest = 16;
  BlockId block = loop_.latch;
  for (uint32_t count = 0; block && block != loop_.header && count < kFarthest; ++count) {
    if (std::optional<ExitTest> test = readExitTest(block)) {
      return test;
    }
    block = function_.singlePredecessor(block);
  }
  return readExitTest(loop_.header);
}

// What the tested value would have been one trip before the first, if some value is that.
ValueId Recurrences::valueBeforeFirst(const ExitTest& test) const {
  if (test.testsNext()) {
    return test.counter.start;
  }
  // No flag says that the step to the first has not wrapped, but a strict guard does.
  if (!test.isStrict() && test.predicate != Predicate::Ne) {
    return {};
  }
  const Polynomial before = test.first - Polynomial::number(test.first.width(), test.step);
  if (const std::optional<WideInteger> constant = before.constant()) {
    return constants_.fromBits(typeOf(test.tested), *constant);
  }
  const Term& term = before.terms()[0];
  const bool isOneValue = before.terms().size() == 1 && term.coefficient.isOne() && term.factors.size() == 1;
  return isOneValue && typeOf(term.factors[0].value) == typeOf(test.tested) ? term.factors[0].value : ValueId();
}

// A rotated loop's guard has made the test for the value before the first.
bool Recurrences::isGuarded(const ExitTest& test) const {
  Comparison guard{test.predicate, typeOf(test.tested) != kPointer ? valueBeforeFirst(test) : ValueId(), test.bound};
  if (!guard.left) {
    return false;
  }
  const auto holds = [&] { return truthOnEdge(function_, loop_.preheader, loop_.header, guard) == true; };
  if (holds()) {
    return true;
  }
  // A widened counter's guard still tests the narrow values.
  if (isNumber(guard.left) && isExtension(guard.right) &&
      (is(guard.right, Opcode::SExt) || has(guard.right, kNonNegative)) &&
      fitsSigned(signedNumber(guard.left), widthOf(leftOf(guard.right)))) {
    guard = {guard.predicate, numberLike(leftOf(guard.right), number(guard.left)), leftOf(guard.right)};
    return holds();
  }
  return false;
}

// A counter that is tested before its step may stand on a strict bound in the first trip, but not beyond it.
bool Recurrences::startsWithinBound(const ExitTest& test) const {
  if (test.tested != test.counter.phi || typeOf(test.tested) == kPointer) {
    return false;
  }
  const Predicate beyond = swapped(test.predicate);
  return truthOnEdge(function_, loop_.preheader, loop_.header, {beyond, test.counter.start, test.bound}) == false;
}

std::optional<StayCount> Recurrences::stayCount(const ExitTest& test) const {
  if (const std::optional<WideInteger> count = constantStayCount(test)) {
    return StayCount{Polynomial(*count), !count->isAllOnes()};
  }
  const bool isPlain = test.isUnit() && (test.predicate == Predicate::Ne || test.isStrict());
  const bool guarded = test.isUnit() && isGuarded(test);
  if (!guarded && !(isPlain && (test.predicate == Predicate::Ne || startsWithinBound(test)))) {
    return std::nullopt;
  }
  const Polynomial bound = *of(test.bound);
  const Polynomial distance = test.step > 0 ? bound - test.first : test.first - bound;
  if (isPlain) {
    return StayCount{distance, guarded};
  }
  // The value that fails the test lies past the bound, and has not wrapped.
  return StayCount{distance + Polynomial::number(distance.width(), 1), true};
}

std::optional<WideInteger> Recurrences::constantStayCount(const ExitTest& test) const {
  const Polynomial bound = *of(test.bound);
  const std::optional<WideInteger> distance = (test.step > 0 ? bound - test.first : test.first - bound).constant();
  if (!distance) {
    return std::nullopt;
  }
  const WideInteger stride(distance->width(), static_cast<uint64_t>(std::abs(test.step)));
  if (test.predicate == Predicate::Ne) {
    return distance->urem(stride).isZero() ? std::optional(distance->udiv(stride)) : std::nullopt;
  }
  if (!bound.constant()) {
    return std::nullopt;
  }
  if (!compareIntegers(test.predicate, *test.first.constant(), *bound.constant())) {
    return WideInteger(distance->width(), 0);
  }
  const WideInteger one(distance->width(), 1);
  const WideInteger stays = (test.isStrict() ? *distance - one : *distance).udiv(stride) + one;
  return stays.isZero() ? std::nullopt : std::optional(stays);
}

std::string Recurrences::tripsInWords(const ExitTest& test) const {
  SmallVector<BlockId> headers;
  for (const Recurrences* around = outer_; around != nullptr; around = around->outer_) {
    headers.push_back(around->loop_.header);
  }
  if (const std::optional<WideInteger> stays = constantStayCount(test)) {
    const WideInteger trips = stays->zeroExtend(stays->width() + 1) + WideInteger(stays->width() + 1, 1);
    return trips.isOne() ? "1 trip" : trips.toDecimal(false) + " trips";
  }
  if (const std::optional<StayCount> count = stayCount(test)) {
    return (count->stays + Polynomial::number(count->stays.width(), 1)).inWords(function_, headers) + " trips";
  }
  const Polynomial bound = *of(test.bound);
  const int64_t stride = std::abs(test.step);
  const Polynomial span =
      (test.step > 0 ? bound - test.first : test.first - bound) +
      Polynomial::number(bound.width(),
                         test.predicate == Predicate::Ne ? stride : (2 * stride) - (test.isStrict() ? 1 : 0));
  const std::string sum = span.inWords(function_, headers);
  const std::string quotient = stride == 1 ? sum : "(" + sum + ") / " + std::to_string(stride);
  return (test.predicate == Predicate::Ne ? quotient : "max(1, " + quotient + ")") + " trips";
}

}  // namespace passlens
