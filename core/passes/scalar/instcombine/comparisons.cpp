// Rules for comparisons, and for the selects that use them.
#include "core/analysis/conditions.h"
#include "core/passes/scalar/instcombine/combiner.h"
#include "core/transform/simplify.h"

namespace passlens {

ValueId Combiner::combineComparison(ValueId value, ValueId left, ValueId right) {
  const Predicate predicate = predicateOf(value);
  if (isConstant(left) && !isConstant(right)) {
    function_[value].setPredicate(swapped(predicate));
    return withOperandsSwapped(value, 0);
  }
  if (is(value, Opcode::FCmp)) {
    if (predicate == Predicate::FFalse || predicate == Predicate::FTrue) {
      return numberLike(value, predicate == Predicate::FTrue ? 1 : 0);
    }
    const bool areWidened =
        is(left, Opcode::FpExt) && is(right, Opcode::FpExt) && typeOf(leftOf(left)) == typeOf(leftOf(right));
    return areWidened ? builder_.compare(predicate, leftOf(left), leftOf(right)) : ValueId();
  }
  // An arm that is the very constant decides the test, so only the other arm needs one.
  if (is(left, Opcode::Select) && isConstant(right) && isNumberOrZeroKind(constants_.kind(right)) &&
      typeOf(value) == kI1 && isEquality(predicate)) {
    const ValueId decided = constants_.boolean(predicate == Predicate::Eq);
    if (operand(left, 1) == right) {
      return builder_.select(leftOf(left), decided, builder_.compare(predicate, operand(left, 2), right));
    }
    if (operand(left, 2) == right) {
      return builder_.select(leftOf(left), builder_.compare(predicate, operand(left, 1), right), decided);
    }
  }
  if (is(left, Opcode::PtrToInt) && typeOf(leftOf(left)) == kPointer && widthOf(left) == layout_.pointerBits()) {
    if (constants_.isZero(right)) {
      return builder_.compare(predicate, leftOf(left), constants_.zero(kPointer));
    }
    if (is(right, Opcode::PtrToInt) && typeOf(leftOf(right)) == kPointer) {
      return builder_.compare(predicate, leftOf(left), leftOf(right));
    }
  }
  if (isNumber(right)) {
    return compareWithNumber(value, left, number(right));
  }
  if (isExtension(left) && is(right, opcode(left)) && typeOf(leftOf(left)) == typeOf(leftOf(right)) &&
      (function_.hasOneUse(left) || function_.hasOneUse(right))) {
    return builder_.compare(is(left, Opcode::ZExt) ? toUnsigned(predicate) : predicate, leftOf(left), leftOf(right));
  }
  if (is(left, Opcode::Add) && is(right, Opcode::Add) && rightOf(left) == rightOf(right) &&
      (isEquality(predicate) ||
       (flagsOf(left) & flagsOf(right) & (isSigned(predicate) ? kNoSignedWrap : kNoUnsignedWrap)) != 0)) {
    return builder_.compare(predicate, leftOf(left), leftOf(right));
  }
  return {};
}

ValueId Combiner::compareWithNumber(ValueId value, ValueId left, uint64_t bound) {
  const Predicate predicate = predicateOf(value);
  const uint32_t width = widthOf(left);
  const uint64_t mask = lowMask(width);
  // The simplifier has dealt with the comparisons that every number passes, or none.
  const NumberRange passing = *satisfyingRange(predicate, bound, width);
  if (width == 1) {
    return passing.first == 1 ? left : builder_.bitwiseNot(left);
  }
  if (const Intrinsic order = function_.intrinsic(left); order == Intrinsic::SCmp || order == Intrinsic::UCmp) {
    // By which of "equal", "greater" and "less" pass.
    constexpr Predicate kPredicates[] = {Predicate::Eq,  Predicate::Ugt, Predicate::Uge,
                                         Predicate::Ult, Predicate::Ule, Predicate::Ne};
    const auto passes = [&](uint64_t result) { return ((result - passing.first) & mask) <= passing.span; };
    const uint32_t outcomes = (passes(0) ? 1 : 0) | (passes(1) ? 2 : 0) | (passes(mask) ? 4 : 0);
    if (outcomes == 0 || outcomes == 7) {
      return constants_.boolean(outcomes != 0);
    }
    const Predicate direct = kPredicates[outcomes - 1];
    return builder_.compare(order == Intrinsic::SCmp ? toSigned(direct) : direct, operand(left, 1), operand(left, 2));
  }
  if (!isEquality(predicate)) {
    if (passing.span == 0) {
      return compare(Predicate::Eq, left, passing.first);
    }
    if (passing.span == mask - 1) {
      return compare(Predicate::Ne, left, passing.first - 1);
    }
    const Predicate order = toUnsigned(predicate);
    if (order == Predicate::Ule || order == Predicate::Uge) {
      return compare(static_cast<Predicate>(static_cast<uint8_t>(predicate) - 1), left,
                     order == Predicate::Ule ? bound + 1 : bound - 1);
    }
  }
  const KnownBits bits = known(left);
  NumberRange range{bits.ones, bits.maximum() - bits.ones};
  if (is(left, Opcode::SExt)) {
    range = {(~uint64_t{0} << (widthOf(leftOf(left)) - 1)) & mask, lowMask(widthOf(leftOf(left)))};
  }
  if (const std::optional<bool> answer = compareRange(range, predicate, bound, width)) {
    return constants_.boolean(*answer);
  }
  if (isEquality(predicate) && ((bound & bits.zeros) | (~bound & bits.ones)) != 0) {
    return constants_.boolean(predicate == Predicate::Ne);
  }
  if (isExtension(left) && (function_.hasOneUse(left) || typeOf(leftOf(left)) == kI1)) {
    const uint32_t narrow = widthOf(leftOf(left));
    if (is(left, Opcode::ZExt) ? bound <= lowMask(narrow) : fitsSigned(signExtend(bound, width), narrow)) {
      return compare(is(left, Opcode::ZExt) ? toUnsigned(predicate) : predicate, leftOf(left), bound);
    }
  }
  if (isEquality(predicate)) {
    return testEquality(predicate, left, bound);
  }
  if (isSigned(predicate) && isSoleUse(left, Opcode::Add) && isNumber(rightOf(left)) && has(left, kNoSignedWrap)) {
    const WideInteger moved =
        WideInteger(width, bound).signExtend(width + 1) - constants_.bits(rightOf(left)).signExtend(width + 1);
    if (moved.fitsSigned(width)) {
      return compare(predicate, leftOf(left), moved.low64());
    }
  }
  return {};
}

ValueId Combiner::testEquality(Predicate predicate, ValueId left, uint64_t bound) {
  if (!isIntegerBinary(opcode(left)) || !function_.hasOneUse(left)) {
    return {};
  }
  const ValueId inner = leftOf(left);
  const ValueId other = rightOf(left);
  if (bound == 0 && (is(left, Opcode::Sub) || is(left, Opcode::Xor))) {
    return builder_.compare(predicate, inner, other);
  }
  if (!isNumber(other)) {
    return {};
  }
  const uint32_t width = widthOf(left);
  const bool isPower = std::has_single_bit(number(other));
  switch (opcode(left)) {
    case Opcode::Add:
      return compare(predicate, inner, bound - number(other));
    case Opcode::Xor:
      return compare(predicate, inner, bound ^ number(other));
    case Opcode::SRem:
      return bound == 0 && isPower ? compare(predicate, emit(Opcode::And, inner, number(other) - 1), 0) : ValueId();
    case Opcode::And:
      if (isPower && bound != 0) {
        return compare(inverse(predicate), left, 0);
      }
      return isPower && signedNumber(other) < 0
                 ? compare(predicate == Predicate::Eq ? Predicate::Sge : Predicate::Slt, inner, 0)
                 : ValueId();
    case Opcode::LShr:
      return bound == 0 && number(other) < width ? compare(predicate == Predicate::Eq ? Predicate::Ult : Predicate::Uge,
                                                           inner, uint64_t{1} << number(other))
                                                 : ValueId();
    default:
      return {};
  }
}

ValueId Combiner::combineSelect(ValueId value, ValueId condition, ValueId whenTrue, ValueId whenFalse) {
  // A short-circuit `and` or `or` keeps its form.
  const bool isLogical = typeOf(value) == kI1 && (constants_.isZero(whenFalse) || constants_.isOne(whenTrue));
  if (isNot(condition) && !isLogical) {
    function_[value].attachments = {};
    return withOperandsSwapped(withOperand(value, 0, leftOf(condition)), 1);
  }
  if (is(whenTrue, Opcode::Select) && leftOf(whenTrue) == condition) {
    return withOperand(value, 1, operand(whenTrue, 1));
  }
  if (is(whenFalse, Opcode::Select) && leftOf(whenFalse) == condition) {
    return withOperand(value, 2, operand(whenFalse, 2));
  }
  const TypeId type = typeOf(value);
  if (!isSmallInteger(type)) {
    return {};
  }
  if (isNumber(whenTrue) && isNumber(whenFalse) && (number(whenTrue) == 0 || number(whenFalse) == 0)) {
    const ValueId set = number(whenTrue) == 0 ? whenFalse : whenTrue;
    if (number(set) == 1 || signedNumber(set) == -1) {
      return builder_.resize(set == whenTrue ? condition : builder_.bitwiseNot(condition), type, number(set) != 1);
    }
  }
  if (type != kI1) {
    return is(condition, Opcode::ICmp) ? combineExtreme(condition, whenTrue, whenFalse) : ValueId();
  }
  const bool isAnd = constants_.isZero(whenFalse);
  if (isAnd || constants_.isOne(whenTrue)) {
    const ValueId other = isAnd ? whenTrue : whenFalse;
    if (const ValueId joined = combineConditions(isAnd, condition, other)) {
      return joined;
    }
    return isNeverPoison(function_, other) ? emit(isAnd ? Opcode::And : Opcode::Or, condition, other) : ValueId();
  }
  if (constants_.isZero(whenTrue) || constants_.isOne(whenFalse)) {
    return builder_.select(builder_.bitwiseNot(condition), whenFalse, whenTrue);
  }
  return {};
}

ValueId Combiner::combineExtreme(ValueId condition, ValueId whenTrue, ValueId whenFalse) {
  Predicate predicate = predicateOf(condition);
  const ValueId left = leftOf(condition);
  const ValueId right = rightOf(condition);
  if (whenFalse == left) {
    std::swap(whenTrue, whenFalse);
    predicate = inverse(predicate);
  }
  if (whenTrue != left || isEquality(predicate)) {
    return {};
  }
  const bool isGreater = toUnsigned(predicate) <= Predicate::Uge;
  const TypeId type = typeOf(left);
  // A bound that is one off serves as well, as long as it splits the numbers at the same place.
  const auto splitsAt = [&](uint64_t pivot) {
    const std::optional<NumberRange> passing =
        isNumber(right) ? satisfyingRange(predicate, number(right), widthOf(left)) : std::nullopt;
    if (!passing) {
      return false;
    }
    const uint64_t edge = isGreater ? passing->first : passing->first + passing->span;
    return ((isGreater ? edge - pivot : pivot - edge) & lowMask(widthOf(left))) <= 1 &&
           passing->span != lowMask(widthOf(left));
  };
  if (isSigned(predicate) && isNegation(whenFalse) && rightOf(whenFalse) == left && splitsAt(0)) {
    const ValueId magnitude = builder_.intrinsic(Intrinsic::Abs, type, {left, constants_.boolean(false)});
    return isGreater ? magnitude : builder_.negate(magnitude);
  }
  if (whenFalse != right && !(isNumber(whenFalse) && splitsAt(number(whenFalse)))) {
    return {};
  }
  const Intrinsic greater = isSigned(predicate) ? Intrinsic::SMax : Intrinsic::UMax;
  const Intrinsic lesser = isSigned(predicate) ? Intrinsic::SMin : Intrinsic::UMin;
  return builder_.intrinsic(isGreater ? greater : lesser, type, {left, whenFalse});
}

}  // namespace passlens
