// Finds a loop's counters, and from its exit test how often it repeats.
#include "core/analysis/addresses.h"
#include "core/transform/loop_editor.h"
#include "core/transform/simplify.h"

namespace passlens {

std::optional<Counter> LoopEditor::findCounter(ValueId phi) const {
  if (!is(phi, Opcode::Phi) || blockOf(phi) != header_) {
    return std::nullopt;
  }
  Counter counter{phi, function_.incomingValueFor(phi, preheader_), function_.incomingValueFor(phi, latch_)};
  if (isWithNumber(counter.next, Opcode::Add) && leftOf(counter.next) == phi) {
    counter.step = signedNumber(rightOf(counter.next));
    counter.keepsSigned = has(counter.next, kNoSignedWrap);
    counter.keepsUnsigned = has(counter.next, kNoUnsignedWrap) && counter.step > 0;
  } else if (const std::optional<Address> address =
                 typeOf(phi) == kPointer && isLocal(counter.next) && layout_.indexBits() == layout_.pointerBits()
                     ? splitElementPointer(function_, counter.next)
                     : std::nullopt;
             address && address->base == phi && address->indices.empty()) {
    counter.step = address->offset;
    counter.keepsUnsigned = has(counter.next, kInBounds);
  }
  // Within these limits, no arithmetic on a step overflows.
  return counter.step != 0 && fitsSigned(counter.step, 32) && widthOf(phi) != 1 ? std::optional(counter) : std::nullopt;
}

std::optional<ExitTest> LoopEditor::readExitTest(BlockId block) const {
  const ValueId branch = terminator(block);
  if (!is(branch, Opcode::Branch) || !is(leftOf(branch), Opcode::ICmp) ||
      contains(function_.successor(branch, 0)) == contains(function_.successor(branch, 1))) {
    return std::nullopt;
  }
  const ValueId condition = leftOf(branch);
  const uint32_t side = isInvariant(rightOf(condition)) ? 0 : 1;
  const ValueId tested = operand(condition, side);
  const bool testsNext = is(tested, Opcode::Add) || is(tested, Opcode::GetElementPtr);
  const std::optional<Counter> counter = findCounter(testsNext ? leftOf(tested) : tested);
  if (!counter || (testsNext && tested != counter->next) || !isInvariant(operand(condition, 1 - side))) {
    return std::nullopt;
  }
  ExitTest test{branch,
                contains(function_.successor(branch, 0)),
                *counter,
                testsNext,
                predicateOf(condition),
                operand(condition, 1 - side)};
  test.predicate = side == 0 ? test.predicate : swapped(test.predicate);
  test.predicate = test.staysOn ? test.predicate : inverse(test.predicate);
  const bool isUnit = counter->step == 1 || counter->step == -1;
  if (isEquality(test.predicate)) {
    return test.predicate == Predicate::Ne && (isUnit || counter->keepsSigned || counter->keepsUnsigned)
               ? std::optional(test)
               : std::nullopt;
  }
  const Predicate order = toUnsigned(test.predicate);
  bool cannotPass = (isUnit && (order == Predicate::Ult || order == Predicate::Ugt)) ||
                    (isSigned(test.predicate) ? counter->keepsSigned : counter->keepsUnsigned);
  // A bound that is a step or more from the end of the numbers stops the counter before it wraps.
  if (!cannotPass && isNumber(test.bound)) {
    const uint32_t width = widthOf(test.bound);
    const std::optional<NumberRange> leaving = satisfyingRange(inverse(test.predicate), number(test.bound), width);
    cannotPass = leaving && leaving->span >= static_cast<uint64_t>(std::abs(counter->step)) - 1;
  }
  return cannotPass && (order >= Predicate::Ult) == (counter->step > 0) ? std::optional(test) : std::nullopt;
}

std::optional<ExitTest> LoopEditor::findExitTest() const {
  for (BlockId block = latch_; block && block != header_ && nest_->loopOf(block) == loop_;
       block = function_.singlePredecessor(block)) {
    if (const std::optional<ExitTest> test = readExitTest(block)) {
      return test;
    }
  }
  return readExitTest(header_);
}

ValueId LoopEditor::folded(ValueId fresh) {
  const ValueId simpler =
      function_.isInstruction(fresh) && !function_.hasUses(fresh) ? simplifyInstruction(function_, fresh) : ValueId();
  if (simpler) {
    function_.erase(fresh);
  }
  return simpler ? simpler : fresh;
}

ValueId LoopEditor::emitStayCount(const ExitTest& test) {
  Builder builder = inPreheader();
  const auto asInteger = [&](ValueId value) {
    return typeOf(value) == kPointer ? builder.cast(Opcode::PtrToInt, value, module_.pointerSizedInteger()) : value;
  };
  const auto apply = [&](Opcode kind, ValueId left, auto right) { return folded(builder.binary(kind, left, right)); };
  const int64_t step = test.counter.step;
  const ValueId first = apply(Opcode::Add, asInteger(test.counter.start), test.testsNext ? step : 0);
  const ValueId bound = asInteger(test.bound);
  const ValueId distance = step > 0 ? apply(Opcode::Sub, bound, first) : apply(Opcode::Sub, first, bound);
  if (test.predicate == Predicate::Ne) {
    return apply(Opcode::UDiv, distance, std::abs(step));
  }
  const bool isStrict = toUnsigned(test.predicate) == Predicate::Ult || toUnsigned(test.predicate) == Predicate::Ugt;
  const ValueId count =
      isStrict && std::abs(step) == 1
          ? distance
          : apply(Opcode::Add, apply(Opcode::UDiv, apply(Opcode::Add, distance, isStrict ? -1 : 0), std::abs(step)), 1);
  return folded(builder.select(folded(builder.compare(test.predicate, first, bound)), count, numberLike(count, 0)));
}

std::optional<uint64_t> LoopEditor::constantStayCount(const ExitTest& test) {
  if (!isNumber(test.counter.start) || !isNumber(test.bound)) {
    return std::nullopt;
  }
  const uint64_t count = number(emitStayCount(test));
  const uint64_t last =
      number(test.counter.start) + ((count + (test.testsNext ? 1 : 0)) * static_cast<uint64_t>(test.counter.step));
  return test.isCertain() || numberLike(test.bound, last) == test.bound ? std::optional(count) : std::nullopt;
}

}  // namespace passlens
