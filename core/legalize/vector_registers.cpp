// A vector as its registers. Where a machine has wide registers beside the narrow ones, what it cannot do to a wide one
// is done to its halves, and taking a half of what was just joined needs no instruction.
#include <algorithm>

#include "core/legalize/lowering.h"

namespace passlens::legalize {
namespace {

Value emitShuffle(Value first, Value second, const LaneList& lanes) {
  Rewriter& rewriter = first.rewriter();
  return rewriter.emit(Opcode::ShuffleVector, rewriter.types.vector(first.element(), lanes.size()),
                       {first, second, laneListConstant(rewriter, lanes)});
}

bool isHalf(Value part, uint32_t index) {
  return part.is(Opcode::ShuffleVector) && isWideRegister(part.operand(0)) &&
         part.operand(2) == laneListConstant(part.rewriter(), laneSequence(part.lanes(), index * part.lanes()));
}

}  // namespace

bool isWideRegister(Value vector) {
  return vector.bits() * vector.lanes() > kNarrowVectorBits;
}

bool isJoined(Value whole) {
  while (whole.is(Opcode::Freeze) || (whole.is(Opcode::Bitcast) && whole.operand(0).isVector())) {
    whole = whole.operand(0);
  }
  return whole.is(Opcode::ShuffleVector) && whole.operand(0).lanes() < whole.lanes();
}

Value halfOf(Value whole, uint32_t index) {
  Rewriter& rewriter = whole.rewriter();
  const uint32_t count = whole.lanes() / 2;
  if (whole.isConstant()) {
    return shuffle(whole, laneSequence(count, index * count));
  }
  if (whole.is(Opcode::Load) && rewriter.function[whole.id()].isSimpleAccess()) {
    return rewriter.loadHalf(whole, index);
  }
  if (whole.is(Opcode::Bitcast) && whole.operand(0).is(Opcode::Load)) {
    return halfOf(whole.operand(0), index).asLanesOf(whole.element());
  }
  if (isJoined(whole) && whole.is(Opcode::ShuffleVector)) {
    return whole.operand(index);
  }
  if (whole.is(Opcode::Bitcast) && isJoined(whole) && !whole.operand(0).is(Opcode::Bitcast)) {
    return halfOf(whole.operand(0), index).asLanesOf(whole.element());
  }
  if (whole.is(Opcode::Freeze) && isJoined(whole) && whole.operand(0).is(Opcode::ShuffleVector)) {
    return halfOf(whole.operand(0), index).freeze();
  }
  return emitShuffle(whole, poisonOf(rewriter, whole.type()), laneSequence(count, isSplat(whole) ? 0 : index * count));
}

Value joinHalves(Value low, Value high) {
  if (low.isConstant() && high.isConstant()) {
    return shuffle(low, high, laneSequence(low.lanes() * 2));
  }
  if (isHalf(low, 0) &&
      (low.rewriter().constants.isUndefOrPoison(high.id()) || (isHalf(high, 1) && high.operand(0) == low.operand(0)))) {
    return low.operand(0);
  }
  return emitShuffle(low, high, laneSequence(low.lanes() * 2));
}

Values registersOf(Value vector, uint32_t bits) {
  Rewriter& rewriter = vector.rewriter();
  const uint32_t natural = rewriter.sizeOf(rewriter.registerFor(vector.type()));
  const TypeId type = rewriter.registerOf(vector.element(), std::min(bits, natural));
  const uint32_t width = rewriter.types.lanes(type);
  if (vector.type() == type) {
    return {vector};
  }
  Values registers;
  if (vector.isConstant() || isHeldAsLanes(vector)) {
    const Values lanes = lanesOf(vector);
    for (uint32_t first = 0; first < lanes.size(); first += width) {
      registers.push_back(buildRegister(type, {lanes.data() + first, std::min(width, lanes.size() - first)}));
    }
    return registers;
  }
  Values held = vector.isCompound() ? rewriter.pieces(vector) : Values{vector};
  if (bits >= natural) {
    return held;
  }
  for (uint32_t index = 0; index * width < vector.lanes(); ++index) {
    registers.push_back(halfOf(held[index / 2], index % 2));
  }
  return registers;
}

Value fromRegisters(TypeId type, const Values& registers) {
  Rewriter& rewriter = registers[0].rewriter();
  const uint32_t width = rewriter.types.lanes(rewriter.registerFor(type));
  const uint32_t given = registers[0].lanes();
  Values held;
  for (uint32_t index = 0; index * width < rewriter.types.lanes(type); ++index) {
    if (given < width) {
      const Value low = registers[index * 2];
      const bool hasHigh = (index * 2) + 1 < registers.size();
      held.push_back(joinHalves(low, hasHigh ? registers[(index * 2) + 1] : poisonOf(rewriter, low.type())));
    } else {
      held.push_back(given == width ? registers[index] : halfOf(registers[index], 0));
    }
  }
  return rewriter.isLegal(type) ? held[0] : rewriter.makeCompound(type, held);
}

}  // namespace passlens::legalize
