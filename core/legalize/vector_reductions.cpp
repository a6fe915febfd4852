// Reductions, which fold half of a vector onto the other half, and masks as the bits of an integer.
#include <algorithm>

#include "core/legalize/lowering.h"

namespace passlens::legalize {
namespace {

using enum Intrinsic;

Value reduceStep(const Node& node, Value left, Value right) {
  const Instruction step = *reductionStep(node.intrinsic());
  return lower({step.opcode, left.type(), {left, right}, step.variant, node.flags});
}

Value foldInHalf(const Node& node, Value vector) {
  const uint32_t half = vector.lanes() / 2;
  const Value low = shuffle(vector, laneSequence(half));
  return reduceStep(node, low, shuffle(vector, laneSequence(half, half)));
}

Value reduce(Intrinsic intrinsic, Value vector) {
  return lower(Node::call(intrinsic, vector.element(), {vector}));
}

// A short vector is filled up with lanes that change nothing.
Value reduceAtOnce(const Node& node, Value vector) {
  Rewriter& rewriter = vector.rewriter();
  const Intrinsic intrinsic = node.intrinsic();
  if (!rewriter.isInRegisters(vector.type()) || isWideRegister(vector) || vector.lanes() <= 2) {
    return {};
  }
  const uint32_t width = kNarrowVectorBits / vector.bits();
  if (intrinsic == ReduceAdd && vector.bits() == 8 && vector.lanes() >= 8 && rewriter.takes(SumDifferences, kI64)) {
    const Value bytes = padWithZeros(vector, width);
    const Value sums = lower(Node::call(SumDifferences, rewriter.registerOf(kI64), {bytes, bytes.constant(0)}));
    return (vector.lanes() == 8 ? laneOf(sums, 0) : reduce(ReduceAdd, sums)).resize(kI8);
  }
  if (!rewriter.takes(intrinsic, vector.element()) || node.operands.size() == 2) {
    return {};
  }
  if (vector.lanes() < width && intrinsic == ReduceMul) {
    return {};
  }
  LaneList repeated;
  for (uint32_t lane = 0; lane < width; ++lane) {
    repeated.push_back(static_cast<int32_t>(lane % vector.lanes()));
  }
  const bool countsRepeats = intrinsic == ReduceAdd || intrinsic == ReduceXor;
  return rewriter.offer(
      node.with(node.type, {countsRepeats ? padWithZeros(vector, width) : shuffle(vector, repeated)}));
}

// For an operation whose order does not matter.
Value reduceInAnyOrder(const Node& node, Value vector) {
  Rewriter& rewriter = vector.rewriter();
  for (; vector.lanes() > 2; vector = foldInHalf(node, vector)) {
    if (const Value taken = reduceAtOnce(node, vector)) {
      return taken;
    }
    if (vector.lanes() % 2 != 0) {
      break;
    }
  }
  // Two integers are combined where they are, since it takes an instruction to bring each out.
  const Instruction step = *reductionStep(node.intrinsic());
  const OperationKind kind =
      step.opcode == Opcode::Call ? OperationKind(static_cast<Intrinsic>(step.variant)) : step.opcode;
  if (vector.lanes() == 2 && rewriter.types.isInteger(node.type) && rewriter.takes(kind, node.type) &&
      rewriter.isInRegisters(vector.type())) {
    return laneOf(reduceStep(node, vector, shuffle(vector, LaneList{1, -1})), 0);
  }
  Value result;
  for (const Value lane : lanesOf(vector)) {
    result = result ? reduceStep(node, result, lane) : lane;
  }
  return result;
}

Value reduceMask(const Node& node) {
  Rewriter& rewriter = node.rewriter();
  const Intrinsic intrinsic = node.intrinsic();
  if (intrinsic == ReduceAdd || intrinsic == ReduceXor) {
    return maskToBits(node[0]).apply(CountOnes).resize(kI1);
  }
  const bool needsAll = intrinsic != ReduceOr && intrinsic != ReduceUMax && intrinsic != ReduceSMin;
  const Node folding = Node::call(needsAll ? ReduceAnd : ReduceOr, node.type, {});
  Value lanes = widen(node[0], Upper::Sign);
  while (lanes.lanes() % 4 == 0 && lanes.lanes() * lanes.bits() > rewriter.machine.vectorBits) {
    lanes = foldInHalf(folding, lanes);
  }
  if (rewriter.takes(SignBits, kI8)) {
    const Value bits = maskToBits(narrow(lanes.shaped(kI1), lanes, Upper::Sign));
    return needsAll ? bits.compare(Predicate::Eq, -1) : bits.compare(Predicate::Ne, 0);
  }
  lanes = lanes.bits() == 64 ? lanes.asLanesOf(kI32) : lanes;
  return reduce(needsAll ? ReduceUMin : ReduceUMax, lanes).compare(Predicate::Ne, 0);
}

// Lane N has 2^N, starting afresh where the lane's width runs out.
Value placeValues(Value like) {
  Values lanes;
  for (uint32_t lane = 0; lane < like.lanes(); ++lane) {
    lanes.push_back(
        like.rewriter().zero(like.element()).constant(WideInteger::oneBit(like.bits(), lane % like.bits())));
  }
  return fromLanes(like.type(), lanes);
}

}  // namespace

Value lowerReduction(const Node& node) {
  Rewriter& rewriter = node.rewriter();
  const Value vector = node.operands.back();
  if (node.type == kI1 && rewriter.actionOf(vector.type()) == TypeAction::PromoteInteger && !vector.isConstant()) {
    return reduceMask(node);
  }
  if (node.operands.size() == 1) {
    return reduceInAnyOrder(node, vector);
  }
  if ((node.flags & kAllowReassociate) != 0) {
    const Value neutral = node[0].floatConstant(node.intrinsic() == ReduceFAdd ? -0.0 : 1);
    const bool isNeutral = node[0] == neutral ||
                           (node.intrinsic() == ReduceFAdd && node[0].isZero() && (node.flags & kNoSignedZeros) != 0);
    const Value total = reduceInAnyOrder(node, vector);
    return isNeutral ? total : reduceStep(node, node[0], total);
  }
  Value result = node[0];
  for (uint32_t lane = 0; lane < vector.lanes(); ++lane) {
    result = reduceStep(node, result, laneOf(vector, lane));
  }
  return result;
}

Value maskToBits(Value mask) {
  Rewriter& rewriter = mask.rewriter();
  const TypeId type = rewriter.types.integer(mask.lanes());
  Value lanes = widen(mask, Upper::Sign);
  Values parts;
  uint32_t partBits = 0;
  if (rewriter.takes(SignBits, kI8)) {
    const auto widestFor = [&](Value vector) {
      return rewriter.machine.selections.takesWide(SignBits, vector.element()) ? rewriter.machine.vectorBits
                                                                               : kNarrowVectorBits;
    };
    while (lanes.bits() > 8 &&
           (!rewriter.takes(SignBits, lanes.element()) || lanes.bits() * lanes.lanes() > widestFor(lanes))) {
      lanes = resizeMask(lanes, lanes.integerType(lanes.bits() / 2));
    }
    for (const Value part : registersOf(lanes, widestFor(lanes))) {
      parts.push_back(rewriter.emit(Node::call(SignBits, kI32, {part})));
      partBits = part.lanes();
    }
    if (partBits == mask.lanes() && partBits < 32) {
      return narrow(type, parts[0], Upper::Zeros);
    }
  } else {
    while (lanes.bits() > 32 || (lanes.bits() > 8 && isWideRegister(lanes))) {
      lanes = resizeMask(lanes, lanes.integerType(lanes.bits() / 2));
    }
    partBits = lanes.bits();
    lanes = lanes.bitAnd(placeValues(lanes));
    for (uint32_t start = 0; start < lanes.lanes(); start += partBits) {
      parts.push_back(
          reduce(ReduceAdd, shuffle(lanes, laneSequence(std::min(partBits, lanes.lanes() - start), start))));
    }
  }
  // The parts are put together in words, since a shift of the whole would cost in proportion to its width.
  const TypeId wordType = mask.lanes() <= 32 ? kI32 : rewriter.word;
  const uint32_t wordBits = rewriter.types.bits(wordType);
  Values words((mask.lanes() + wordBits - 1) / wordBits, rewriter.zero(wordType));
  for (uint32_t index = 0; index < parts.size(); ++index) {
    Value& word = words[index * partBits / wordBits];
    word = word.bitOr(parts[index].resize(wordType).shl(index * partBits % wordBits));
  }
  return fromWords(type, words);
}

Value bitsToMask(Value bits, TypeId type) {
  Rewriter& rewriter = bits.rewriter();
  const Value container = rewriter.zero(rewriter.containerOf(type));
  const Value like = rewriter.zero(container.integerType(std::max(container.bits(), std::bit_ceil(bits.bits()))));
  const Value places = placeValues(like);
  return splat(like.type(), bits.resize(like.element())).bitAnd(places).compare(Predicate::Eq, places);
}

}  // namespace passlens::legalize
