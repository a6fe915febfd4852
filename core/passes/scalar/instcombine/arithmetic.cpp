// Rules for sums, products, quotients and shifts.
#include <algorithm>

#include "core/analysis/addresses.h"
#include "core/ir/constant_folding.h"
#include "core/passes/scalar/instcombine/combiner.h"

namespace passlens {

constexpr uint32_t kWrapFlags = kNoSignedWrap | kNoUnsignedWrap;

ValueId Combiner::combineInteger(ValueId value) {
  const Opcode kind = opcode(value);
  const ValueId left = leftOf(value);
  const ValueId right = rightOf(value);
  // Two constants in a row are combined; a flag survives if that does not itself wrap.
  if (isCommutative(kind) && isConstant(right) && is(left, kind) && isConstant(rightOf(left))) {
    const ValueId pair[] = {rightOf(left), right};
    Instruction header = function_[value];
    for (const uint32_t flags : {kWrapFlags, kNoSignedWrap, 0U}) {
      header.flags = flagsOf(value) & flagsOf(left) & flags;
      const ValueId both = foldConstant(function_, header, pair);
      if (both && (header.flags == 0 || constants_.is(both, ConstantKind::Integer))) {
        return emit(kind, leftOf(left), both, header.flags);
      }
    }
  }
  if (!isSmallInteger(typeOf(value))) {
    return {};
  }
  if (isBitwise(kind)) {
    return combineBitwise(value, left, right);
  }
  if (typeOf(value) == kI1) {
    return isWrappingArithmetic(kind) ? emit(kind == Opcode::Mul ? Opcode::And : Opcode::Xor, left, right) : ValueId();
  }
  if (isShift(kind)) {
    return combineShift(value, left, right);
  }
  if (isDivision(kind)) {
    return combineDivision(value, left, right);
  }
  if (kind == Opcode::Mul) {
    return combineMultiply(value, left, right);
  }
  return kind == Opcode::Add ? combineAdd(value, left, right) : combineSubtract(value, left, right);
}

ValueId Combiner::combineAdd(ValueId value, ValueId left, ValueId right) {
  if (left == right) {
    return emit(Opcode::Shl, left, 1, flagsOf(value));
  }
  if (isNegation(right)) {
    return emit(Opcode::Sub, left, rightOf(right));
  }
  if (isNumber(right)) {
    if (is(left, Opcode::Sub) && isNumber(leftOf(left))) {
      return emit(Opcode::Sub, numberLike(left, number(leftOf(left)) + number(right)), rightOf(left));
    }
    return isNot(left) ? emit(Opcode::Sub, numberLike(left, number(right) - 1), leftOf(left)) : ValueId();
  }
  if (isNegation(left)) {
    return emit(Opcode::Sub, right, rightOf(left));
  }
  if (isWithNumber(left, Opcode::Add) && isWithNumber(right, Opcode::Add) && function_.hasOneUse(left) &&
      function_.hasOneUse(right)) {
    return emit(Opcode::Add, emit(Opcode::Add, leftOf(left), leftOf(right)),
                number(rightOf(left)) + number(rightOf(right)));
  }
  if (isWithNumber(left, Opcode::Mul) && function_.hasOneUse(left)) {
    if (leftOf(left) == right) {
      return emit(Opcode::Mul, right, number(rightOf(left)) + 1);
    }
    if (isWithNumber(right, Opcode::Mul) && leftOf(left) == leftOf(right)) {
      return emit(Opcode::Mul, leftOf(left), number(rightOf(left)) + number(rightOf(right)));
    }
  }
  const ValueId funnel = combineFunnelShift(left, right);
  return funnel ? funnel : combineBytes(value);
}

ValueId Combiner::combineSubtract(ValueId value, ValueId left, ValueId right) {
  if (isNumber(right)) {
    return emit(Opcode::Add, left, 0 - number(right),
                constants_.bits(right).isSignedMinimum() ? 0 : flagsOf(value) & kNoSignedWrap);
  }
  if (constants_.isAllOnes(left)) {
    return builder_.bitwiseNot(right);
  }
  if (isNegation(right)) {
    return emit(Opcode::Add, left, rightOf(right));
  }
  if (isNumber(left) && isWithNumber(right, Opcode::Add)) {
    return emit(Opcode::Sub, numberLike(left, number(left) - number(rightOf(right))), leftOf(right));
  }
  if (isNumber(left) && is(right, Opcode::Sub) && isNumber(leftOf(right))) {
    return emit(Opcode::Add, rightOf(right), number(left) - number(leftOf(right)));
  }
  if (constants_.isZero(left) && isSoleUse(right, Opcode::Sub)) {
    return emit(Opcode::Sub, rightOf(right), leftOf(right));
  }
  if (is(right, Opcode::Add) && leftOf(right) == left) {
    return builder_.negate(rightOf(right));
  }
  if (is(left, Opcode::Add) && is(right, Opcode::Add) && leftOf(left) == leftOf(right)) {
    return emit(Opcode::Sub, rightOf(left), rightOf(right));
  }
  if (is(left, Opcode::PtrToInt) && is(right, Opcode::PtrToInt) && widthOf(value) == indexWidth(leftOf(left))) {
    const Address end = stripOffsets(function_, leftOf(left));
    const Address start = stripOffsets(function_, leftOf(right));
    const uint64_t distance = static_cast<uint64_t>(end.offset) - static_cast<uint64_t>(start.offset);
    if (end.base == start.base) {
      return numberLike(value, distance);
    }
    const std::optional<Address> step = splitElementPointer(function_, end.base);
    if (step && step->base == start.base && step->offset == 0 && step->indices.size() == 1 &&
        typeOf(step->indices[0].index) == typeOf(value)) {
      return emit(Opcode::Add,
                  emit(Opcode::Mul, step->indices[0].index, layout_.allocationSize(step->indices[0].element)),
                  distance);
    }
  }
  return {};
}

ValueId Combiner::combineMultiply(ValueId value, ValueId left, ValueId right) {
  if (!isNumber(right)) {
    return {};
  }
  if (constants_.isAllOnes(right)) {
    return builder_.negate(left);
  }
  if (std::has_single_bit(number(right))) {
    return emit(Opcode::Shl, left, floorLog2(number(right)),
                flagsOf(value) & (signedNumber(right) < 0 ? kNoUnsignedWrap : kWrapFlags));
  }
  if (isWithNumber(left, Opcode::Shl) && number(rightOf(left)) < widthOf(value)) {
    return emit(Opcode::Mul, leftOf(left), number(right) << number(rightOf(left)));
  }
  return {};
}

ValueId Combiner::combineDivision(ValueId value, ValueId left, ValueId right) {
  const Opcode kind = opcode(value);
  const bool isQuotient = kind == Opcode::UDiv || kind == Opcode::SDiv;
  const bool isPower = isNumber(right) && std::has_single_bit(number(right));
  if (isQuotient && isWithNumber(left, Opcode::Mul) && rightOf(left) == right &&
      has(left, kind == Opcode::SDiv ? kNoSignedWrap : kNoUnsignedWrap)) {
    return leftOf(left);
  }
  if (kind == Opcode::SDiv || kind == Opcode::SRem) {
    if (constants_.isAllOnes(right)) {
      return isQuotient ? builder_.negate(left) : numberLike(value, 0);
    }
    if (isPower && has(value, kExact) && signedNumber(right) > 0) {
      return emit(Opcode::AShr, left, floorLog2(number(right)), kExact);
    }
    return known(right).isNonNegative() && known(left).isNonNegative()
               ? emit(isQuotient ? Opcode::UDiv : Opcode::URem, left, right, flagsOf(value))
               : ValueId();
  }
  if (isPower) {
    return isQuotient ? emit(Opcode::LShr, left, floorLog2(number(right)), flagsOf(value))
                      : emit(Opcode::And, left, number(right) - 1);
  }
  if (is(right, Opcode::Shl) && constants_.isOne(leftOf(right))) {
    return isQuotient ? emit(Opcode::LShr, left, rightOf(right))
                      : emit(Opcode::And, left, emit(Opcode::Add, right, ~uint64_t{0}));
  }
  if (isNumber(right) && known(left).maximum() < number(right)) {
    return isQuotient ? numberLike(value, 0) : left;
  }
  return {};
}

ValueId Combiner::combineShift(ValueId value, ValueId left, ValueId right) {
  const Opcode kind = opcode(value);
  const uint32_t width = widthOf(value);
  const KnownBits source = kind == Opcode::Shl ? KnownBits() : known(left);
  if (kind == Opcode::AShr && source.isNonNegative()) {
    return emit(Opcode::LShr, left, right, flagsOf(value));
  }
  if (!isNumber(right)) {
    return {};
  }
  const uint64_t count = number(right);
  if (kind == Opcode::LShr && (source.maximum() >> count) == (source.ones >> count)) {
    return numberLike(value, source.ones >> count);
  }
  if (kind == Opcode::Shl && isWithNumber(left, Opcode::Mul) && function_.hasOneUse(left)) {
    return emit(Opcode::Mul, leftOf(left), number(rightOf(left)) << count);
  }
  if (!isShift(opcode(left)) || !isNumber(rightOf(left)) || number(rightOf(left)) >= width) {
    return {};
  }
  const uint64_t earlier = number(rightOf(left));
  const ValueId inner = leftOf(left);
  if (is(left, kind)) {
    if (count + earlier < width) {
      return emit(kind, inner, count + earlier, flagsOf(value) & flagsOf(left));
    }
    return kind == Opcode::AShr ? emit(kind, inner, width - 1) : numberLike(value, 0);
  }
  if (count != earlier) {
    return {};
  }
  if (kind == Opcode::Shl) {
    return has(left, kExact) ? inner : emit(Opcode::And, inner, ~uint64_t{0} << count);
  }
  if (!is(left, Opcode::Shl)) {
    return {};
  }
  if (kind == Opcode::LShr) {
    return emit(Opcode::And, inner, lowMask(width) >> count);
  }
  return signBitCount(function_, inner) > count ? inner : ValueId();
}

ValueId Combiner::combineFloat(ValueId value, ValueId left, ValueId right) {
  const Opcode kind = opcode(value);
  const TypeId type = typeOf(value);
  if (!TypeStore::isFloat(type) || type == kPpcFp128) {
    return {};
  }
  const FloatFormat format = formatOf(type);
  const bool isAdditive = kind == Opcode::FAdd || kind == Opcode::FSub;
  if (isAdditive && is(right, Opcode::FNeg)) {
    return emit(kind == Opcode::FAdd ? Opcode::FSub : Opcode::FAdd, left, leftOf(right), flagsOf(value));
  }
  if (kind == Opcode::FSub && left == constants_.fromBits(type, floatZero(format, true))) {
    return builder_.unary(Opcode::FNeg, right, flagsOf(value));
  }
  if (!constants_.is(right, ConstantKind::Float)) {
    return {};
  }
  const WideInteger bits = constants_.bits(right);
  if (isAdditive) {
    const bool keepsSign = floatIsNegative(format, bits) == (kind == Opcode::FAdd) || has(value, kNoSignedZeros);
    return floatClassify(format, bits) == FloatClass::Zero && keepsSign ? left : ValueId();
  }
  const WideInteger one = floatFromDouble(format, 1);
  if (bits == one && kind != Opcode::FRem) {
    return left;
  }
  // The reciprocal of a power of two is exact.
  if (kind == Opcode::FDiv && floatClassify(format, bits) == FloatClass::Normal &&
      (bits.countTrailingZeros() >= floatPrecision(format) - 1 || has(value, kAllowReciprocal))) {
    const WideInteger reciprocal = floatDivide(format, one, bits);
    if (floatClassify(format, reciprocal) == FloatClass::Normal) {
      return emit(Opcode::FMul, left, constants_.fromBits(type, reciprocal), flagsOf(value));
    }
  }
  return {};
}

}  // namespace passlens
