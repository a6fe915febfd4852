// Arithmetic on vectors: a register at a time where the target has the operation, else in terms of other vector
// operations, else lane by lane. Spare lanes never reach a division or a helper.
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

// For an operation whose vectors all have lanes of one size.
Value registerByRegister(const Node& node) {
  Rewriter& rewriter = node.rewriter();
  const TypeId type = node.isComparison() ? node[0].integerType(node[0].bits()) : node.type;
  if (!rewriter.isInRegisters(type) ||
      (isDivision(node.opcode) && node[0].lanes() * node[0].bits() % rewriter.machine.vectorBits != 0)) {
    return {};
  }
  const TypeId registerType = rewriter.registerOf(rewriter.types.element(type));
  std::vector<Values> operands;
  for (const Value operand : node.operands) {
    if (operand.isVector() &&
        (!rewriter.isInRegisters(operand.type()) || operand.bits() != rewriter.zero(type).bits())) {
      return {};
    }
    operands.push_back(operand.isVector() ? registersOf(operand) : Values{operand});
  }
  Values results;
  for (uint32_t index = 0; index < operands[0].size(); ++index) {
    Node part = node.with(node.isComparison() ? rewriter.types.withElement(registerType, kI1) : registerType, {});
    for (const Values& operand : operands) {
      part.operands.push_back(operand[operand[0].isVector() ? index : 0]);
    }
    results.push_back(isBitwise(node.opcode) ? rewriter.emit(part) : rewriter.offer(part));
    if (!results.back()) {
      return {};
    }
  }
  const Value result = fromRegisters(type, results);
  return node.isComparison() ? narrow(node.type, result, Upper::Sign) : result;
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

Value expandComparison(const Node& node) {
  const Predicate predicate = node.predicate();
  if (const Value result = compareSomeWay(predicate, node[0], node[1])) {
    return result;
  }
  if (isUnsigned(predicate)) {
    const Value sign = node[0].constant(WideInteger::signedMinimum(node[0].bits()));
    const Value left = node[0].bitXor(sign);
    return compareSomeWay(toSigned(predicate), left, node[1].bitXor(sign));
  }
  if (predicate == Predicate::FOne || predicate == Predicate::FUeq) {
    const Value differs = node[0].compare(Predicate::FOlt, node[1]).bitOr(node[0].compare(Predicate::FOgt, node[1]));
    return predicate == Predicate::FOne ? differs : differs.bitNot();
  }
  return {};
}

// Each lane of `low` with that of `high` above it.
Value interleave(Value low, Value high) {
  SmallVector<int32_t, 16> lanes;
  for (uint32_t lane = 0; lane < low.lanes() * 2; ++lane) {
    lanes.push_back(static_cast<int32_t>((lane / 2) + (lane % 2 * low.lanes())));
  }
  return shuffle(low, high, lanes).bitcast(low.integerType(low.bits() * 2));
}

// Lanes double or halve, by shuffles, until they have the size.
Value resizeLanes(const Node& node) {
  Rewriter& rewriter = node.rewriter();
  const Value value = node[0];
  const bool isSigned = node.opcode == Opcode::SExt;
  if (node.opcode != Opcode::Trunc) {
    return interleave(value, isSigned ? value.signMask() : value.constant(0)).resize(node.type, isSigned);
  }
  SmallVector<int32_t, 16> lanes;
  for (uint32_t lane = 0; lane < value.lanes(); ++lane) {
    lanes.push_back(static_cast<int32_t>(lane * 2));
  }
  const Value halves =
      value.bitcast(rewriter.types.vector(rewriter.types.integer(value.bits() / 2), value.lanes() * 2));
  return shuffle(halves, halves.constant(0), lanes).resize(node.type);
}

// Freezing keeps the poison of the side that is not chosen out of the result.
Value selectByMask(const Node& node) {
  const Value whenFalse = node[2].freeze().asInteger();
  const Value difference = node[1].freeze().asInteger().bitXor(whenFalse);
  return difference.bitAnd(node[0].resize(whenFalse.type(), true)).bitXor(whenFalse).bitcast(node.type);
}

Value expandInRegisters(const Node& node) {
  Rewriter& rewriter = node.rewriter();
  const Intrinsic intrinsic = node.intrinsic();
  if (node.isComparison()) {
    return expandComparison(node);
  }
  if (isDivision(node.opcode)) {
    return expandDivision(node);
  }
  if (isIntegerResize(node.opcode)) {
    return rewriter.isInRegisters(node.type) ? resizeLanes(node) : Value();
  }
  if (node.opcode == Opcode::FNeg || intrinsic == Intrinsic::FAbs || intrinsic == Intrinsic::CopySign ||
      intrinsic == Intrinsic::FMulAdd) {
    return expandFloatOperation(node);
  }
  if ((node.opcode == Opcode::SiToFp || node.opcode == Opcode::UiToFp) && node[0].bits() < 32) {
    return node[0].resize(32, node.opcode == Opcode::SiToFp).cast(Opcode::SiToFp, node.type);
  }
  return expandIntegerOperation(node);
}

Value reduceStep(Intrinsic intrinsic, Value left, Value right) {
  const Instruction step = *reductionStep(intrinsic);
  return lower({step.opcode, left.type(), {left, right}, step.variant});
}

}  // namespace

Value resizeMask(Value mask, TypeId type) {
  while (mask.bits() < mask.rewriter().zero(type).bits() && mask.rewriter().isInRegisters(type)) {
    mask = interleave(mask, mask);
  }
  return mask.resize(type, true);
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
  } else if (isPromoted && !isCast(node.opcode)) {
    result = promoteInteger(node);
    result = result ? result : expandIntegerOperation(node);
  } else if (rewriter.isInRegisters(type)) {
    result = registerByRegister(node);
    result = result ? result : expandInRegisters(node);
  }
  return result ? result : laneByLane(node);
}

Value lowerReduction(const Node& node) {
  const Intrinsic intrinsic = node.intrinsic();
  Value vector = node.operands.back();
  // Integers may be combined in any order, so half is folded onto half.
  while (!TypeStore::isFloat(node.type) && vector.lanes() > 2 && vector.lanes() % 2 == 0) {
    SmallVector<int32_t, 16> halves[2];
    for (uint32_t lane = 0; lane < vector.lanes(); ++lane) {
      halves[lane * 2 / vector.lanes()].push_back(static_cast<int32_t>(lane));
    }
    const Value low = shuffle(vector, vector, halves[0]);
    vector = reduceStep(intrinsic, low, shuffle(vector, vector, halves[1]));
  }
  Value result = node.operands.size() == 2 ? node[0] : Value();
  for (const Value lane : lanesOf(vector)) {
    result = result ? reduceStep(intrinsic, result, lane) : lane;
  }
  return result;
}

}  // namespace passlens::legalize
