// Joins two conditions, and compares addresses. A joined condition is poison only where the first is, so these also
// serve the `select` that stands for a short circuit.
#include "core/analysis/conditions.h"

#include "core/analysis/addresses.h"
#include "core/passes/scalar/instcombine/combiner.h"

namespace passlens {

ValueId Combiner::useImplication(ValueId value) {
  for (const bool isAnd : {true, false}) {
    const ValueId second = secondCondition(function_, value, isAnd);
    if (const std::optional<bool> implied =
            second ? impliedTruth(function_, leftOf(value), isAnd, second) : std::nullopt) {
      return *implied == isAnd ? leftOf(value) : constants_.boolean(*implied);
    }
    const bool isBitwiseJoin = second && !is(value, Opcode::Select);
    if (isBitwiseJoin && impliedTruth(function_, second, isAnd, leftOf(value)) == isAnd) {
      return second;
    }
  }
  return {};
}

// Two tests of one value are one, if the numbers that pass an `or`, or fail an `and`, form one range.
ValueId Combiner::joinRanges(ValueId value) {
  const bool isAnd = static_cast<bool>(secondCondition(function_, value, true));
  const ValueId tests[] = {leftOf(value), secondCondition(function_, value, isAnd)};
  if (!isWithNumber(tests[0], Opcode::ICmp) || !isWithNumber(tests[1], Opcode::ICmp)) {
    return {};
  }
  ValueId tested[2];
  NumberRange ranges[2];
  const uint32_t width = widthOf(leftOf(tests[0]));
  const uint64_t mask = lowMask(width);
  for (uint32_t side = 0; side < 2; ++side) {
    const ValueId test = tests[side];
    const bool areOrdersAlike = signedNumber(rightOf(test)) >= 0 && facts_.of(leftOf(test)).isNonNegative();
    const Predicate order = areOrdersAlike ? toUnsigned(predicateOf(test)) : predicateOf(test);
    const std::optional<NumberRange> range =
        satisfyingRange(isAnd ? inverse(order) : order, number(rightOf(test)), width);
    if (!range) {
      return {};
    }
    const bool isOffset = isWithNumber(leftOf(test), Opcode::Add);
    tested[side] = isOffset ? leftOf(leftOf(test)) : leftOf(test);
    ranges[side] = {(range->first - (isOffset ? number(rightOf(leftOf(test))) : 0)) & mask, range->span};
  }
  for (uint32_t side = 0; side < 2 && tested[0] == tested[1]; ++side) {
    const NumberRange& low = ranges[side];
    const NumberRange& high = ranges[1 - side];
    const uint64_t lead = (high.first - low.first) & mask;
    if (low.span < mask && lead <= low.span + 1 && high.span < mask - lead) {
      const ValueId moved = emit(Opcode::Add, tested[0], 0 - low.first);
      return builder_.compare(isAnd ? Predicate::Ugt : Predicate::Ule, moved,
                              numberLike(moved, std::max(low.span, lead + high.span)));
    }
  }
  return {};
}

// Where a pointer has come from by one step within its object, or by a loop of them; or no id.
ValueId Combiner::originOfSteps(ValueId pointer) {
  const auto isStep = [&](ValueId part) { return is(part, Opcode::GetElementPtr) && has(part, kInBounds); };
  if (!is(pointer, Opcode::Phi) || function_.incomingCount(pointer) != 2) {
    return isStep(pointer) ? leftOf(pointer) : ValueId();
  }
  for (uint32_t side = 0; side < 2; ++side) {
    const ValueId next = function_.incomingValue(pointer, side);
    const ValueId start = function_.incomingValue(pointer, 1 - side);
    if (isStep(next) && leftOf(next) == pointer && blockOf(start) != blockOf(pointer) && !isTerminator(opcode(start)) &&
        (!blockOf(start) || context_.dominators().dominates(blockOf(start), blockOf(pointer)))) {
      return start;
    }
  }
  return {};
}

ValueId Combiner::compareAddresses(ValueId value) {
  const Predicate predicate = predicateOf(value);
  const ValueId left = leftOf(value);
  const ValueId right = rightOf(value);
  const auto isAddress = [&](ValueId part) {
    return is(part, Opcode::PtrToInt) && typeOf(leftOf(part)) == kPointer && widthOf(part) == layout_.pointerBits();
  };
  if (isAddress(left) && (isAddress(right) || constants_.isZero(right))) {
    return builder_.compare(predicate, leftOf(left), isAddress(right) ? leftOf(right) : constants_.zero(kPointer));
  }
  if (typeOf(left) != kPointer || isSigned(predicate) || layout_.indexBits() != layout_.pointerBits()) {
    return {};
  }
  if (is(left, Opcode::IntToPtr) && widthOf(leftOf(left)) == layout_.pointerBits() && constants_.isZero(right)) {
    return builder_.compare(predicate, leftOf(left), 0);
  }
  // Within one object, offsets order as addresses do, and scaling them cannot wrap.
  const auto isStep = [&](ValueId part) {
    return is(part, Opcode::GetElementPtr) && has(part, kInBounds) && function_.operandCount(part) == 2 &&
           widthOf(rightOf(part)) == layout_.indexBits() && layout_.hasFixedSize(function_[part].sourceType()) &&
           layout_.allocationSize(function_[part].sourceType()) != 0;
  };
  // No object lies at null, so a step within one neither starts nor ends there.
  if (isEquality(predicate) && constants_.isZero(right) && !function_.hasAttribute(Attribute::NullPointerIsValid)) {
    const ValueId origin = originOfSteps(left);
    return origin ? builder_.compare(predicate, origin, right) : ValueId();
  }
  if (isStep(left) && leftOf(left) == right) {
    return builder_.compare(toSigned(predicate), rightOf(left), 0);
  }
  if (isStep(right) && leftOf(right) == left) {
    return builder_.compare(swapped(toSigned(predicate)), rightOf(right), 0);
  }
  const bool areSiblings = isStep(left) && isStep(right) && leftOf(left) == leftOf(right) &&
                           function_[left].sourceType() == function_[right].sourceType();
  return areSiblings ? builder_.compare(toSigned(predicate), rightOf(left), rightOf(right)) : ValueId();
}

}  // namespace passlens
