// Finds a loop's counters, and from its exit test how often it repeats.
#include "core/analysis/addresses.h"
#include "core/analysis/conditions.h"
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
      function_.isInstruction(fresh) && !function_.hasUses(fresh) ? simplifyInstruction(function_, context_, fresh) : ValueId();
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

// A rotated loop's guard has made the test for the counter's start, and then the count needs no check.
ValueId LoopEditor::emitTripCount(const ExitTest& test) {
  const Counter& counter = test.counter;
  const Predicate order = toUnsigned(test.predicate);
  const bool isPlain = test.testsNext && std::abs(counter.step) == 1 && typeOf(counter.phi) != kPointer;
  const auto isGuarded = [&] {
    // A widened counter's guard still tests the narrow values.
    Comparison guard{test.predicate, counter.start, test.bound};
    if (isNumber(guard.left) && is(guard.right, Opcode::SExt) &&
        fitsSigned(signedNumber(guard.left), widthOf(leftOf(guard.right)))) {
      guard = {guard.predicate, numberLike(leftOf(guard.right), number(guard.left)), leftOf(guard.right)};
    }
    return truthOnEdge(function_, preheader_, header_, guard) == true;
  };
  if (isPlain && (order == Predicate::Ne || ((order == Predicate::Ult || order == Predicate::Ugt) && isGuarded()))) {
    return folded(counter.step > 0 ? inPreheader().binary(Opcode::Sub, test.bound, counter.start)
                                   : inPreheader().binary(Opcode::Sub, counter.start, test.bound));
  }
  const ValueId stays = emitStayCount(test);
  return folded(inPreheader().binary(Opcode::Add, stays, 1));
}

bool LoopEditor::removeIdleLoop(const ExitTest& test) {
  if (!isInnermost() || !test.isCertain()) {
    return false;
  }
  std::vector<std::pair<UseId, Counter>> results;
  for (const BlockId block : blocks_) {
    for (const BlockId successor : function_.successors(block)) {
      if (!contains(successor) && block != blockOf(test.branch)) {
        return false;
      }
    }
    for (const ValueId instruction : function_.instructions(block)) {
      if (hasSideEffects(function_, instruction) && !isPlainJump(opcode(instruction))) {
        return false;
      }
      for (const UseId use : function_.uses(instruction)) {
        if (!isInvariant(function_[use].user)) {
          continue;
        }
        const bool isStep = is(instruction, Opcode::Add) || is(instruction, Opcode::GetElementPtr);
        const std::optional<Counter> counter = findCounter(isStep ? leftOf(instruction) : instruction);
        if (!counter || (instruction != counter->phi && instruction != counter->next)) {
          return false;
        }
        results.emplace_back(use, *counter);
      }
    }
  }
  const ValueId stays = results.empty() ? ValueId() : emitStayCount(test);
  Builder builder = inPreheader();
  // A value's uses stand together and share one result, as a phi's entries for one block must.
  ValueId replaced;
  ValueId result;
  for (const auto& [use, counter] : results) {
    if (function_[use].value != replaced) {
      replaced = function_[use].value;
      const bool isPointer = typeOf(replaced) == kPointer;
      const TypeId type = isPointer ? module_.pointerSizedInteger() : typeOf(replaced);
      const ValueId count = typeOf(stays) == type ? stays : folded(builder.resize(stays, type, false));
      const ValueId steps = folded(builder.binary(Opcode::Add, count, replaced == counter.next ? 1 : 0));
      const ValueId distance = folded(builder.binary(Opcode::Mul, steps, counter.step));
      result = folded(isPointer ? builder.elementPointer(kI8, counter.start, distance)
                                : builder.binary(Opcode::Add, counter.start, distance));
    }
    function_.setUse(use, result);
  }
  function_.setOperand(test.branch, 0, constants_.boolean(!test.staysOn));
  return report("removed a loop that only counts");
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
