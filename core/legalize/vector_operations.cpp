// Arithmetic on vectors: a register at a time where the target has the operation, else in terms of other vector
// operations, else lane by lane. Spare lanes never reach a division or a helper.
#include <algorithm>

#include "core/legalize/lowering.h"

namespace passlens::legalize {
namespace {

Value laneByLane(const Node& node) {
  Rewriter& rewriter = node.rewriter();
  TypeStore& types = rewriter.types;
  const bool isPair = types.isStruct(node.type);
  const TypeId firstType = isPair ? types.part(node.type, 0) : node.type;
  TypeId scalarType = types.element(firstType);
  if (isPair) {
    scalarType = types.structure(SmallVector<TypeId>{scalarType, types.element(types.part(node.type, 1))});
  }
  Values results[2];
  for (uint32_t lane = 0; lane < node[0].lanes(); ++lane) {
    Node scalar = node.with(scalarType, node.operands);
    for (Value& operand : scalar.operands) {
      operand = operand.isVector() ? laneOf(operand, lane) : operand;
    }
    const Value result = lower(scalar);
    results[0].push_back(isPair ? rewriter.piece(result, 0) : result);
    results[1].push_back(isPair ? rewriter.piece(result, 1) : result);
  }
  const Value first = fromLanes(firstType, results[0]);
  return isPair ? rewriter.makePair(node.type, {first, fromLanes(types.part(node.type, 1), results[1])}) : first;
}

// What a legal register is the complement of.
Value complemented(Value value) {
  return value.is(Opcode::Xor) && value.rewriter().constants.isAllOnes(value.operand(1).id()) ? value.operand(0)
                                                                                              : Value();
}

// Freezing keeps the poison of the side that is not chosen out of the result.
Value blendRegister(Value mask, Value whenTrue, Value whenFalse) {
  Rewriter& rewriter = mask.rewriter();
  if (const Value opposite = complemented(mask)) {
    mask = opposite;
    std::swap(whenTrue, whenFalse);
  }
  if (whenFalse.isZero() || whenTrue.isZero()) {
    const Value kept = (whenFalse.isZero() ? whenTrue : whenFalse).freeze();
    return kept.bitAnd(whenFalse.isZero() ? mask : mask.bitNot());
  }
  if (rewriter.constants.isAllOnes(whenTrue.id())) {
    return whenFalse.freeze().bitOr(mask);
  }
  if (rewriter.takes(Intrinsic::Blend, mask.element())) {
    if (const Value taken = rewriter.offer(Node::call(Intrinsic::Blend, mask.type(), {mask, whenTrue, whenFalse}))) {
      return taken;
    }
  }
  const Value base = whenFalse.freeze();
  return whenTrue.freeze().bitXor(base).bitAnd(mask).bitXor(base);
}

Value computeRegister(const Node& part) {
  Rewriter& rewriter = part.rewriter();
  if (part.intrinsic() == Intrinsic::Blend) {
    return blendRegister(part[0], part[1], part[2]);
  }
  if (const Value folded = isIntegerBinary(part.opcode) ? fold(part) : Value()) {
    return folded;
  }
  if (part.opcode == Opcode::Xor && rewriter.constants.isAllOnes(part[1].id()) && complemented(part[0])) {
    return complemented(part[0]);
  }
  // Flipping the sign is adding it, as a range check does after its subtraction.
  if (const std::optional<WideInteger> flipped = part.opcode == Opcode::Xor ? part[1].knownBits() : std::nullopt;
      flipped && flipped->isSignedMinimum() && part[0].is(Opcode::Add) && part[0].operand(1).knownBits()) {
    return part[0].operand(0).add(part[0].operand(1).bitXor(part[1]));
  }
  return isBitwise(part.opcode) ? rewriter.emit(part) : rewriter.offer(part);
}

bool isSplit(const Node& node, uint32_t index) {
  const Intrinsic intrinsic = node.intrinsic();
  const bool isCount = index == 1 && (intrinsic == Intrinsic::ShlAll || intrinsic == Intrinsic::LShrAll ||
                                      intrinsic == Intrinsic::AShrAll);
  return node[index].isVector() && !isCount;
}

Value computeInRegistersOf(uint32_t bits, const Node& node, TypeId type) {
  Rewriter& rewriter = node.rewriter();
  std::vector<Values> operands;
  for (uint32_t index = 0; index < node.operands.size(); ++index) {
    operands.push_back(isSplit(node, index) ? registersOf(node[index], bits) : Values{node[index]});
  }
  const TypeId registerType = rewriter.registerOf(rewriter.types.element(type), bits);
  Values results;
  for (uint32_t index = 0; index < operands[0].size(); ++index) {
    Node part = node.with(node.isComparison() ? rewriter.types.withElement(registerType, kI1) : registerType, {});
    for (const Values& operand : operands) {
      part.operands.push_back(operand[std::min(index, operand.size() - 1)]);
    }
    results.push_back(computeRegister(part));
    if (!results.back()) {
      return {};
    }
  }
  return fromRegisters(type, results);
}

// With the operands exchanged, the answer inverted, or both.
Value compareSomeWay(Predicate predicate, Value left, Value right) {
  for (const bool isInverted : {false, true}) {
    const Predicate tried = isInverted ? inverse(predicate) : predicate;
    Value result = registerByRegister(Node::comparison(tried, left, right));
    result = result ? result : registerByRegister(Node::comparison(swapped(tried), right, left));
    if (result) {
      return isInverted ? result.bitNot() : result;
    }
  }
  return {};
}

// The low or the high half of each 64-bit lane, in both of its halves.
Value spreadHalf(Value halves, uint32_t half) {
  LaneList picks;
  for (uint32_t lane = 0; lane < halves.lanes(); ++lane) {
    picks.push_back(static_cast<int32_t>((lane & ~1U) + half));
  }
  return shuffle(halves, picks);
}

// The low halves decide only where the high ones are equal, and are unsigned.
Value compareByHalves(Predicate predicate, Value left, Value right) {
  const TypeId type = left.shaped(kI1);
  if (predicate == Predicate::Ne || predicate == Predicate::Sge || predicate == Predicate::Sle) {
    return compareByHalves(inverse(predicate), left, right).bitNot();
  }
  if (predicate == Predicate::Slt) {
    std::swap(left, right);
  }
  const bool testsSign =
      predicate != Predicate::Eq && (left.isZero() || left.rewriter().constants.isAllOnes(right.id()));
  const int64_t flipped = predicate == Predicate::Eq || testsSign ? 0 : int64_t{1} << 31;
  const Value first = left.bitXor(flipped).asLanesOf(kI32);
  const Value second = right.bitXor(flipped).asLanesOf(kI32);
  const auto mask = [&](Predicate order) { return first.compare(order, second).resize(first.type(), true); };
  Value result;
  if (predicate == Predicate::Eq) {
    LaneList swapped = laneSequence(first.lanes());
    for (int32_t& lane : swapped) {
      lane ^= 1;
    }
    const Value same = mask(Predicate::Eq);
    result = shuffle(same, swapped).bitAnd(same);
  } else {
    const Value greater = mask(Predicate::Sgt);
    const Value byLow = testsSign ? first.constant(0) : spreadHalf(greater, 0);
    result = spreadHalf(testsSign ? greater : byLow.bitAnd(mask(Predicate::Eq)).bitOr(greater), 1);
  }
  return narrow(type, result.bitcast(left.type()), Upper::Sign);
}

Value expandComparison(const Node& node) {
  Rewriter& rewriter = node.rewriter();
  const Predicate predicate = node.predicate();
  if (const Value result = compareSomeWay(predicate, node[0], node[1])) {
    return result;
  }
  const bool isStrict = predicate == Predicate::Ult || predicate == Predicate::Ugt;
  if (isUnsigned(predicate) && rewriter.takes(Intrinsic::UMin, node[0].element()) &&
      !(isStrict && node[1].isConstant())) {
    const bool asksLess = predicate == Predicate::Ule || predicate == Predicate::Ugt;
    return node[0]
        .apply(asksLess ? Intrinsic::UMin : Intrinsic::UMax, {node[1]})
        .compare(isStrict ? Predicate::Ne : Predicate::Eq, node[0]);
  }
  if (node.opcode == Opcode::ICmp && !rewriter.takes(Opcode::ICmp, kI32)) {
    return {};
  }
  if (isUnsigned(predicate)) {
    const Value sign = node[0].constant(WideInteger::signedMinimum(node[0].bits()));
    const Value left = node[0].bitXor(sign);
    return left.compare(toSigned(predicate), node[1].bitXor(sign));
  }
  if (node.opcode == Opcode::ICmp && node[0].bits() == 64) {
    return compareByHalves(predicate, node[0], node[1]);
  }
  if (predicate == Predicate::FOne || predicate == Predicate::FUeq) {
    const Value differs = node[0].compare(Predicate::FOlt, node[1]).bitOr(node[0].compare(Predicate::FOgt, node[1]));
    return predicate == Predicate::FOne ? differs : differs.bitNot();
  }
  return {};
}

Value selectByMask(const Node& node) {
  if (node[0].isConstant()) {
    LaneList picks = laneSequence(node[0].lanes());
    for (uint32_t lane = 0; lane < picks.size(); ++lane) {
      picks[lane] += laneOf(node[0], lane).isZero() ? static_cast<int32_t>(picks.size()) : 0;
    }
    return shuffle(node[1], node[2], picks);
  }
  const TypeId integers = node[1].integerType(node[1].bits());
  if (!node.rewriter().isInRegisters(integers)) {
    return {};
  }
  const Values operands{node[0].resize(integers, true), node[1].asInteger(), node[2].asInteger()};
  return registerByRegister(Node::call(Intrinsic::Blend, integers, operands)).bitcast(node.type);
}

Value expandInRegisters(const Node& node) {
  using enum Intrinsic;
  Rewriter& rewriter = node.rewriter();
  const Intrinsic intrinsic = node.intrinsic();
  if (node.isComparison()) {
    return expandComparison(node);
  }
  if (isDivision(node.opcode)) {
    return expandDivision(node);
  }
  if (isIntegerResize(node.opcode) || (isOwnIntrinsic(intrinsic) && node.type != node[0].type())) {
    return rewriter.isInRegisters(node.type) ? resizeLanes(node) : Value();
  }
  if (isFloatCast(node.opcode)) {
    return rewriter.isInRegisters(node.type) ? convertLanes(node) : Value();
  }
  if (node.opcode == Opcode::FNeg || intrinsic == FAbs || intrinsic == CopySign || intrinsic == FMulAdd ||
      intrinsic == Round ||
      (familyOf(intrinsic) == IntrinsicFamily::FloatExtreme && rewriter.takes(Opcode::FCmp, node[0].element()))) {
    return expandFloatOperation(node);
  }
  const Value result = expandVectorArithmetic(node);
  return result ? result : expandIntegerOperation(node);
}

}  // namespace

Value registerByRegister(const Node& node) {
  Rewriter& rewriter = node.rewriter();
  const TypeId type = node.isComparison() ? node[0].integerType(node[0].bits()) : node.type;
  if (!rewriter.isInRegisters(type) ||
      (isDivision(node.opcode) && rewriter.sizeOf(type) % rewriter.machine.vectorBits != 0)) {
    return {};
  }
  for (uint32_t index = 0; index < node.operands.size(); ++index) {
    const TypeId operand = node[index].type();
    if (isSplit(node, index) &&
        (!rewriter.isInRegisters(operand) || rewriter.sizeOf(operand) != rewriter.sizeOf(type))) {
      return {};
    }
  }
  const OperationKind kind = node.opcode == Opcode::Call ? OperationKind(node.intrinsic()) : node.opcode;
  const TypeId element = node.isComparison() ? node[0].element() : rewriter.types.element(type);
  const bool isEverywhere = isBitwise(node.opcode) || node.intrinsic() == Intrinsic::Blend;
  if (!isEverywhere && !rewriter.takes(kind, element)) {
    return {};
  }
  const bool isWide =
      isEverywhere
          ? std::none_of(node.operands.begin(), node.operands.end(),
                         [&](Value operand) {
                           return !rewriter.machine.selections.takesWide(Opcode::Add, element) && isJoined(operand);
                         })
          : rewriter.machine.selections.takesWide(kind, element);
  const Value result =
      computeInRegistersOf(isWide ? rewriter.sizeOf(rewriter.registerFor(type)) : kNarrowVectorBits, node, type);
  return result && node.isComparison() ? narrow(node.type, result, Upper::Sign) : result;
}

Value lowerVector(const Node& node) {
  Rewriter& rewriter = node.rewriter();
  const TypeId type = node.opcode == Opcode::Select ? node.type : node[0].type();
  const bool isPromoted = rewriter.actionOf(type) == TypeAction::PromoteInteger;
  const bool isResize = isIntegerResize(node.opcode);
  Value result;
  if (node.opcode == Opcode::Select) {
    result = isPromoted ? promoteInteger(node) : rewriter.isInRegisters(type) ? selectByMask(node) : Value();
  } else if (const Value folded = isIntegerBinary(node.opcode) || isResize ? fold(node) : Value()) {
    result = folded;
  } else if (isResize && (isPromoted || rewriter.actionOf(node.type) == TypeAction::PromoteInteger)) {
    result = rewriter.actionOf(node.type) == TypeAction::ScalarizeVector ? Value() : promoteResize(node);
  } else if (isPromoted && (node.opcode == Opcode::SiToFp || node.opcode == Opcode::UiToFp) && node[0].bits() < 32) {
    result = node[0].resize(32, node.opcode == Opcode::SiToFp).cast(Opcode::SiToFp, node.type);
  } else if (isPromoted && !isCast(node.opcode)) {
    result = promoteInteger(node);
    result = result ? result : expandIntegerOperation(node);
  } else if (rewriter.isInRegisters(type)) {
    result = registerByRegister(node);
    result = result ? result : expandInRegisters(node);
  }
  return result ? result : laneByLane(node);
}
}  // namespace passlens::legalize
