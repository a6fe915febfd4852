// Operations that change the width of lanes, and so the number of registers. Each uses the target's own instructions
// if it has them, and shuffles otherwise.
#include <algorithm>

#include "core/legalize/lane_operations.h"
#include "core/legalize/lowering.h"

namespace passlens::legalize {
namespace {

using enum Intrinsic;

// The narrow register that starts with these lanes of a vector.
Value lanesFrom(const Values& registers, uint32_t start, uint32_t count) {
  const Value source = registers[start / registers[0].lanes()];
  LaneList picks = laneSequence(count, start % source.lanes());
  picks.resize(source.lanes(), -1);
  return shuffle(source, picks);
}

// Each register of the result is made from part of a narrow one of each operand. `high` may be `None`.
Value widenRegisters(TypeId type, const Values& operands, Intrinsic low, Intrinsic high) {
  Rewriter& rewriter = operands[0].rewriter();
  const TypeId element = rewriter.types.element(type);
  if (!rewriter.takes(low, element)) {
    return {};
  }
  const TypeId part =
      rewriter.machine.selections.takesWide(low, element) ? rewriter.registerFor(type) : rewriter.registerOf(element);
  const uint32_t width = rewriter.types.lanes(part);
  const Values first = registersOf(operands[0], kNarrowVectorBits);
  const Values second = operands.size() == 2 ? registersOf(operands[1], kNarrowVectorBits) : Values();
  const uint32_t sourceWidth = first[0].lanes();
  Values results;
  for (uint32_t start = 0; start < operands[0].lanes(); start += width) {
    const bool isHigh = rewriter.types.bits(element) == operands[0].bits() * 2 && start % sourceWidth != 0;
    const bool takesHigh = isHigh && rewriter.takes(high, element);
    Node step = Node::call(takesHigh ? high : low, part, {});
    for (const Values* registers : {&first, &second}) {
      if (!registers->empty()) {
        step.operands.push_back(takesHigh ? (*registers)[start / sourceWidth] : lanesFrom(*registers, start, width));
      }
    }
    if (isHigh && !takesHigh && low == ZExtLow) {
      const Value source = first[start / sourceWidth];
      results.push_back(registersOf(interleave(source, source.constant(0)), kNarrowVectorBits)[1]);
    } else {
      results.push_back(rewriter.offer(step));
    }
    if (!results.back()) {
      return {};
    }
  }
  return fromRegisters(type, results);
}

Value extendLanes(Value value, TypeId type, bool isSigned) {
  Rewriter& rewriter = value.rewriter();
  const uint32_t bits = rewriter.types.bits(rewriter.types.element(type));
  const Intrinsic low = isSigned ? SExtLow : ZExtLow;
  const Intrinsic high = isSigned ? SExtHigh : ZExtHigh;
  const TypeId doubled = value.integerType(value.bits() * 2);
  if (doubled != type && rewriter.takes(high, rewriter.types.element(doubled))) {
    return value.resize(doubled, isSigned).resize(type, isSigned);
  }
  if (const Value extended = widenRegisters(type, {value}, low, high)) {
    return extended;
  }
  if (!isSigned || value.bits() == 32) {
    return interleave(value, isSigned ? value.signMask() : value.constant(0)).resize(type, isSigned);
  }
  // A copy of each lane goes to the top of a wider one, and is shifted down.
  Value spread = value;
  while (spread.bits() < std::min(bits, 32U)) {
    spread = interleave(spread, spread);
  }
  return spread.ashr(spread.bits() - value.bits()).resize(type, true);
}

// Halves the width of the lanes, two registers at a time.
Value packLanes(Value value, Intrinsic pack) {
  Rewriter& rewriter = value.rewriter();
  const TypeId element = rewriter.types.integer(value.bits() / 2);
  const TypeId type = value.shaped(element);
  const bool isWide = rewriter.machine.selections.takesWide(pack, element);
  const uint32_t bits = isWide ? rewriter.sizeOf(rewriter.registerFor(type)) : kNarrowVectorBits;
  const Values sources = registersOf(value, bits);
  Values results;
  for (uint32_t index = 0; index < sources.size(); index += 2) {
    const Values pair{sources[index], sources[std::min(index + 1, sources.size() - 1)]};
    results.push_back(rewriter.emit(Node::call(pack, rewriter.registerOf(element, bits), pair)));
  }
  return fromRegisters(type, results);
}

Value truncateByShuffle(Value value, uint32_t bits) {
  return shuffle(value.asLanesOf(value.rewriter().types.integer(bits)),
                 laneSequence(value.lanes(), 0, value.bits() / bits));
}

// A pack changes no lane that fits, so the lanes are first made to.
Value truncateLanes(Value value, TypeId type, uint32_t flags) {
  Rewriter& rewriter = value.rewriter();
  const TypeId element = rewriter.types.element(type);
  const uint32_t bits = rewriter.types.bits(element);
  const TypeId halved = rewriter.types.integer(value.bits() / 2);
  if (rewriter.machine.unzipsLanes || !rewriter.takes(PackSigned, halved)) {
    const Value half = truncateByShuffle(value, value.bits() / 2);
    return halved == element ? half : truncateLanes(half, type, flags);
  }
  const bool packsUnsigned = rewriter.takes(PackSignedToUnsigned, element);
  const bool fitsSigned = (flags & kNoSignedWrap) != 0;
  const bool fitsUnsigned = (flags & kNoUnsignedWrap) != 0 && packsUnsigned;
  if (rewriter.machine.permutesBytes && !isWideRegister(value) &&
      (halved != element || !(fitsSigned || fitsUnsigned))) {
    return truncateByShuffle(value, bits);
  }
  if (!fitsSigned && !fitsUnsigned) {
    value = packsUnsigned ? value.bitAnd(static_cast<int64_t>(lowMask(bits)))
                          : value.shl(value.bits() - bits).ashr(value.bits() - bits);
  }
  while (value.bits() > bits * 2) {
    value = packLanes(value, PackSigned);
  }
  return packLanes(value, fitsSigned || !packsUnsigned ? PackSigned : PackSignedToUnsigned);
}

// Each register gives the low part of a narrow one.
Value convertNarrow(Value value, TypeId type, Intrinsic conversion) {
  Rewriter& rewriter = value.rewriter();
  const TypeId element = rewriter.types.element(type);
  if (!rewriter.takes(conversion, element)) {
    return {};
  }
  Values parts = registersOf(value);
  const uint32_t filled = parts[0].lanes();
  for (Value& part : parts) {
    part = rewriter.offer(Node::call(conversion, rewriter.registerOf(element), {part}));
    if (!part) {
      return {};
    }
  }
  if (filled == parts[0].lanes()) {
    return fromRegisters(type, parts);
  }
  LaneList lows = laneSequence(filled);
  lows.append(laneSequence(filled, filled * 2));
  Values results;
  for (uint32_t index = 0; index < parts.size(); index += 2) {
    results.push_back(index + 1 < parts.size() ? shuffle(parts[index], parts[index + 1], lows) : parts[index]);
  }
  return fromRegisters(type, results);
}

// The two halves of each lane become the fractions of two large floats, whose sum rounds once.
Value convertUnsignedByHalves(Value value, TypeId type) {
  const Value like = value.rewriter().zero(type);
  const uint32_t half = value.bits() / 2;
  const double lowBase = half == 16 ? 0x1p23 : 0x1p52;
  const double highBase = half == 16 ? 0x1p39 : 0x1p84;
  const Value low = value.bitAnd(static_cast<int64_t>(lowMask(half))).bitOr(like.floatConstant(lowBase).asInteger());
  const Value high = value.lshr(half).bitOr(like.floatConstant(highBase).asInteger());
  const Value upper = high.bitcast(type).fsub(like.floatConstant(lowBase + highBase));
  return upper.fadd(low.bitcast(type));
}

Value integersToFloats(const Node& node) {
  Rewriter& rewriter = node.rewriter();
  const Value value = node[0];
  const TypeId element = rewriter.types.element(node.type);
  const uint32_t bits = rewriter.types.bits(element);
  const bool isSigned = node.opcode == Opcode::SiToFp;
  if (value.bits() < 32) {
    return value.resize(32, isSigned).cast(Opcode::SiToFp, node.type);
  }
  if (!isSigned && (node.flags & kNonNegative) != 0) {
    return value.cast(Opcode::SiToFp, node.type);
  }
  if (value.bits() > bits || !rewriter.takes(Opcode::FAdd, element)) {
    return {};
  }
  if (value.bits() == bits) {
    return isSigned ? Value() : convertUnsignedByHalves(value, node.type);
  }
  if (rewriter.takes(node.opcode, element)) {
    return value.resize(bits, isSigned).cast(node.opcode, node.type);
  }
  if (isSigned) {
    return widenRegisters(node.type, {value}, ConvertLow, ConvertHigh);
  }
  const Value base = rewriter.zero(node.type).floatConstant(0x1p52);
  return value.resize(bits).bitOr(base.asInteger()).bitcast(node.type).fsub(base);
}

Value floatsToIntegers(const Node& node) {
  Rewriter& rewriter = node.rewriter();
  const Value value = node[0];
  const Value like = rewriter.zero(node.type);
  const bool isSigned = node.opcode == Opcode::FpToSi;
  const auto truncated = [&](Value wide) {
    return lower({Opcode::Trunc, node.type, {wide}, 0, isSigned ? kNoSignedWrap : kNoUnsignedWrap});
  };
  if (!rewriter.takes(Opcode::FAdd, value.element())) {
    return {};
  }
  if (like.bits() < 32) {
    return truncated(value.cast(Opcode::FpToSi, value.shaped(kI32)));
  }
  if (rewriter.takes(node.opcode, kI64) && like.bits() != value.bits()) {
    return like.bits() == 64 ? value.convertFloat(value.shaped(kDouble)).cast(node.opcode, node.type)
                             : truncated(value.cast(node.opcode, value.shaped(kI64)));
  }
  if (like.bits() == 64 || (isSigned && value.bits() == 32)) {
    return {};
  }
  if (isSigned) {
    return convertNarrow(value, node.type, ConvertNarrow);
  }
  const Value limit = value.floatConstant(0x1p31);
  const Value isLarge = value.compare(Predicate::FOge, limit);
  const Value lowered = value.fsub(choose({isLarge, limit, value.floatConstant(0)}));
  return lowered.cast(Opcode::FpToSi, node.type).bitXor(isLarge.resize(node.type, true).shl(31));
}

}  // namespace

Value resizeLanes(const Node& node) {
  const Intrinsic intrinsic = node.intrinsic();
  switch (intrinsic) {
    case None:
      return node.opcode == Opcode::Trunc ? truncateLanes(node[0], node.type, node.flags)
                                          : extendLanes(node[0], node.type, node.opcode == Opcode::SExt);
    case UMulWideLow:
    case SMulWideLow:
      return multiplyWide(node[0], node[1], readsLanesAsSigned(intrinsic));
    case FromHalves:
      return widenRegisters(node.type, {node[0]}, FromHalves, None);
    case ToHalves:
      return convertNarrow(node[0], node.type, ToHalves);
    default:
      return packLanes(node[0], intrinsic);
  }
}

Value convertLanes(const Node& node) {
  switch (node.opcode) {
    case Opcode::FpExt:
      return widenRegisters(node.type, {node[0]}, ConvertLow, ConvertHigh);
    case Opcode::FpTrunc:
      return convertNarrow(node[0], node.type, ConvertNarrow);
    case Opcode::SiToFp:
    case Opcode::UiToFp:
      return integersToFloats(node);
    default:
      return floatsToIntegers(node);
  }
}

Value multiplyWide(Value left, Value right, bool isSigned) {
  Rewriter& rewriter = left.rewriter();
  const TypeId type = left.integerType(left.bits() * 2);
  if (const Value product = widenRegisters(type, {left, right}, isSigned ? SMulWideLow : UMulWideLow,
                                           isSigned ? SMulWideHigh : UMulWideHigh)) {
    return product;
  }
  if (const Intrinsic high = isSigned ? SMulHigh : UMulHigh; rewriter.takes(high, left.element())) {
    const Value low = left.mul(right);
    return interleave(low, left.apply(high, {right}));
  }
  const Value wide = left.resize(type, isSigned);
  return wide.mul(right.resize(type, isSigned));
}

Value resizeMask(Value mask, TypeId type) {
  Rewriter& rewriter = mask.rewriter();
  const Value like = rewriter.zero(type);
  if (like.bits() < mask.bits()) {
    return lower({Opcode::Trunc, type, {mask}, 0, kNoSignedWrap});
  }
  const bool extends = rewriter.takes(SExtHigh, like.element()) ||
                       (rewriter.machine.selections.takesWide(SExtLow, like.element()) && isWideRegister(like));
  while (mask.bits() < like.bits() && rewriter.isInRegisters(type) && !extends) {
    mask = interleave(mask, mask);
  }
  return mask.resize(type, true);
}

}  // namespace passlens::legalize
