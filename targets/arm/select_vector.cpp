// Arithmetic on vectors.
#include "targets/arm/selector.h"

namespace passlens::arm {

namespace {

// The instructions that add the first one's result to a further operand, or subtract it.
struct Accumulation {
  uint16_t plain;
  uint16_t adding;
  uint16_t subtracting = 0;
};

constexpr Accumulation kAccumulations[] = {
    {kVMul, kVMulAdd, kVMulSub},          {kVMulLong, kVMulAddLong, kVMulSubLong},
    {kVDifference, kVDifferenceAdd},      {kVDifferenceLong, kVDifferenceAddLong},
    {kVAddNeighbours, kVAddNeighboursTo}, {kVShr, kVShrAdd},
    {kVRoundShr, kVRoundShrAdd},          {kVDot, kVDot},
    {kVExtend, kVAddWide, kVSubWide}};

}  // namespace

void ArmSelector::selectVectorSum(ValueId instruction) {
  const bool subtracts = opcode(instruction) == Opcode::Sub;
  const Register to = result(instruction);
  const ValueId sides[] = {operand(instruction, 0), operand(instruction, 1)};
  // An extension costs nothing to repeat.
  const auto absorbed = [&](ValueId value) {
    Computation computation = describe(value);
    return computation.opcode == kVExtend || isAbsorbable(value) ? computation : Computation();
  };
  const Computation parts[] = {absorbed(sides[0]), absorbed(sides[1])};
  if (subtracts && splatOf(sides[0], instruction) == 0 && (is64Bit_ || laneSizeOf(instruction) < 3)) {
    emitComputation(to, {kVNeg, shapeOf(instruction), {sides[1]}});
    return;
  }
  if (parts[0].opcode == kVExtend && parts[1].opcode == kVExtend && parts[0].shape == parts[1].shape) {
    emitComputation(to, {subtracts ? kVSubLong : kVAddLong, parts[0].shape, {parts[0].inputs[0], parts[1].inputs[0]}});
    return;
  }
  for (const Accumulation& accumulation : kAccumulations) {
    for (const uint32_t side : {1U, 0U}) {
      Computation joined = parts[side];
      const uint16_t variant = subtracts ? accumulation.subtracting : accumulation.adding;
      const bool isDot = joined.opcode == kVDot;
      if (joined.opcode != accumulation.plain || variant == 0 || (subtracts && side == 0) ||
          (isDot && !constants().isZero(joined.inputs[0]))) {
        continue;
      }
      joined.opcode = variant;
      joined.inputs = {sides[1 - side]};
      joined.inputs.append(std::span(parts[side].inputs).subspan(isDot ? 1 : 0));
      emitComputation(to, joined);
      return;
    }
  }
  emitComputation(to, {subtracts ? kVSub : kVAdd, shapeOf(instruction), {sides[0], sides[1]}});
}

// The count of each byte is summed with its neighbour's until the lanes are wide enough.
void ArmSelector::selectCountOnes(ValueId call) {
  const bool isScalar = !types().isVector(typeOf(call));
  if (isScalar && is64Bit_) {
    const Register bits = vector();
    const bool isWide = typeOf(call) == kI64;
    const Register source = use(argument(call, 0));
    emit(kTransfer, isWide ? 8 : 4, {bits, source});
    const Register counts = emitVector(kVCountOnes, kHalfWidth, {vector(), bits});
    emit(kTransfer, 4, {result(call), emitVector(kVSum, kHalfWidth, {vector(), counts})});
    return;
  }
  const uint8_t lane = laneSizeOf(call);
  const uint8_t half = isScalar ? kHalfWidth : shapeOf(call) & kHalfWidth;
  const Register total = isScalar ? vector() : result(call);
  const Register source = isScalar ? emitVector(kDuplicateGeneral, lane | half, {vector(), use(argument(call, 0))})
                                   : useVector(argument(call, 0));
  Register counts = emitVector(kVCountOnes, half, {lane == 0 ? total : vector(), source});
  for (uint8_t size = 0; size < lane; ++size) {
    counts = emitVector(kVAddNeighbours, size | half | kUnsignedLanes, {size + 1 == lane ? total : vector(), counts});
  }
  if (isScalar) {
    emitVector(kReadLane, lane, {result(call), total});
  }
}

void ArmSelector::selectVectorIntrinsic(ValueId call) {
  const ValueId first = argument(call, 0);
  switch (function().intrinsic(call)) {
    case Intrinsic::Blend:
      if (!selectDifference(call)) {
        emitBlend(result(call), demanded(call) <= kLowBytes ? kHalfWidth : 0, first, argument(call, 1),
                  argument(call, 2));
      }
      break;
    case Intrinsic::ByteSwap:
      emitComputation(result(call),
                      {kVReverse, static_cast<uint8_t>(shapeOf(call) & kHalfWidth), {first}, 8 << laneSizeOf(call)});
      break;
    default:
      refuse(call);
  }
}

void ArmSelector::selectVector(ValueId instruction) {
  const Opcode kind = opcode(instruction);
  if (kind == Opcode::ExtractElement) {
    selectExtractElement(instruction);
  } else if (kind == Opcode::InsertElement) {
    selectInsertElement(instruction);
  } else if (kind == Opcode::ShuffleVector) {
    selectShuffle(instruction);
  } else if (kind == Opcode::Add || kind == Opcode::Sub) {
    selectVectorSum(instruction);
  } else if (isBitwise(kind)) {
    selectVectorBitwise(instruction);
  } else if (kind == Opcode::SExt) {
    const bool flips = isFlippedMask(operand(instruction, 0));
    const Register mask = flips ? vector() : result(instruction);
    emitMask(mask, operand(instruction, 0));
    if (flips) {
      emitVector(kVNot, shapeOf(instruction), {result(instruction), mask});
    }
  } else if (kind == Opcode::Bitcast) {
    emit(kMoveLow, 8, {result(instruction), use(operand(instruction, 0))});
  } else if (!isShift(kind)) {
    refuse(instruction);
  } else if (const Computation shift = describeShift(instruction); shift.opcode != 0) {
    emitComputation(result(instruction), shift);
  } else {
    selectVariableShift(instruction);
  }
}

// The machine shifts right by a negative count, of which it reads the low byte.
void ArmSelector::selectVariableShift(ValueId instruction) {
  const Opcode kind = opcode(instruction);
  const uint8_t shape = shapeOf(instruction);
  const ValueId amount = operand(instruction, 1);
  Register count;
  if (const std::optional<ConstantBytes> constant = constantBytesOf(function(), amount);
      constant && kind != Opcode::Shl) {
    SmallVector<ValueId, 16> negated;
    for (uint32_t byte = 0; byte < 16; byte += 1U << laneSizeOf(instruction)) {
      negated.push_back(
          constants().signedInteger(types().element(typeOf(instruction)), -int64_t{constant->bytes[byte]}));
    }
    count = use(constants().aggregate(typeOf(instruction), negated));
  } else {
    count = useVector(amount);
    count = kind == Opcode::Shl ? count : emitVector(kVNeg, is64Bit_ || shape != 3 ? shape : 2, {vector(), count});
  }
  emitVector(kVShift, shape | (kind == Opcode::AShr ? 0 : kUnsignedLanes),
             {result(instruction), useVector(operand(instruction, 0)), count});
}

// A result that is narrower than its register is extended as the lanes are read.
void ArmSelector::emitReduction(ValueId call, uint16_t machineOpcode, uint8_t shape) {
  const Register to = result(call);
  const bool isFloat = !isGeneral(call);
  const uint8_t lane = shape & kLaneSizeMask;
  const bool hasTwoWords = lane == 2 && (shape & kHalfWidth) != 0;
  Register source = useVector(argument(call, 0));
  if (machineOpcode == kVFSum && lane == 2 && !hasTwoWords) {
    source = emitVector(kVFPairAdd, shape, {vector(), source, source});
    shape |= kHalfWidth;
  }
  const Register total = isFloat ? to : vector();
  if (!isFloat && hasTwoWords && machineOpcode == kVSumLong) {
    emitVector(kVAddNeighbours, shape, {total, source});
  } else if (!isFloat && hasTwoWords) {
    emitVector(machineOpcode == kVSum     ? kVPairAdd
               : machineOpcode == kVLeast ? kVPairMin
                                          : kVPairMax,
               shape, {total, source, source});
  } else {
    emitVector(machineOpcode, shape, {total, source});
  }
  const auto size = static_cast<uint8_t>(lane + (machineOpcode == kVSumLong ? 1 : 0));
  if (!isFloat && size < 2 && (shape & kUnsignedLanes) == 0 && typeOf(call) == kI32) {
    emitVector(kReadSignedLane, size, {to, total});
  } else if (!isFloat) {
    emit(kTransfer, size == 3 ? 8 : 4, {to, total});
  }
}

}  // namespace passlens::arm
