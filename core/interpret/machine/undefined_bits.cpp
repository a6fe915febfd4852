#include "core/interpret/machine/undefined_bits.h"

#include "core/ir/constant_folding.h"

namespace passlens::interpreter {
namespace {

PartlyDefined between(const WideInteger& least, const WideInteger& greatest) {
  return PartlyDefined::masked(least, WideInteger::lowBits(least.width(), (least ^ greatest).activeBits()));
}

PartlyDefined countBetween(uint32_t width, uint32_t least, uint32_t greatest) {
  return between({width, least}, {width, greatest});
}

PartlyDefined subtract(const PartlyDefined& left, const PartlyDefined& right) {
  const WideInteger least = left.bits - right.greatest();
  return PartlyDefined::masked(least, left.undefined | right.undefined | (least ^ (left.greatest() - right.bits)));
}

// Long multiplication, with a row for each bit of the operand that is better known.
PartlyDefined multiply(const PartlyDefined& left, const PartlyDefined& right) {
  const PartlyDefined& rows = left.isDefined() ? left : right;
  const PartlyDefined& row = left.isDefined() ? right : left;
  const WideInteger zero(left.bits.width(), 0);
  PartlyDefined sum = PartlyDefined::exactly(zero);
  for (uint32_t bit = 0; bit < zero.width() && !sum.undefined.isAllOnes(); ++bit) {
    if (rows.bits.bit(bit)) {
      sum = add(sum, {row.bits.shl(bit), row.undefined.shl(bit)});
    } else if (rows.undefined.bit(bit)) {
      sum = add(sum, {zero, row.greatest().shl(bit)});
    }
  }
  return sum;
}

PartlyDefined compare(Predicate predicate, PartlyDefined left, PartlyDefined right) {
  const auto truth = [](bool holds) { return PartlyDefined::exactly({1, holds ? 1U : 0U}); };
  if (isEquality(predicate)) {
    const WideInteger undefined = left.undefined | right.undefined;
    const bool differ = !((left.bits ^ right.bits) & ~undefined).isZero();
    return differ || undefined.isZero() ? truth(differ == (predicate == Predicate::Ne)) : PartlyDefined::unknown(1);
  }
  if (isSigned(predicate)) {
    const WideInteger sign = WideInteger::signedMinimum(left.bits.width());
    left = PartlyDefined::masked(left.bits ^ sign, left.undefined);
    right = PartlyDefined::masked(right.bits ^ sign, right.undefined);
  }
  return either(truth(compareIntegers(toUnsigned(predicate), left.bits, right.greatest())),
                truth(compareIntegers(toUnsigned(predicate), left.greatest(), right.bits)));
}

// For an operation that only moves bits, how many of its first operands it takes them from; otherwise 0.
uint32_t movedOperandCount(Opcode opcode, Intrinsic intrinsic) {
  if (intrinsic == Intrinsic::FunnelLeft || intrinsic == Intrinsic::FunnelRight) {
    return 2;
  }
  const bool moves = isShift(opcode) || isIntegerResize(opcode) || intrinsic == Intrinsic::ByteSwap ||
                     intrinsic == Intrinsic::BitReverse;
  return moves ? 1 : 0;
}

PartlyDefined foldIntrinsic(Intrinsic intrinsic, uint32_t width, const PartlyDefined& left,
                            const PartlyDefined& right) {
  switch (intrinsic) {
    case Intrinsic::SMax:
    case Intrinsic::SMin:
    case Intrinsic::UMax:
    case Intrinsic::UMin: {
      const Predicate predicate = inverse(swapped(predicateOfExtreme(intrinsic)));
      if (compare(predicate, left, right).bits.isOne()) {
        return left;
      }
      return compare(predicate, right, left).bits.isOne() ? right : either(left, right);
    }
    case Intrinsic::CountOnes:
      return countBetween(width, left.bits.countOnes(), left.greatest().countOnes());
    case Intrinsic::CountLeadingZeros:
      return countBetween(width, left.greatest().countLeadingZeros(), left.bits.countLeadingZeros());
    case Intrinsic::CountTrailingZeros:
      return countBetween(width, left.greatest().countTrailingZeros(), left.bits.countTrailingZeros());
    case Intrinsic::SAddOverflow:
    case Intrinsic::UAddOverflow:
      return add(left, right);
    case Intrinsic::SSubOverflow:
    case Intrinsic::USubOverflow:
      return subtract(left, right);
    case Intrinsic::Expect:
    case Intrinsic::ExpectWithProbability:
    case Intrinsic::ArithmeticFence:
      return left;
    default:
      return PartlyDefined::unknown(width);
  }
}

}  // namespace

// A carry is undefined where the least sum and the greatest differ.
PartlyDefined add(const PartlyDefined& left, const PartlyDefined& right) {
  const WideInteger least = left.bits + right.bits;
  const WideInteger greatest = left.greatest() + right.greatest();
  return PartlyDefined::masked(least, left.undefined | right.undefined | (least ^ greatest));
}

PartlyDefined either(const PartlyDefined& first, const PartlyDefined& second) {
  return PartlyDefined::masked(first.bits, first.undefined | second.undefined | (first.bits ^ second.bits));
}

std::optional<PartlyDefined> foldPartly(const TypeStore& types, const Instruction& header, TypeId operandType,
                                        TypeId resultType, uint32_t width, std::span<const PartlyDefined> operands) {
  const PartlyDefined& left = operands.front();
  const PartlyDefined& right = operands.back();
  const auto intrinsic = isCall(header.opcode) ? static_cast<Intrinsic>(header.variant) : Intrinsic::None;
  if (const uint32_t moved = movedOperandCount(header.opcode, intrinsic)) {
    if (moved < operands.size() && !right.isDefined()) {
      return PartlyDefined::unknown(width);
    }
    const auto apply = [&](WideInteger PartlyDefined::* part) {
      WideInteger inputs[3];
      for (uint32_t index = 0; index < operands.size(); ++index) {
        inputs[index] = index < moved ? operands[index].*part : operands[index].bits;
      }
      return foldScalar(types, {.opcode = header.opcode, .variant = header.variant}, operandType, resultType,
                        std::span(inputs, operands.size()));
    };
    const FoldedScalar bits = apply(&PartlyDefined::bits);
    if (bits.kind != FoldedScalar::Kind::Value) {
      return std::nullopt;
    }
    return PartlyDefined{bits.bits, apply(&PartlyDefined::undefined).bits};
  }
  switch (header.opcode) {
    case Opcode::Add:
      return add(left, right);
    case Opcode::Sub:
      return subtract(left, right);
    case Opcode::Mul:
      return multiply(left, right);
    case Opcode::UDiv:
      return between(left.bits.udiv(right.greatest()), left.greatest().udiv(right.bits));
    case Opcode::URem:
      return between({width, 0}, right.greatest() - WideInteger(width, 1));
    case Opcode::And:
      return PartlyDefined{left.bits & right.bits, (left.bits & right.bits) ^ (left.greatest() & right.greatest())};
    case Opcode::Or:
      return PartlyDefined{left.bits | right.bits, (left.bits | right.bits) ^ (left.greatest() | right.greatest())};
    case Opcode::Xor:
      return PartlyDefined::masked(left.bits ^ right.bits, left.undefined | right.undefined);
    case Opcode::ICmp:
      return compare(header.predicate(), left, right);
    case Opcode::PtrToInt:
    case Opcode::PtrToAddr:
    case Opcode::IntToPtr:
    case Opcode::AddressSpaceCast:
      return left.resize(width);
    default:
      return foldIntrinsic(intrinsic, width, left, right);
  }
}

}  // namespace passlens::interpreter
