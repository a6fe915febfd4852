// Products, shifts and extremes of integer lanes that the target has no instruction for, in terms of those that it has.
// Where lanes are taken as parts of wider ones they are frozen, so that poison in one does not spoil its neighbour.
#include <algorithm>

#include "core/legalize/lane_operations.h"
#include "core/legalize/lowering.h"

namespace passlens::legalize {
namespace {

using enum Intrinsic;

// For expansions that take whole registers.
Value expandEachRegister(const Node& node, Value (*expand)(const Node& part)) {
  const bool isWide = node.rewriter().machine.selections.takesWide(Opcode::Add, node[0].element());
  const uint32_t bits = isWide ? UINT32_MAX : kNarrowVectorBits;
  Values results = registersOf(node[0], bits);
  const Values others = registersOf(node[1], bits);
  for (uint32_t index = 0; index < results.size(); ++index) {
    results[index] = expand(node.with(results[index].type(), {results[index], others[index]}));
    if (!results[index]) {
      return {};
    }
  }
  return fromRegisters(node.type, results);
}

Value multiplyHalves(Value left, Value right, bool isSigned = false) {
  return right.isZero() ? right : left.apply(isSigned ? SMulHalves : UMulHalves, {right});
}

// The 64-bit products of 32-bit lanes, of which the result has the low or the high halves.
Value multiplyEvenAndOdd(const Node& node, bool isSigned, uint32_t half) {
  const uint32_t count = node[0].lanes();
  LaneList odds;
  LaneList halves;
  LaneList merged;
  for (uint32_t lane = 0; lane < count; ++lane) {
    odds.push_back(static_cast<int32_t>(lane | 1));
    halves.push_back(lane < 2 ? static_cast<int32_t>((lane * 2) + half) : -1);
    merged.push_back(static_cast<int32_t>((lane & ~1U) + half + (lane % 2 * count)));
  }
  const Value left = node[0].freeze();
  const Value right = node[1].freeze();
  const Values factors{left.asLanesOf(kI64), right.asLanesOf(kI64), shuffle(left, odds).asLanesOf(kI64),
                       shuffle(right, odds).asLanesOf(kI64)};
  const Value even = multiplyHalves(factors[0], factors[1], isSigned).asLanesOf(kI32);
  const Value odd = multiplyHalves(factors[2], factors[3], isSigned).asLanesOf(kI32);
  if (node.rewriter().takes(Blend, kI32) || count > 4) {
    return shuffle(even, odd, merged);
  }
  const Value first = shuffle(even, halves);
  return shuffle(first, shuffle(odd, halves), LaneList{0, 4, 1, 5});
}

Value multiply(const Node& node) {
  Rewriter& rewriter = node.rewriter();
  if (const std::optional<WideInteger> factor = node[1].knownBits()) {
    if (const uint64_t below = factor->low64() - 1; std::has_single_bit(below)) {
      return node[0].shl(floorLog2(below)).add(node[0]);
    }
    if (const uint64_t above = (factor->low64() + 1) & lowMask(node[0].bits()); std::has_single_bit(above)) {
      return node[0].shl(floorLog2(above)).sub(node[0]);
    }
  }
  if (node[0].bits() == 8 && rewriter.takes(Opcode::Mul, kI16)) {
    const Value left = node[0].freeze().asLanesOf(kI16);
    const Value right = node[1].freeze().asLanesOf(kI16);
    const Value even = left.mul(right).bitAnd(0xff);
    const Value upper = left.bitAnd(0xff00);
    return even.bitOr(upper.mul(right.lshr(8))).bitcast(node.type);
  }
  if (node[0].bits() < 32 || !rewriter.takes(UMulHalves, kI64)) {
    return {};
  }
  if (node[0].bits() == 32) {
    return multiplyEvenAndOdd(node, false, 0);
  }
  const Value crossed = multiplyHalves(node[0].lshr(32), node[1]);
  const Value upper = crossed.add(multiplyHalves(node[0], node[1].lshr(32))).shl(32);
  return upper.add(multiplyHalves(node[0], node[1]));
}

Value multiplyHigh(const Node& node) {
  Rewriter& rewriter = node.rewriter();
  const bool isSigned = readsLanesAsSigned(node.intrinsic());
  const uint32_t bits = node[0].bits();
  if (bits == 32 && rewriter.takes(isSigned ? SMulHalves : UMulHalves, kI64)) {
    return multiplyEvenAndOdd(node, isSigned, 1);
  }
  if (bits == 32 && rewriter.takes(UMulHalves, kI64)) {
    // Read as unsigned, a negative factor is too large by 2^32.
    const Value high = multiplyEvenAndOdd(node, false, 1);
    const Value excess = node[0].signMask().bitAnd(node[1]);
    return high.sub(excess.add(node[1].signMask().bitAnd(node[0])));
  }
  const Value product = multiplyWide(node[0], node[1], isSigned);
  if (rewriter.machine.unzipsLanes) {
    return shuffle(product.asLanesOf(node[0].element()), laneSequence(node[0].lanes(), 1, 2));
  }
  return lower({Opcode::Trunc, node.type, {product.lshr(bits)}, 0, kNoUnsignedWrap});
}

// Bytes are shifted in pairs, and lose what they get from their neighbours.
Value shiftBytes(const Node& node, uint32_t amount) {
  if (node.opcode == Opcode::Shl && amount == 1) {
    return node[0].add(node[0]);
  }
  const Value pairs = node[0].freeze().asLanesOf(kI16).binary(node.opcode, amount);
  return pairs.bitcast(node.type).bitAnd(node.opcode == Opcode::Shl ? 0xff << amount : 0xff >> amount);
}

Value shiftByConstants(const Node& node) {
  Rewriter& rewriter = node.rewriter();
  const uint32_t bits = node[0].bits();
  SmallVector<uint32_t, 16> amounts;
  SmallVector<uint32_t, 16> distinct;
  Values factors;
  for (const Value lane : lanesOf(node[1])) {
    const auto amount = static_cast<uint32_t>(lane.knownBits()->low64() % bits);
    amounts.push_back(amount);
    factors.push_back(lane.constant(WideInteger::oneBit(bits, node.opcode == Opcode::Shl ? amount : -amount % bits)));
    if (!distinct.contains(amount)) {
      distinct.push_back(amount);
    }
  }
  if (distinct.size() > 2 && node.opcode == Opcode::Shl) {
    return node[0].mul(fromLanes(node.type, factors));
  }
  if (distinct.size() > 2 && node.opcode == Opcode::LShr && rewriter.takes(UMulHigh, node[0].element())) {
    const Value shifted = node[0].apply(UMulHigh, {fromLanes(node.type, factors)});
    LaneList picks = laneSequence(amounts.size());
    for (uint32_t lane = 0; lane < amounts.size(); ++lane) {
      picks[lane] += amounts[lane] == 0 ? static_cast<int32_t>(amounts.size()) : 0;
    }
    return shuffle(shifted, node[0], picks);
  }
  if (distinct.size() > 4) {
    return {};
  }
  Values shifted;
  for (const uint32_t amount : distinct) {
    shifted.push_back(node[0].binary(node.opcode, amount));
  }
  LaneList picks;
  for (uint32_t lane = 0; lane < amounts.size(); ++lane) {
    picks.push_back(static_cast<int32_t>((distinct.find(amounts[lane]) * amounts.size()) + lane));
  }
  return shuffle(fromRegisters(rewriter.types.vector(node[0].element(), picks.size() * shifted.size()), shifted),
                 picks);
}

// The whole register is shifted by each lane's amount in turn.
Value shiftOnceForEachLane(const Node& node, Intrinsic shiftAll) {
  const uint32_t count = node[0].lanes();
  Values shifted;
  for (uint32_t lane = 0; lane < count; ++lane) {
    LaneList picks(count, -1);
    picks[0] = static_cast<int32_t>(lane);
    picks[1] = count == 4 ? 4 : -1;
    shifted.push_back(node[0].apply(shiftAll, {shuffle(node[1].freeze(), node[1].constant(0), picks).asLanesOf(kI64)}));
  }
  return shuffle(fromRegisters(node.rewriter().types.vector(node[0].element(), count * count), shifted),
                 laneSequence(count, 0, count + 1));
}

Value shift(const Node& node) {
  Rewriter& rewriter = node.rewriter();
  const Value value = node[0];
  const uint32_t bits = value.bits();
  const std::optional<WideInteger> amount = node[1].knownBits();
  if (!rewriter.takes(Opcode::Shl, kI16)) {
    return {};
  }
  if (node.opcode == Opcode::AShr && !rewriter.takes(Opcode::AShr, value.element())) {
    if (amount && amount->low64() == bits - 1) {
      return value.signMask();
    }
    const Value sign = value.constant(WideInteger::signedMinimum(bits)).lshr(node[1]);
    return value.lshr(node[1]).bitXor(sign).sub(sign);
  }
  if (amount) {
    return bits == 8 ? shiftBytes(node, static_cast<uint32_t>(amount->low64())) : Value();
  }
  if (const Value result = node[1].isConstant() ? shiftByConstants(node) : Value()) {
    return result;
  }
  if (bits == 16) {
    const Values wide{value.resize(32, node.opcode == Opcode::AShr), node[1].resize(32)};
    if (const Value result = registerByRegister(node.with(wide[0].type(), wide))) {
      return result.resize(node.type);
    }
  }
  if (bits == 32 && node.opcode == Opcode::Shl && rewriter.takes(Opcode::FpToSi, kI32)) {
    // The amount is the exponent of a float, which is negative because -2^31 fits and 2^31 does not.
    const Value power = node[1].shl(23).add(0xbf800000).asLanesOf(kFloat).cast(Opcode::FpToSi, node.type);
    return value.mul(power).negate();
  }
  const Intrinsic shiftAll = node.opcode == Opcode::Shl ? ShlAll : node.opcode == Opcode::LShr ? LShrAll : AShrAll;
  if (bits >= 32 && !isWideRegister(value) && rewriter.takes(shiftAll, value.element())) {
    return shiftOnceForEachLane(node, shiftAll);
  }
  // Each bit of the amount comes to the top in turn, and says whether to shift by its worth.
  Value result = value;
  Value pending = node[1].shl(bits - floorLog2(bits));
  for (uint32_t step = bits / 2; step != 0; step /= 2) {
    result = choose({pending.compare(Predicate::Slt, 0), result.binary(node.opcode, step), result});
    pending = pending.add(pending);
  }
  return result;
}

// The counts of the bytes are added up.
Value countOnes(Value value) {
  Rewriter& rewriter = value.rewriter();
  Value counts = value.asLanesOf(kI8).apply(CountOnes);
  while (counts.bits() < value.bits()) {
    const TypeId element = rewriter.types.integer(counts.bits() * 2);
    const TypeId type = rewriter.registerOf(element, rewriter.sizeOf(value.type()));
    if (rewriter.takes(UAddNeighbours, element) && rewriter.isInRegisters(type)) {
      counts = lower(Node::call(UAddNeighbours, type, {counts}));
    } else if (value.bits() == 64 && rewriter.takes(SumDifferences, kI64)) {
      counts = lower(Node::call(SumDifferences, value.type(), {counts, counts.constant(0)}));
    } else if (rewriter.takes(MulAddNeighbours, element)) {
      counts = lower(Node::call(MulAddNeighbours, type, {counts, counts.constant(1)}));
    } else {
      const Value pairs = counts.bitcast(type);
      counts = pairs.shl(counts.bits()).add(pairs).lshr(counts.bits());
    }
  }
  return counts;
}

Value swapBytes(Value value) {
  LaneList picks = laneSequence(value.lanes() * value.bits() / 8);
  for (int32_t& pick : picks) {
    pick ^= static_cast<int32_t>(value.bits() / 8) - 1;
  }
  return shuffle(value.asLanesOf(kI8), picks).bitcast(value.type());
}

}  // namespace

Value expandVectorArithmetic(const Node& node) {
  Rewriter& rewriter = node.rewriter();
  const Value value = node[0];
  const auto has = [&](Intrinsic intrinsic) { return rewriter.takes(intrinsic, value.element()); };
  if (node.opcode == Opcode::Mul || isShift(node.opcode)) {
    return expandEachRegister(node, node.opcode == Opcode::Mul ? multiply : shift);
  }
  switch (node.intrinsic()) {
    case UMulHigh:
    case SMulHigh:
      return value.bits() == 32 ? expandEachRegister(node, multiplyHigh) : multiplyHigh(node);
    case UHalvingAdd:
    case SHalvingAdd: {
      const Value differing =
          value.bitXor(node[1]).binary(node.intrinsic() == UHalvingAdd ? Opcode::LShr : Opcode::AShr, 1);
      return differing.add(value.bitAnd(node[1]));
    }
    case UDifference:
    case SDifference: {
      const bool isSigned = node.intrinsic() == SDifference;
      if (!isSigned && !has(UMax) && has(USubSaturate)) {
        const Value above = value.apply(USubSaturate, {node[1]});
        return above.bitOr(node[1].apply(USubSaturate, {value}));
      }
      const Value greater = value.apply(isSigned ? SMax : UMax, {node[1]});
      return greater.sub(value.apply(isSigned ? SMin : UMin, {node[1]}));
    }
    case UMin:
      return has(USubSaturate) ? value.sub(value.apply(USubSaturate, {node[1]})) : Value();
    case UMax:
      return has(USubSaturate) ? value.apply(USubSaturate, {node[1]}).add(node[1]) : Value();
    case UAddSaturate:
      return has(UMin) ? value.apply(UMin, {node[1].bitNot()}).add(node[1]) : Value();
    case USubSaturate:
      return has(UMax) ? value.apply(UMax, {node[1]}).sub(node[1]) : Value();
    case Abs:
      return has(SMax) || has(UMin) ? value.apply(has(SMax) ? SMax : UMin, {value.negate()}) : Value();
    case CountOnes:
      return value.bits() > 8 && rewriter.takes(CountOnes, kI8) ? countOnes(value) : Value();
    case ByteSwap:
      return rewriter.machine.permutesBytes || rewriter.machine.unzipsLanes ? swapBytes(value) : Value();
    default:
      return {};
  }
}

}  // namespace passlens::legalize
