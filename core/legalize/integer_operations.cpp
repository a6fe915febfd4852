// The integer intrinsics in terms of plain arithmetic, at any width, for scalars and vectors alike.
#include "core/legalize/lowering.h"

namespace passlens::legalize {
namespace {

// `run` ones and then as many zeros, over and over.
Value stripes(Value like, uint32_t run) {
  WideInteger bits(like.bits(), 0);
  for (uint32_t bit = 0; bit < like.bits(); bit += run * 2) {
    bits.insert(bit, WideInteger::allOnes(run));
  }
  return like.constant(bits);
}

Value swapRuns(Value value, uint32_t run) {
  if (run * 2 == value.bits()) {
    return value.apply(Intrinsic::FunnelLeft, {value, value.constant(run)});
  }
  return value.lshr(run).bitAnd(stripes(value, run)).bitOr(value.bitAnd(stripes(value, run)).shl(run));
}

Value countOnes(Value value) {
  value = value.sub(value.lshr(1).bitAnd(stripes(value, 1)));
  value = value.bitAnd(stripes(value, 2)).add(value.lshr(2).bitAnd(stripes(value, 2)));
  value = value.add(value.lshr(4)).bitAnd(stripes(value, 4));
  if (!value.isVector()) {
    return value.mul(0x0101010101010101).lshr(value.bits() - 8);
  }
  for (uint32_t run = 8; run < value.bits(); run *= 2) {
    value = value.add(value.lshr(run));
  }
  return value.bitAnd(0xff);
}

Value countZeros(const Node& node) {
  Value value = node[0];
  // A target may count only where the operand is not zero.
  if (node[1].isZero() && !value.isVector()) {
    if (const Value count = node.rewriter().offer(node.with(node.type, {value, node[1].constant(1)}))) {
      return choose({value.compare(Predicate::Eq, 0), value.constant(value.bits()), count});
    }
  }
  if (node.intrinsic() == Intrinsic::CountTrailingZeros) {
    const Value below = value.bitNot().bitAnd(value.sub(1));
    const Node leading = Node::call(Intrinsic::CountLeadingZeros, node.type, {below, node[1].constant(0)});
    const Value count = node.rewriter().isLegal(node.type) ? node.rewriter().offer(leading) : Value();
    return count ? value.constant(value.bits()).sub(count) : below.apply(Intrinsic::CountOnes);
  }
  for (uint32_t run = 1; run < value.bits(); run *= 2) {
    value = value.bitOr(value.lshr(run));
  }
  return value.bitNot().apply(Intrinsic::CountOnes);
}

Value funnelShift(const Node& node) {
  Rewriter& rewriter = node.rewriter();
  const bool isLeft = node.intrinsic() == Intrinsic::FunnelLeft;
  const uint32_t bits = node[0].bits();
  if (bits == 1) {
    return node[isLeft ? 0 : 1];
  }
  const Value amount = std::has_single_bit(bits) ? node[2].bitAnd(bits - 1) : node[2].binary(Opcode::URem, bits);
  if (amount.isZero()) {
    return node[isLeft ? 0 : 1];
  }
  const bool isKnown = amount.knownBits().has_value();
  if (rewriter.isLegal(node.type) && (isKnown || node[0] == node[1])) {
    const Value opposite = isKnown ? amount.constant(bits).sub(amount) : node[2].negate();
    const Node mirror =
        Node::call(isLeft ? Intrinsic::FunnelRight : Intrinsic::FunnelLeft, node.type, {node[0], node[1], opposite});
    if (const Value taken = rewriter.offer(mirror)) {
      return taken;
    }
  }
  // The other side moves by up to the whole width, which takes two steps.
  const Value rest = amount.constant(isKnown ? bits : bits - 1).sub(amount);
  const int64_t step = isKnown ? 0 : 1;
  return isLeft ? node[0].shl(amount).bitOr(node[1].lshr(step).lshr(rest))
                : node[0].shl(step).shl(rest).bitOr(node[1].lshr(amount));
}

// The wrapped result, and whether it is wrong.
Values withOverflow(const CheckedArithmetic& arithmetic, Value left, Value right) {
  const bool isSigned = arithmetic.isSigned;
  if (arithmetic.opcode == Opcode::Mul) {
    const uint32_t bits = left.bits();
    const Value product = left.resize(bits * 2, isSigned).mul(right.resize(bits * 2, isSigned));
    const Value low = product.resize(bits);
    return {low, product.lshr(bits).resize(bits).compare(Predicate::Ne, isSigned ? low.signMask() : low.constant(0))};
  }
  const bool adds = arithmetic.opcode == Opcode::Add;
  const Value result = left.binary(arithmetic.opcode, right);
  if (!isSigned) {
    return {result, adds ? result.compare(Predicate::Ult, left) : left.compare(Predicate::Ult, right)};
  }
  return {result, result.bitXor(left).bitAnd((adds ? result : left).bitXor(right)).compare(Predicate::Slt, 0)};
}

// The end of the signed range on the side of the value's sign.
Value signedLimit(Value value) {
  return value.signMask().bitXor(value.constant(WideInteger::signedMaximum(value.bits())));
}

Value saturate(const Node& node) {
  const CheckedArithmetic arithmetic = checkedArithmeticOf(node.intrinsic());
  const bool isSigned = arithmetic.isSigned;
  const Value limit =
      isSigned ? signedLimit(node[0]) : node[0].constant(node.intrinsic() == Intrinsic::USubSaturate ? 0 : -1);
  if (arithmetic.opcode == Opcode::Shl) {
    const Value shifted = node[0].shl(node[1]);
    return choose({shifted.binary(isSigned ? Opcode::AShr : Opcode::LShr, node[1]).compare(Predicate::Ne, node[0]),
                   limit, shifted});
  }
  const Values checked = withOverflow(arithmetic, node[0], node[1]);
  return choose({checked[1], limit, checked[0]});
}

Value multiplyFixed(const Node& node) {
  const auto [opcode, isSigned, saturates] = checkedArithmeticOf(node.intrinsic());
  const uint32_t bits = node[0].bits();
  const Value product = node[0].resize(bits * 2, isSigned).mul(node[1].resize(bits * 2, isSigned));
  const Value scaled = product.binary(isSigned ? Opcode::AShr : Opcode::LShr, node[2].knownBits()->signedLow64());
  const Value result = scaled.resize(bits);
  if (!saturates) {
    return result;
  }
  return choose({result.resize(bits * 2, isSigned).compare(Predicate::Eq, scaled), result,
                 isSigned ? signedLimit(scaled.lshr(bits).resize(bits)) : result.constant(-1)});
}

}  // namespace

Value expandIntegerOperation(const Node& node) {
  const Intrinsic intrinsic = node.intrinsic();
  Value value = node[0];
  switch (intrinsic) {
    case Intrinsic::Abs: {
      const Value sign = value.signMask();
      return value.bitXor(sign).sub(sign);
    }
    case Intrinsic::SMax:
    case Intrinsic::SMin:
    case Intrinsic::UMax:
    case Intrinsic::UMin:
      return choose({value.compare(predicateOfExtreme(intrinsic), node[1]), value, node[1]});
    case Intrinsic::SCmp:
    case Intrinsic::UCmp: {
      const Predicate greater = intrinsic == Intrinsic::SCmp ? Predicate::Sgt : Predicate::Ugt;
      return value.compare(greater, node[1])
          .resize(node.type)
          .sub(value.compare(swapped(greater), node[1]).resize(node.type));
    }
    case Intrinsic::CountOnes:
      return countOnes(value);
    case Intrinsic::CountLeadingZeros:
    case Intrinsic::CountTrailingZeros:
      return countZeros(node);
    case Intrinsic::ByteSwap:
      for (uint32_t run = 8; run < value.bits(); run *= 2) {
        value = swapRuns(value, run);
      }
      return value;
    case Intrinsic::BitReverse:
      return swapRuns(swapRuns(swapRuns(value.bits() == 8 ? value : value.apply(Intrinsic::ByteSwap), 4), 2), 1);
    case Intrinsic::FunnelLeft:
    case Intrinsic::FunnelRight:
      return funnelShift(node);
    default:
      break;
  }
  if (isOverflowIntrinsic(intrinsic)) {
    return node.rewriter().makeCompound(node.type, withOverflow(checkedArithmeticOf(intrinsic), value, node[1]));
  }
  if (familyOf(intrinsic) == IntrinsicFamily::Saturating) {
    return saturate(node);
  }
  return familyOf(intrinsic) == IntrinsicFamily::FixedPoint ? multiplyFixed(node) : Value();
}

}  // namespace passlens::legalize
