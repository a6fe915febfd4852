// An integer of an odd width, or a vector of them, is computed in a wider one. Each value knows what its upper bits
// hold, and they are put right only for an operation that reads them.
#include "core/legalize/lowering.h"

namespace passlens::legalize {
namespace {

bool isPromoted(Value value) {
  return value.rewriter().actionOf(value.type()) == TypeAction::PromoteInteger;
}

// A vector of booleans keeps the lanes of the comparison that made it.
TypeId containerOf(Value value) {
  Rewriter& rewriter = value.rewriter();
  return value.isCompound() ? rewriter.piece(value, 0).type() : rewriter.containerOf(value.type());
}

// What `widen` gives when garbage would do.
Upper upperOf(Value value) {
  if (value.isCompound()) {
    return value.rewriter().compound(value).upper;
  }
  return value.isVector() ? Upper::Sign : Upper::Zeros;
}

bool comesFreeAs(Value value, Upper upper) {
  return value.isConstant() || upperOf(value) == upper;
}

// The upper bits that both have at no cost.
Upper commonUpper(Value left, Value right) {
  const Upper upper = upperOf(left.isConstant() ? right : left);
  return comesFreeAs(right, upper) ? upper : Upper::Garbage;
}

Value widenConstant(Value value, bool isSigned, TypeId container) {
  Rewriter& rewriter = value.rewriter();
  if (!value.isVector()) {
    return value.resize(container, isSigned);
  }
  Values lanes = lanesOf(value);
  for (Value& lane : lanes) {
    lane = lane.resize(rewriter.types.element(container), isSigned);
  }
  return fromLanes(container, lanes);
}

Value signExtendInPlace(Value wide, uint32_t bits) {
  Rewriter& rewriter = wide.rewriter();
  if (rewriter.actionOf(wide.type()) == TypeAction::ExpandInteger) {
    Values words = wordsOf(wide);
    words.back() = signExtendInPlace(words.back(), bits % rewriter.wordBits);
    return fromWords(wide.type(), words);
  }
  if (!wide.isVector() && !wide.isConstant() && (bits == 8 || bits == 16 || bits == 32)) {
    return rewriter.emit(Opcode::SExt, wide.type(), {rewriter.emit(Opcode::Trunc, wide.integerType(bits), {wide})});
  }
  return bits == 1 ? wide.bitAnd(1).negate() : wide.shl(wide.bits() - bits).ashr(wide.bits() - bits);
}

Value promoteBitwise(const Node& node, TypeId container) {
  Rewriter& rewriter = node.rewriter();
  if (node.opcode == Opcode::Xor && rewriter.function.opcode(node[0].id()) == Opcode::ICmp && node[1].isConstant()) {
    const ValueId comparison = node[0].id();
    return rewriter.wrap(rewriter.function.operand(comparison, 0))
        .compare(inverse(rewriter.function[comparison].predicate()),
                 rewriter.wrap(rewriter.function.operand(comparison, 1)));
  }
  if (rewriter.isPredicate(node.type)) {
    return rewriter.emit(node.with(kI1, {conditionOf(node[0]), conditionOf(node[1])}));
  }
  const Upper upper = commonUpper(node[0], node[1]);
  const Value left = widen(node[0], upper, container);
  if (node.opcode == Opcode::And && upper != Upper::Zeros && !left.isVector() &&
      (comesFreeAs(node[0], Upper::Zeros) || comesFreeAs(node[1], Upper::Zeros))) {
    const Value right = widen(node[1], node[1].isConstant() ? Upper::Zeros : Upper::Garbage, container);
    return narrow(node.type, left.bitAnd(right), Upper::Zeros);
  }
  return narrow(node.type, left.binary(node.opcode, widen(node[1], upper, container)), upper);
}

Value promoteSelect(const Node& node) {
  // Freezing keeps the poison of the side that is not chosen out of the result.
  if (node.type == kI1 && (node[1].isConstant() || node[2].isConstant())) {
    const bool isFirstKnown = node[1].isConstant();
    const Value other = node[isFirstKnown ? 2 : 1].freeze();
    const bool known = node.rewriter().constants.isOne(node[isFirstKnown ? 1 : 2].id());
    const Value condition = known == isFirstKnown ? node[0] : node[0].bitNot();
    return known ? condition.bitOr(other) : condition.bitAnd(other);
  }
  if (node.rewriter().isPredicate(node.type)) {
    return node.rewriter().emit(node.with(kI1, {conditionOf(node[0]), conditionOf(node[1]), conditionOf(node[2])}));
  }
  const Upper upper = commonUpper(node[1], node[2]);
  const TypeId container = containerOf(node[node[1].isConstant() ? 2 : 1]);
  return narrow(node.type, choose({node[0], widen(node[1], upper, container), widen(node[2], upper, container)}),
                upper);
}

Value promoteIntrinsic(const Node& node) {
  const Intrinsic intrinsic = node.intrinsic();
  const uint32_t bits = node[0].bits();
  const TypeId container = containerOf(node[0]);
  const uint32_t spare = node.rewriter().zero(container).bits() - bits;
  switch (intrinsic) {
    case Intrinsic::SMax:
    case Intrinsic::SMin:
    case Intrinsic::UMax:
    case Intrinsic::UMin: {
      if (bits == 1) {
        const bool needsBoth = intrinsic == Intrinsic::SMax || intrinsic == Intrinsic::UMin;
        return needsBoth ? node[0].bitAnd(node[1]) : node[0].bitOr(node[1]);
      }
      const Upper upper = isSigned(predicateOfExtreme(intrinsic)) ? Upper::Sign : Upper::Zeros;
      return narrow(node.type, widen(node[0], upper).apply(intrinsic, {widen(node[1], upper, container)}), upper);
    }
    case Intrinsic::Abs:
      return narrow(node.type, widen(node[0], Upper::Sign).apply(intrinsic, {node[1]}), Upper::Zeros);
    case Intrinsic::CountOnes:
      return narrow(node.type, widen(node[0], Upper::Zeros).apply(intrinsic), Upper::Zeros);
    case Intrinsic::CountLeadingZeros:
      return narrow(node.type, widen(node[0], Upper::Zeros).apply(intrinsic, {node[1]}).sub(spare), Upper::Zeros);
    case Intrinsic::CountTrailingZeros: {
      const Value wide = widen(node[0], Upper::Garbage);
      const Value stopped = wide.bitOr(wide.constant(WideInteger::oneBit(wide.bits(), bits)));
      return narrow(node.type, stopped.apply(intrinsic, {node[1].constant(1)}), Upper::Zeros);
    }
    case Intrinsic::ByteSwap:
    case Intrinsic::BitReverse:
      return narrow(node.type, widen(node[0], Upper::Garbage).apply(intrinsic).lshr(spare), Upper::Zeros);
    default:
      return {};
  }
}

}  // namespace

Value widen(Value value, Upper upper, TypeId container) {
  Rewriter& rewriter = value.rewriter();
  container = container ? container : containerOf(value);
  const bool isSigned = (upper == Upper::Garbage ? upperOf(value) : upper) == Upper::Sign;
  if (value.isConstant()) {
    return widenConstant(value, isSigned, container);
  }
  if (!value.isCompound()) {
    const bool holdsIt = rewriter.isLegal(container) && rewriter.types.bits(container) > value.bits();
    return rewriter.extendNarrow(value, holdsIt ? container : rewriter.word, isSigned).resize(container, isSigned);
  }
  Value wide = rewriter.piece(value, 0);
  if (value.bits() == 1 && wide.isVector() && upperOf(value) == Upper::Sign) {
    wide = resizeMask(wide, container);
    return isSigned ? wide : wide.bitAnd(1);
  }
  if (upper != Upper::Garbage && upper != upperOf(value)) {
    wide = isSigned ? signExtendInPlace(wide, value.bits())
                    : wide.bitAnd(wide.constant(WideInteger::lowBits(wide.bits(), value.bits())));
  }
  if (value.bits() == 1 && wide.isVector() && isSigned) {
    return resizeMask(wide, container);
  }
  return wide.resize(container, isSigned);
}

Value narrow(TypeId type, Value wide, Upper upper) {
  Rewriter& rewriter = wide.rewriter();
  if (const std::optional<WideInteger> known = wide.knownBits()) {
    return rewriter.zero(type).constant(known->truncate(rewriter.zero(type).bits()));
  }
  return rewriter.makeCompound(type, {&wide, 1}, upper);
}

Value conditionOf(Value value) {
  if (!value.isCompound()) {
    return value;
  }
  Rewriter& rewriter = value.rewriter();
  const Value wide = rewriter.piece(value, 0);
  const Opcode opcode = rewriter.function.opcode(wide.id());
  if ((opcode == Opcode::ZExt || opcode == Opcode::SExt) &&
      rewriter.function.type(rewriter.function.operand(wide.id(), 0)) == kI1) {
    return rewriter.wrap(rewriter.function.operand(wide.id(), 0));
  }
  return upperOf(value) == Upper::Garbage ? join(value) : wide.compare(Predicate::Ne, 0);
}

Value promoteInteger(const Node& node) {
  if (node.opcode == Opcode::Select) {
    return promoteSelect(node);
  }
  if (node.opcode == Opcode::Call) {
    return promoteIntrinsic(node);
  }
  const TypeId container = containerOf(node[node[0].isConstant() ? 1 : 0]);
  if (isBitwise(node.opcode)) {
    return promoteBitwise(node, container);
  }
  Upper upper = Upper::Garbage;
  if (node.opcode == Opcode::ICmp) {
    upper = isSigned(node.predicate()) || commonUpper(node[0], node[1]) == Upper::Sign ? Upper::Sign : Upper::Zeros;
  } else if (node.opcode == Opcode::SDiv || node.opcode == Opcode::SRem || node.opcode == Opcode::AShr) {
    upper = Upper::Sign;
  } else if (isDivision(node.opcode) || node.opcode == Opcode::LShr) {
    upper = Upper::Zeros;
  }
  // Where any upper bits do, a small negative constant stays small.
  const Upper second = isShift(node.opcode)                              ? Upper::Zeros
                       : upper == Upper::Garbage && node[1].isConstant() ? Upper::Sign
                                                                         : upper;
  const Values operands{widen(node[0], upper, container), widen(node[1], second, container)};
  if (node.opcode == Opcode::ICmp) {
    return lower(node.with(node.type, operands));
  }
  return narrow(node.type, lower(node.with(container, operands)), upper);
}

Value promoteResize(const Node& node) {
  Rewriter& rewriter = node.rewriter();
  const bool isToPromoted = rewriter.actionOf(node.type) == TypeAction::PromoteInteger;
  // A mask keeps the lanes that it is made from.
  if (isToPromoted && node.opcode == Opcode::Trunc && rewriter.types.scalar(node.type) == kI1 &&
      rewriter.isInRegisters(node[0].type())) {
    return narrow(node.type, node[0], Upper::Garbage);
  }
  const TypeId container = isToPromoted ? rewriter.containerOf(node.type) : node.type;
  const Upper upper = node.opcode == Opcode::Trunc  ? Upper::Garbage
                      : node.opcode == Opcode::SExt ? Upper::Sign
                                                    : Upper::Zeros;
  const Value wide =
      isPromoted(node[0]) ? widen(node[0], upper, container) : node[0].resize(container, upper == Upper::Sign);
  return isToPromoted ? narrow(node.type, wide, upper) : wide;
}

}  // namespace passlens::legalize
