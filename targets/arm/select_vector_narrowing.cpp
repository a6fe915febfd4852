// The intrinsics on lanes that are one instruction, and what those that narrow take in.
#include "targets/arm/selector.h"

namespace passlens::arm {

// The narrowing takes in a shift of its input, and any sum before that.
ArmSelector::Computation ArmSelector::describeNarrowing(uint16_t machineOpcode, uint8_t shape, ValueId wide) {
  const ValueId shift = withoutBitcasts(wide);
  const int64_t bits = int64_t{8} << (shape & kLaneSizeMask);
  const bool isPlain = machineOpcode == kVNarrow;
  if (!isShift(opcode(shift)) || !isSoleSource(wide) || laneSizeOf(shift) != (shape & kLaneSizeMask) + 1) {
    return {machineOpcode, shape, {wide}};
  }
  const Computation inner = describeShift(shift);
  const bool isUnsigned = (inner.shape & kUnsignedLanes) != 0;
  const int64_t amount = inner.immediate.value_or(0);
  if (inner.opcode != kVShr || amount > bits ||
      (machineOpcode == kVNarrowSaturate && isUnsigned != ((shape & kUnsignedLanes) != 0))) {
    return {machineOpcode, shape, {wide}};
  }
  const ValueId sum = inner.inputs[0];
  if (isPlain && canAbsorb(sum, Opcode::Add) && splatOf(operand(sum, 1), sum) == int64_t{1} << (amount - 1)) {
    return {kVRoundNarrow, shape, {operand(sum, 0)}, amount};
  }
  const auto isAbsorbed = [&](ValueId term) { return describe(term).opcode != 0; };
  if (isPlain && canAbsorb(sum, Opcode::Add) && amount == bits && !isAbsorbed(operand(sum, 0)) &&
      !isAbsorbed(operand(sum, 1))) {
    return {kVAddHigh, shape, {operand(sum, 0), operand(sum, 1)}};
  }
  // What is shifted in as zeros is not negative.
  const uint16_t shifting = isPlain                                           ? kVShrNarrow
                            : machineOpcode == kVNarrowSaturate || isUnsigned ? kVShrNarrowSaturate
                                                                              : kVShrNarrowToUnsigned;
  return {shifting, static_cast<uint8_t>(shape | (inner.shape & kUnsignedLanes)), {sum}, amount};
}

// A sum or a difference that is made wide, only to be clamped to the range of its operands, saturates.
ArmSelector::Computation ArmSelector::describeSaturation(ValueId pack) {
  const Intrinsic intrinsic = function().intrinsic(pack);
  const Opcode kind = opcode(argument(pack, 0));
  const bool isSigned = intrinsic == Intrinsic::PackSigned;
  if ((kind != Opcode::Add && kind != Opcode::Sub) || (kind == Opcode::Sub && intrinsic == Intrinsic::PackUnsigned)) {
    return {};
  }
  Computation whole{kind == Opcode::Add ? kVAddSaturate : kVSubSaturate,
                    static_cast<uint8_t>(shapeOf(pack) | (isSigned ? 0 : kUnsignedLanes))};
  const Intrinsic halves[] = {isSigned ? Intrinsic::SExtLow : Intrinsic::ZExtLow,
                              isSigned ? Intrinsic::SExtHigh : Intrinsic::ZExtHigh};
  for (uint32_t side = 0; side < (demanded(pack) > kLowBytes ? 2 : 1); ++side) {
    const ValueId wide = argument(pack, side);
    for (uint32_t index = 0; index < 2; ++index) {
      if (opcode(wide) != kind || function().intrinsic(operand(wide, index)) != halves[side] ||
          (side == 1 && argument(operand(wide, index), 0) != whole.inputs[index])) {
        return {};
      }
      if (side == 0) {
        whole.inputs.push_back(argument(operand(wide, index), 0));
      }
    }
  }
  return whole;
}

void ArmSelector::selectVectorCall(ValueId call) {
  const Register to = result(call);
  Computation computation = describe(call);
  if (!isNarrowing(computation.opcode) || computation.opcode == kVNarrowFloat) {
    emitComputation(to, computation);
    return;
  }
  if (const Computation saturation = describeSaturation(call); saturation.opcode != 0) {
    emitComputation(to, saturation);
    return;
  }
  emitComputation(to, describeNarrowing(computation.opcode, computation.shape, argument(call, 0)));
  if (demanded(call) > kLowBytes) {
    emitComputation(to, describeNarrowing(computation.opcode, computation.shape | kUpperHalf, argument(call, 1)));
  }
}

}  // namespace passlens::arm
