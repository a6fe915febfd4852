// What each operation computes from the bits of one lane, and when that is poison.
#include <algorithm>

#include "core/ir/constant_folding.h"

namespace passlens {
namespace {

using Kind = FoldedScalar::Kind;
using Operands = std::span<const WideInteger>;

WideInteger truth(bool value) {
  return {1, value ? 1U : 0U};
}

WideInteger extend(const WideInteger& value, uint32_t width, bool isSigned) {
  return isSigned ? value.signExtend(width) : value.zeroExtend(width);
}

// An add, subtract, multiply or left shift, in a width where it cannot wrap.
WideInteger exactly(Opcode opcode, const WideInteger& left, const WideInteger& right, bool isSigned) {
  const uint32_t width = (left.width() * 2) + 1;
  const WideInteger first = extend(left, width, isSigned);
  const WideInteger second = extend(right, width, isSigned);
  if (opcode == Opcode::Shl) {
    return first.shl(static_cast<uint32_t>(right.low64()));
  }
  if (opcode == Opcode::Mul) {
    return first * second;
  }
  return opcode == Opcode::Add ? first + second : first - second;
}

bool fits(const WideInteger& value, uint32_t width, bool isSigned) {
  return isSigned ? value.fitsSigned(width) : value.fitsUnsigned(width);
}

WideInteger saturate(const WideInteger& exact, uint32_t width, bool isSigned) {
  if (fits(exact, width, isSigned)) {
    return exact.truncate(width);
  }
  if (isSigned) {
    return exact.isNegative() ? WideInteger::signedMinimum(width) : WideInteger::signedMaximum(width);
  }
  return exact.isNegative() ? WideInteger(width, 0) : WideInteger::allOnes(width);
}

FoldedScalar unless(bool isPoison, WideInteger value) {
  return isPoison ? FoldedScalar(Kind::Poison) : FoldedScalar(std::move(value));
}

FoldedScalar foldInteger(const Instruction& header, const WideInteger& left, const WideInteger& right) {
  const Opcode opcode = header.opcode;
  const uint32_t width = left.width();
  const auto count = static_cast<uint32_t>(right.limitedTo(width));
  if (isShift(opcode) && count == width) {
    return Kind::Poison;
  }
  const bool isSignedDivision = opcode == Opcode::SDiv || opcode == Opcode::SRem;
  if (isDivision(opcode) && (right.isZero() || (isSignedDivision && right.isAllOnes() && left.isSignedMinimum()))) {
    return Kind::UndefinedBehaviour;
  }
  const auto wraps = [&](uint32_t flag) {
    return header.has(flag) && !fits(exactly(opcode, left, right, flag == kNoSignedWrap), width, flag == kNoSignedWrap);
  };
  if (wraps(kNoSignedWrap) || wraps(kNoUnsignedWrap)) {
    return Kind::Poison;
  }
  const bool exact = header.has(kExact);
  switch (opcode) {
    case Opcode::Add:
      return left + right;
    case Opcode::Sub:
      return left - right;
    case Opcode::Mul:
      return left * right;
    case Opcode::UDiv:
      return unless(exact && !left.urem(right).isZero(), left.udiv(right));
    case Opcode::SDiv:
      return unless(exact && !left.srem(right).isZero(), left.sdiv(right));
    case Opcode::URem:
      return left.urem(right);
    case Opcode::SRem:
      return left.srem(right);
    case Opcode::Shl:
      return left.shl(count);
    case Opcode::LShr:
      return unless(exact && left.countTrailingZeros() < count, left.lshr(count));
    case Opcode::AShr:
      return unless(exact && left.countTrailingZeros() < count, left.ashr(count));
    case Opcode::And:
      return left & right;
    case Opcode::Or:
      return unless(header.has(kDisjoint) && !(left & right).isZero(), left | right);
    default:
      return left ^ right;
  }
}

FoldedScalar foldCast(const Instruction& header, TypeId from, TypeId to, uint32_t width, const WideInteger& value) {
  if (header.has(kNonNegative) && value.isNegative()) {
    return Kind::Poison;
  }
  switch (header.opcode) {
    case Opcode::Trunc:
      return unless((header.has(kNoSignedWrap) && !value.fitsSigned(width)) ||
                        (header.has(kNoUnsignedWrap) && !value.fitsUnsigned(width)),
                    value.truncate(width));
    case Opcode::ZExt:
    case Opcode::SExt:
      return extend(value, width, header.opcode == Opcode::SExt);
    case Opcode::FpTrunc:
    case Opcode::FpExt:
      return floatConvert(formatOf(from), formatOf(to), value);
    case Opcode::UiToFp:
    case Opcode::SiToFp:
      return floatFromInteger(formatOf(to), value, header.opcode == Opcode::SiToFp);
    case Opcode::FpToUi:
    case Opcode::FpToSi: {
      const std::optional<WideInteger> result =
          floatToInteger(formatOf(from), value, width, header.opcode == Opcode::FpToSi);
      return result ? FoldedScalar(*result) : Kind::Poison;
    }
    case Opcode::Bitcast:
      return from == kPpcFp128 || to == kPpcFp128 ? Kind::Unknown : FoldedScalar(value);
    default:
      return Kind::Unknown;
  }
}

FoldedScalar foldFloat(const Instruction& header, FloatFormat format, const WideInteger& left,
                       const WideInteger& right) {
  switch (header.opcode) {
    case Opcode::FAdd:
      return floatAdd(format, left, right);
    case Opcode::FSub:
      return floatSubtract(format, left, right);
    case Opcode::FMul:
      return floatMultiply(format, left, right);
    case Opcode::FDiv:
      return floatDivide(format, left, right);
    case Opcode::FRem:
      return floatRemainder(format, left, right);
    case Opcode::FNeg:
      return floatNegate(format, left);
    case Opcode::FCmp: {
      constexpr uint8_t kOutcomeBits[] = {4, 1, 2, 8};
      return truth((header.variant & kOutcomeBits[static_cast<uint8_t>(floatCompare(format, left, right))]) != 0);
    }
    default:
      return Kind::Unknown;
  }
}

FoldedScalar foldIntegerIntrinsic(Intrinsic intrinsic, uint32_t resultWidth, Operands operands) {
  const WideInteger& left = operands[0];
  const WideInteger& right = operands[operands.size() > 1 ? 1 : 0];
  const uint32_t width = left.width();
  if (isOfFamily(intrinsic, IntrinsicFamily::Overflow, IntrinsicFamily::Saturating, IntrinsicFamily::FixedPoint)) {
    const auto [opcode, isSigned, saturates] = checkedArithmeticOf(intrinsic);
    if (opcode == Opcode::Shl && right.limitedTo(width) == width) {
      return Kind::Poison;
    }
    WideInteger exact = exactly(opcode, left, right, isSigned);
    if (familyOf(intrinsic) == IntrinsicFamily::FixedPoint) {
      exact = exact.ashr(static_cast<uint32_t>(operands[2].low64()));
    }
    if (saturates) {
      return saturate(exact, width, isSigned);
    }
    FoldedScalar result = exact.truncate(width);
    result.overflow = !fits(exact, width, isSigned);
    return result;
  }
  switch (intrinsic) {
    case Intrinsic::Abs:
      return unless(!right.isZero() && left.isSignedMinimum(), left.abs());
    case Intrinsic::SMax:
      return left.slt(right) ? right : left;
    case Intrinsic::SMin:
      return left.slt(right) ? left : right;
    case Intrinsic::UMax:
      return left.ult(right) ? right : left;
    case Intrinsic::UMin:
      return left.ult(right) ? left : right;
    case Intrinsic::SCmp:
    case Intrinsic::UCmp: {
      const bool less = intrinsic == Intrinsic::SCmp ? left.slt(right) : left.ult(right);
      return less ? WideInteger::allOnes(resultWidth) : WideInteger(resultWidth, left == right ? 0 : 1);
    }
    case Intrinsic::CountOnes:
      return WideInteger(width, left.countOnes());
    case Intrinsic::CountLeadingZeros:
      return unless(left.isZero() && !right.isZero(), {width, left.countLeadingZeros()});
    case Intrinsic::CountTrailingZeros:
      return unless(left.isZero() && !right.isZero(), {width, left.countTrailingZeros()});
    case Intrinsic::ByteSwap:
      return left.byteSwap();
    case Intrinsic::BitReverse:
      return left.bitReverse();
    case Intrinsic::FunnelLeft:
    case Intrinsic::FunnelRight: {
      const auto count = static_cast<uint32_t>(operands[2].urem({width, width}).low64());
      const uint32_t up = intrinsic == Intrinsic::FunnelLeft ? count : width - count;
      return left.shl(up) | right.lshr(width - up);
    }
    case Intrinsic::Expect:
    case Intrinsic::ExpectWithProbability:
      return left;
    default:
      return Kind::Unknown;
  }
}

WideInteger floatExtreme(Intrinsic intrinsic, FloatFormat format, const WideInteger& left, const WideInteger& right) {
  const FloatOrder order = floatCompare(format, left, right);
  if (order == FloatOrder::Unordered) {
    const WideInteger& other = floatIsNan(format, left) ? right : left;
    const bool spreads = intrinsic == Intrinsic::Minimum || intrinsic == Intrinsic::Maximum;
    return spreads || floatIsNan(format, other) ? floatAdd(format, left, right) : other;
  }
  const bool leftIsLess = order == FloatOrder::Equal ? floatIsNegative(format, left) : order == FloatOrder::Less;
  const bool wantsLess =
      intrinsic == Intrinsic::MinNum || intrinsic == Intrinsic::Minimum || intrinsic == Intrinsic::MinimumNum;
  return leftIsLess == wantsLess ? left : right;
}

FoldedScalar foldFloatIntrinsic(Intrinsic intrinsic, FloatFormat format, uint32_t resultWidth, Operands operands) {
  const WideInteger& value = operands[0];
  const auto rounded = [&](RoundingMode mode) { return floatRoundToIntegral(format, value, mode); };
  if (familyOf(intrinsic) == IntrinsicFamily::FloatExtreme) {
    return floatExtreme(intrinsic, format, value, operands[1]);
  }
  if (familyOf(intrinsic) == IntrinsicFamily::ToInteger) {
    const RoundingMode mode = roundsTiesAway(intrinsic) ? RoundingMode::NearestAway : RoundingMode::NearestEven;
    const std::optional<WideInteger> result = floatToInteger(format, rounded(mode), resultWidth, true);
    return result ? FoldedScalar(*result) : Kind::Unknown;
  }
  switch (intrinsic) {
    case Intrinsic::FAbs:
      return floatAbsolute(format, value);
    case Intrinsic::CopySign:
      return floatCopySign(format, value, operands[1]);
    case Intrinsic::Sqrt:
      return floatSquareRoot(format, value);
    case Intrinsic::Fma:
      return floatFusedMultiplyAdd(format, value, operands[1], operands[2]);
    case Intrinsic::FMulAdd:
      return floatAdd(format, floatMultiply(format, value, operands[1]), operands[2]);
    case Intrinsic::Canonicalize:
      return floatIsNan(format, value) ? floatAdd(format, value, value) : value;
    case Intrinsic::ArithmeticFence:
      return value;
    case Intrinsic::Floor:
      return rounded(RoundingMode::Down);
    case Intrinsic::Ceil:
      return rounded(RoundingMode::Up);
    case Intrinsic::Trunc:
      return rounded(RoundingMode::TowardZero);
    case Intrinsic::Round:
      return rounded(RoundingMode::NearestAway);
    case Intrinsic::Rint:
    case Intrinsic::NearbyInt:
    case Intrinsic::RoundEven:
      return rounded(RoundingMode::NearestEven);
    case Intrinsic::Ldexp: {
      const WideInteger power = saturate(operands[1].signExtend(operands[1].width() + 20), 20, true);
      return floatScale(format, value, static_cast<int32_t>(power.signedLow64()));
    }
    case Intrinsic::FpToSiSaturate:
    case Intrinsic::FpToUiSaturate:
      return floatToIntegerSaturating(format, value, resultWidth, intrinsic == Intrinsic::FpToSiSaturate);
    case Intrinsic::IsFpClass: {
      // The mask has the two NaNs, and then the other classes from negative infinity up.
      const FloatClass kind = floatClassify(format, value);
      const auto magnitude = static_cast<uint32_t>(kind);
      if (kind >= FloatClass::QuietNan) {
        return truth(operands[1].bit(kind == FloatClass::QuietNan ? 1 : 0));
      }
      return truth(operands[1].bit(floatIsNegative(format, value) ? 5 - magnitude : 6 + magnitude));
    }
    default:
      return Kind::Unknown;
  }
}

}  // namespace

bool compareIntegers(Predicate predicate, const WideInteger& left, const WideInteger& right) {
  if (isEquality(predicate)) {
    return (left == right) == (predicate == Predicate::Eq);
  }
  const Predicate order = toUnsigned(predicate);
  if (left == right) {
    return order == Predicate::Uge || order == Predicate::Ule;
  }
  return (isSigned(predicate) ? left.slt(right) : left.ult(right)) == (order >= Predicate::Ult);
}

FoldedScalar foldScalar(const TypeStore& types, const Instruction& header, TypeId operandType, TypeId resultType,
                        Operands operands) {
  const WideInteger& left = operands.front();
  const WideInteger& right = operands.back();
  const uint32_t width = types.bits(resultType);
  if (isIntegerBinary(header.opcode)) {
    return foldInteger(header, left, right);
  }
  if (header.opcode == Opcode::ICmp) {
    return unless(header.has(kSameSign) && left.isNegative() != right.isNegative(),
                  truth(compareIntegers(header.predicate(), left, right)));
  }
  if (isCast(header.opcode)) {
    return foldCast(header, operandType, resultType, width, left);
  }
  const auto intrinsic = static_cast<Intrinsic>(header.variant);
  if (!TypeStore::isFloat(operandType)) {
    return isCall(header.opcode) ? foldIntegerIntrinsic(intrinsic, width, operands) : Kind::Unknown;
  }
  const FloatFormat format = formatOf(operandType);
  FoldedScalar result = isCall(header.opcode) ? foldFloatIntrinsic(intrinsic, format, width, operands)
                                              : foldFloat(header, format, left, right);
  const auto isExcluded = [&](const WideInteger& value) {
    return value.width() == left.width() &&
           ((header.has(kNoNans) && floatIsNan(format, value)) ||
            (header.has(kNoInfinities) && floatClassify(format, value) == FloatClass::Infinity));
  };
  const bool excluded = isExcluded(left) || (intrinsic != Intrinsic::Ldexp && isExcluded(right)) ||
                        (resultType == operandType && isExcluded(result.bits));
  return excluded ? Kind::Poison : result;
}

std::optional<Instruction> reductionStep(Intrinsic intrinsic) {
  struct Step {
    Intrinsic reduction;
    Opcode opcode;
    Intrinsic intrinsic = Intrinsic::None;
  };
  using enum Intrinsic;
  static constexpr Step kSteps[] = {
      {ReduceAdd, Opcode::Add},
      {ReduceMul, Opcode::Mul},
      {ReduceAnd, Opcode::And},
      {ReduceOr, Opcode::Or},
      {ReduceXor, Opcode::Xor},
      {ReduceSMax, Opcode::Call, SMax},
      {ReduceSMin, Opcode::Call, SMin},
      {ReduceUMax, Opcode::Call, UMax},
      {ReduceUMin, Opcode::Call, UMin},
      {ReduceFAdd, Opcode::FAdd},
      {ReduceFMul, Opcode::FMul},
      {ReduceFMax, Opcode::Call, MaxNum},
      {ReduceFMin, Opcode::Call, MinNum},
      {ReduceFMaximum, Opcode::Call, Maximum},
      {ReduceFMinimum, Opcode::Call, Minimum},
  };
  for (const Step& step : kSteps) {
    if (step.reduction == intrinsic) {
      return Instruction{.opcode = step.opcode, .variant = static_cast<uint8_t>(step.intrinsic)};
    }
  }
  return std::nullopt;
}

}  // namespace passlens
