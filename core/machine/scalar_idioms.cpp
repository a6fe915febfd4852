#include "core/machine/scalar_idioms.h"

#include <algorithm>

#include "core/analysis/conditions.h"

namespace passlens {

// Multiplying by the inverse of an odd number maps its multiples, and nothing else, to the smallest numbers. A rotation
// then moves any low bits that are set to the top. Signed multiples lie on both sides of zero, and are first moved up.
bool ScalarIdioms::testDivisibility(ValueId remainder) {
  const ValueId test = function_.hasOneUse(remainder) ? function_.firstUser(remainder) : ValueId();
  if (!is(test, Opcode::ICmp) || !isEquality(predicateOf(test)) || !constants_.isZero(rightOf(test)) ||
      !isWord(remainder) || !isNumber(rightOf(remainder))) {
    return false;
  }
  const bool isSigned = is(remainder, Opcode::SRem);
  const uint32_t bits = widthOf(remainder);
  const uint64_t divisor = isSigned ? constants_.bits(rightOf(remainder)).abs().low64() : number(rightOf(remainder));
  if (divisor == 0 || std::has_single_bit(divisor)) {
    return false;
  }
  const auto twos = static_cast<uint32_t>(std::countr_zero(divisor));
  const uint64_t odd = divisor >> twos;
  // Each round doubles the bits that are right, from three.
  uint64_t inverse = odd;
  for (uint32_t round = 0; round < 5; ++round) {
    inverse *= 2 - (odd * inverse);
  }
  const uint64_t bias = isSigned ? (lowMask(bits - 1) / odd) & ~lowMask(twos) : 0;
  const uint64_t greatest = isSigned ? (bias * 2) >> twos : lowMask(bits) / divisor;
  Builder builder(function_, remainder);
  ValueId mapped = builder.binary(Opcode::Mul, leftOf(remainder), numberLike(remainder, inverse));
  mapped = bias == 0 ? mapped : builder.binary(Opcode::Add, mapped, numberLike(remainder, bias));
  if (twos != 0) {
    mapped = builder.intrinsic(Intrinsic::FunnelRight, typeOf(mapped), {mapped, mapped, numberLike(mapped, twos)});
  }
  builder.placeBefore(test);
  const Predicate order = predicateOf(test) == Predicate::Eq ? Predicate::Ule : Predicate::Ugt;
  function_.replaceAndErase(test, builder.compare(order, mapped, numberLike(mapped, greatest)));
  applied(lineOf(remainder), "whether {} is zero is found by one multiplication", remainder);
  function_.erase(remainder);
  return true;
}

// The few numbers for which a comparison of the subject, perhaps with a constant added, holds or else fails.
bool ScalarIdioms::addMembers(ValueId comparison, bool isInverted, ValueId& subject,
                              SmallVector<uint64_t, 16>& members) const {
  if (!isSoleUse(comparison, Opcode::ICmp) || !isNumber(rightOf(comparison))) {
    return false;
  }
  const bool isMoved = isWithNumber(leftOf(comparison), Opcode::Add);
  const ValueId compared = isMoved ? leftOf(leftOf(comparison)) : leftOf(comparison);
  const Predicate predicate = isInverted ? inverse(predicateOf(comparison)) : predicateOf(comparison);
  const std::optional<NumberRange> range = satisfyingRange(predicate, number(rightOf(comparison)), widthOf(compared));
  if ((subject && subject != compared) || !range || range->span >= machine_.wordBits) {
    return false;
  }
  subject = compared;
  for (uint64_t step = 0; step <= range->span; ++step) {
    members.push_back((range->first + step - (isMoved ? number(rightOf(leftOf(comparison))) : 0)) &
                      lowMask(widthOf(compared)));
  }
  return true;
}

bool ScalarIdioms::testMembership(ValueId root) {
  constexpr uint32_t kFewestTests = 3;
  constexpr uint32_t kMostTests = 64;
  const bool isAnd = static_cast<bool>(secondCondition(function_, root, true));
  const ValueId user = function_.hasOneUse(root) ? function_.firstUser(root) : ValueId();
  if (!secondCondition(function_, root, isAnd) || (user && secondCondition(function_, user, isAnd))) {
    return false;
  }
  ValueId subject;
  SmallVector<uint64_t, 16> members;
  uint32_t count = 0;
  for (SmallVector<ValueId, 8> pending{root}; !pending.empty();) {
    const ValueId part = pending.back();
    pending.pop_back();
    if (const ValueId second = secondCondition(function_, part, isAnd);
        second && (part == root || function_.hasOneUse(part))) {
      pending.push_back(leftOf(part));
      pending.push_back(second);
    } else if (++count > kMostTests || !addMembers(part, isAnd, subject, members)) {
      return false;
    }
  }
  const auto [least, greatest] = std::minmax_element(members.begin(), members.end());
  const uint64_t first = *greatest < machine_.wordBits ? 0 : *least;
  if (count < kFewestTests || *greatest - first >= machine_.wordBits || widthOf(subject) > machine_.wordBits) {
    return false;
  }
  uint64_t table = 0;
  for (const uint64_t member : members) {
    table |= uint64_t{1} << (member - first);
  }
  Builder builder(function_, root);
  const TypeId tableType = table <= UINT32_MAX ? kI32 : kI64;
  ValueId place = builder.resize(subject, widthOf(subject) <= 32 ? kI32 : kI64, false);
  place = first == 0 ? place : builder.binary(Opcode::Add, place, numberLike(place, -first));
  const ValueId inRange =
      builder.compare(isAnd ? Predicate::Ugt : Predicate::Ule, place, numberLike(place, *greatest - first));
  const ValueId amount =
      builder.binary(Opcode::And, builder.resize(place, tableType, false), types_.bits(tableType) - 1);
  const ValueId bit =
      builder.binary(Opcode::And, builder.binary(Opcode::LShr, constants_.integer(tableType, table), amount), 1);
  const ValueId isListed = builder.compare(isAnd ? Predicate::Eq : Predicate::Ne, bit, int64_t{0});
  applied(lineOf(root), "# comparisons of {} become a test of one bit", subject, count);
  function_.replaceAllUses(root, builder.binary(isAnd ? Opcode::Or : Opcode::And, inRange, isListed));
  eraseIfDead(root);
  return true;
}

// Whether the first has run whenever the second does, and lately.
bool ScalarIdioms::comesFirst(ValueId first, ValueId second) const {
  constexpr uint32_t kFarthest = 64;
  for (uint32_t step = 0; step < kFarthest && second && second != first; ++step) {
    const BlockId above = function_[second].previous ? BlockId() : function_.singlePredecessor(blockOf(second));
    second = above ? terminator(above) : function_[second].previous;
  }
  return second == first;
}

// The two fail for the same operands, so either may move up to the other.
bool ScalarIdioms::shareDivision(ValueId remainder) {
  constexpr uint32_t kMostUsers = 16;
  const Opcode division = is(remainder, Opcode::SRem) ? Opcode::SDiv : Opcode::UDiv;
  if (!isLocal(rightOf(remainder)) || !types_.isInteger(typeOf(remainder))) {
    return false;
  }
  ValueId quotient;
  uint32_t count = 0;
  for (const ValueId user : function_.users(rightOf(remainder))) {
    if (is(user, division) && leftOf(user) == leftOf(remainder) && rightOf(user) == rightOf(remainder)) {
      quotient = user;
    }
    if (quotient || ++count == kMostUsers) {
      break;
    }
  }
  if (quotient && comesFirst(remainder, quotient)) {
    function_.move(quotient, function_.before(remainder));
  } else if (!quotient || !comesFirst(quotient, remainder)) {
    return false;
  }
  function_[quotient].flags &= ~kExact;
  applied(lineOf(remainder), "{} shares its division with the quotient", remainder);
  if (machine_.dividesWithRemainder && isWord(remainder)) {
    function_.move(remainder, function_.after(quotient));
  } else {
    Builder builder(function_, remainder);
    const ValueId product = builder.binary(Opcode::Mul, quotient, rightOf(remainder));
    function_.replaceAndErase(remainder, builder.binary(Opcode::Sub, leftOf(remainder), product));
  }
  return true;
}

}  // namespace passlens
