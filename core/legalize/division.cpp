// Division without a divide instruction: by a constant, a multiplication by its reciprocal; otherwise a helper.
#include "core/analysis/value_facts.h"
#include "core/legalize/lowering.h"

namespace passlens::legalize {
namespace {

struct Reciprocal {
  // 2^power / divisor, rounded up, in the divisor's width.
  WideInteger multiplier;
  // Whether that is near enough for every dividend below 2^(power - slack).
  bool isPrecise;
};

Reciprocal reciprocalOf(const WideInteger& divisor, uint32_t power, uint32_t slack) {
  const uint32_t width = (divisor.width() * 2) + 1;
  const WideInteger one = WideInteger::oneBit(width, power);
  const WideInteger multiplier = one.udiv(divisor.zeroExtend(width)) + WideInteger(width, 1);
  const WideInteger excess = (multiplier * divisor.zeroExtend(width)) - one;
  return {multiplier.truncate(divisor.width()), excess.ule(WideInteger::oneBit(width, slack))};
}

// The high half of the product, shifted right.
Value multiplyHigh(Value value, const WideInteger& multiplier, bool isSigned, uint32_t shift) {
  const uint32_t bits = value.bits();
  const Opcode right = isSigned ? Opcode::AShr : Opcode::LShr;
  if (value.isVector()) {
    return value.apply(isSigned ? Intrinsic::SMulHigh : Intrinsic::UMulHigh, {value.constant(multiplier)})
        .binary(right, shift);
  }
  const Value product = value.resize(bits * 2, isSigned).mul(value.constant(multiplier).resize(bits * 2, isSigned));
  if (value.rewriter().isLegal(product.type())) {
    return product.binary(right, bits + shift).resize(bits);
  }
  return product.lshr(bits).resize(bits).binary(right, shift);
}

// The dividend's top `spare` bits are zeros, so the reciprocal may be that much less precise.
Value divideUnsigned(Value value, const WideInteger& divisor, uint32_t spare) {
  const uint32_t shift = divisor.activeBits() - 1;
  if (divisor.isPowerOfTwo()) {
    return value.lshr(shift);
  }
  if (const Reciprocal brief = reciprocalOf(divisor, value.bits() + shift, shift + spare); brief.isPrecise) {
    return multiplyHigh(value, brief.multiplier, false, shift);
  }
  if (const uint32_t twos = divisor.countTrailingZeros(); twos != 0) {
    return divideUnsigned(value.lshr(twos), divisor.lshr(twos), twos);
  }
  // The multiplier needs one bit more than it has, which stands for adding the dividend.
  const Value high = multiplyHigh(value, reciprocalOf(divisor, value.bits() + shift + 1, 0).multiplier, false, 0);
  return value.sub(high).lshr(1).add(high).lshr(shift);
}

Value divideSigned(Value value, const WideInteger& magnitude, bool isExact) {
  const uint32_t shift = magnitude.activeBits() - 1;
  if (magnitude.isPowerOfTwo()) {
    if (isExact || shift == 0) {
      return value.ashr(shift);
    }
    const Value sign = shift == 1 ? value : value.signMask();
    return value.add(sign.lshr(value.bits() - shift)).ashr(shift);
  }
  if (const Reciprocal brief = reciprocalOf(magnitude, value.bits() + shift - 1, shift); brief.isPrecise) {
    return multiplyHigh(value, brief.multiplier, true, shift - 1).sub(value.signMask());
  }
  const WideInteger multiplier = reciprocalOf(magnitude, value.bits() + shift, 0).multiplier;
  return multiplyHigh(value, multiplier, true, 0).add(value).ashr(shift).sub(value.signMask());
}

// The runtime leaves the quotient in place of the dividend, and the remainder in a third buffer.
Value divideInMemory(const Node& node, bool isSigned, bool wantsRemainder) {
  Rewriter& rewriter = node.rewriter();
  const uint32_t bytes = node[0].bits() / 8;
  const Access buffers{rewriter.stackSlot(uint64_t{bytes} * 3), rewriter.wordBits / 8};
  Values signs;
  for (uint32_t index = 0; index < 2; ++index) {
    signs.push_back(isSigned ? node[index].signMask() : node[index].constant(0));
    store(node[index].bitXor(signs[index]).sub(signs[index]), buffers.at(uint64_t{bytes} * index));
  }
  rewriter.callHelper("__passlens_divide", kVoid, {buffers.pointer, rewriter.integer(kI32, bytes / 4)});
  const Value sign = wantsRemainder ? signs[0] : signs[0].bitXor(signs[1]);
  return load(node.type, buffers.at(wantsRemainder ? uint64_t{bytes} * 2 : 0)).bitXor(sign).sub(sign);
}

}  // namespace

Value expandDivision(const Node& node) {
  Rewriter& rewriter = node.rewriter();
  const bool isSigned = node.opcode == Opcode::SDiv || node.opcode == Opcode::SRem;
  const bool wantsRemainder = node.opcode == Opcode::URem || node.opcode == Opcode::SRem;
  const Opcode division = isSigned ? Opcode::SDiv : Opcode::UDiv;
  const uint32_t bits = node[0].bits();
  const std::optional<WideInteger> divisor = node[1].knownBits();
  const WideInteger magnitude = !divisor ? WideInteger() : isSigned ? divisor->abs() : *divisor;
  const uint32_t widestMultiplied = !node[0].isVector()             ? rewriter.wordBits * 2
                                    : rewriter.isLegalElement(kI64) ? 32
                                                                    : 16;
  Value quotient;
  if (node.opcode == Opcode::URem && magnitude.isPowerOfTwo()) {
    return node[0].bitAnd(node[1].sub(1));
  }
  if (magnitude.isPowerOfTwo() || (divisor && bits <= widestMultiplied)) {
    const bool hasSpareBit = !node[0].isCompound() && factsOf(rewriter.function, node[0].id()).isNonNegative();
    quotient = isSigned ? divideSigned(node[0], magnitude, (node.flags & kExact) != 0)
                        : divideUnsigned(node[0], magnitude, hasSpareBit ? 1 : 0);
    quotient = isSigned && divisor->isNegative() ? quotient.negate() : quotient;
  } else if (node[0].isVector()) {
    return {};
  } else if (const Value helped = rewriter.callHelperFor(node)) {
    return helped;
  } else if (wantsRemainder && (bits <= rewriter.wordBits || rewriter.findHelper({division, node.type, node.type}))) {
    quotient = node[0].binary(division, node[1]);
  } else {
    return divideInMemory(node, isSigned, wantsRemainder);
  }
  return wantsRemainder ? node[0].sub(quotient.mul(node[1])) : quotient;
}

}  // namespace passlens::legalize
