// How a comparison follows from the relations at a point: by chaining them, and by the forms of the two sides.
#include "core/analysis/point_facts.h"

namespace passlens {

constexpr uint32_t kMostRelations = 8;
constexpr uint32_t kMostSteps = 12;

// A value's answer may be older than what is now known of its operands.
Facts PointFacts::current(ValueId value) {
  const bool isStale =
      isLocal(value) && kept(value) != nullptr && (isIntegerBinary(opcode(value)) || isExtension(value));
  const Facts known = of(value);
  return isStale ? known.both(compute(value, 1)) : known;
}

bool PointFacts::followsByRelation(ValueId low, ValueId high, bool isSignedOrder, bool isStrict) {
  uint32_t link = isLocal(low) ? newest_.lookup(low) : 0;
  for (uint32_t count = 0; link != 0 && count < kMostRelations; ++count, link = relations_[link].earlier) {
    const Predicate predicate = relations_[link].comparison.predicate;
    const ValueId other = relations_[link].comparison.right;
    if (predicate == Predicate::Ne && isStrict && other == high && isAtMost(low, high, isSignedOrder, false)) {
      return true;
    }
    const bool isUpperBound = (outcomesOf(predicate) & 2) == 0 && isLocal(other);
    // Between two numbers that are not negative, the signed and the unsigned order agree.
    if (isUpperBound &&
        (predicate == Predicate::Eq || isSigned(predicate) == isSignedOrder ||
         of(isSigned(predicate) ? low : other).isNonNegative()) &&
        isAtMost(other, high, isSignedOrder, isStrict && (outcomesOf(predicate) & 1) != 0)) {
      return true;
    }
  }
  return false;
}

bool PointFacts::followsByForm(ValueId low, ValueId high, bool isSignedOrder, bool isStrict) {
  const auto recurse = [&](ValueId first, ValueId second, bool strict) {
    return isAtMost(first, second, isSignedOrder, strict);
  };
  if (isWithNumber(low, Opcode::Add)) {
    const int64_t step = signedNumber(rightOf(low));
    const Facts source = of(leftOf(low));
    const bool falls = step < 0 && (isSignedOrder ? has(low, kNoSignedWrap) || source.isNonNegative()
                                                  : source.least >= 0 - static_cast<uint64_t>(step));
    if ((step == 1 && !isStrict && recurse(leftOf(low), high, true)) || (falls && recurse(leftOf(low), high, false))) {
      return true;
    }
  }
  if (isWithNumber(high, Opcode::Add) && has(high, isSignedOrder ? kNoSignedWrap : kNoUnsignedWrap) &&
      signedNumber(rightOf(high)) > 0 && recurse(low, leftOf(high), false)) {
    return true;
  }
  if (isExtension(low) && is(high, opcode(low)) && typeOf(leftOf(low)) == typeOf(leftOf(high))) {
    return isAtMost(leftOf(low), leftOf(high), isSignedOrder && is(low, Opcode::SExt), isStrict);
  }
  if (function_.intrinsic(low) == (isSignedOrder ? Intrinsic::SMin : Intrinsic::UMin)) {
    return recurse(operand(low, 1), high, isStrict) || recurse(operand(low, 2), high, isStrict);
  }
  if (isSignedOrder) {
    return false;
  }
  switch (opcode(low)) {
    case Opcode::URem:
      return recurse(rightOf(low), high, false);
    case Opcode::Sub:
      return (has(low, kNoUnsignedWrap) || recurse(rightOf(low), leftOf(low), false)) &&
             recurse(leftOf(low), high, isStrict);
    case Opcode::And:
      return recurse(leftOf(low), high, isStrict) || recurse(rightOf(low), high, isStrict);
    default:
      return (is(low, Opcode::LShr) || is(low, Opcode::UDiv)) && recurse(leftOf(low), high, isStrict);
  }
}

// The allowance of steps also bounds the recursion.
bool PointFacts::isAtMost(ValueId low, ValueId high, bool isSignedOrder, bool isStrict) {
  if (low == high || steps_ == 0) {
    return low == high && !isStrict;
  }
  --steps_;
  const Predicate order = isStrict ? Predicate::Ult : Predicate::Ule;
  if (const std::optional<bool> answer = ValueFacts::compare(isSignedOrder ? toSigned(order) : order, low, high)) {
    return *answer;
  }
  return followsByRelation(low, high, isSignedOrder, isStrict) || followsByForm(low, high, isSignedOrder, isStrict);
}

std::optional<bool> PointFacts::compare(Predicate predicate, ValueId left, ValueId right) {
  const Facts ofLeft = current(left);
  if (const std::optional<bool> answer = compareFacts(predicate, ofLeft, current(right))) {
    return answer;
  }
  uint32_t link = isLocal(left) ? newest_.lookup(left) : 0;
  for (uint32_t count = 0; link != 0 && count < kMostRelations; ++count, link = relations_[link].earlier) {
    const Comparison& fact = relations_[link].comparison;
    const uint32_t common = outcomesOf(fact.predicate) & outcomesOf(predicate);
    const bool isSameOrder =
        isEquality(fact.predicate) || isEquality(predicate) || isSigned(fact.predicate) == isSigned(predicate);
    if (fact.right == right && isSameOrder && (common == 0 || common == outcomesOf(fact.predicate))) {
      return common != 0;
    }
  }
  if (isEquality(predicate) || isConstant(left) || isConstant(right) || types_.isAnyVector(typeOf(left))) {
    return std::nullopt;
  }
  const bool isStrict = (outcomesOf(predicate) & 1) == 0;
  const bool asksGreater = (outcomesOf(predicate) & 2) != 0;
  const ValueId low = asksGreater ? right : left;
  const ValueId high = asksGreater ? left : right;
  steps_ = kMostSteps;
  if (isAtMost(low, high, isSigned(predicate), isStrict)) {
    return true;
  }
  steps_ = kMostSteps;
  return isAtMost(high, low, isSigned(predicate), !isStrict) ? std::optional(false) : std::nullopt;
}

}  // namespace passlens
