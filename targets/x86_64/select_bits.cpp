// The instructions of BMI and BMI2, which have a result of their own and do common tricks with bits at once.
#include "targets/x86_64/selector.h"

namespace passlens::x86 {

bool X86Selector::selectBitTrick(ValueId instruction) {
  const Opcode kind = opcode(instruction);
  const uint32_t size = sizeOf(instruction);
  const auto emitOn = [&](uint16_t machineOpcode, Operand first, ValueId value, Operand last) {
    const Source source = registerOrMemory(value);
    emit(machineOpcode, size, {result(instruction), first, source.first, source.index, last});
    return true;
  };
  if (isShift(kind)) {
    return has(kBmi2) && !isConstant(operand(instruction, 1)) &&
           emitOn(kind == Opcode::Shl    ? kShlx
                  : kind == Opcode::LShr ? kShrx
                                         : kSarx,
                  {}, operand(instruction, 0), use(plainAmount(operand(instruction, 1), size)));
  }
  for (uint32_t side = 0; side < 2 && (kind == Opcode::And || kind == Opcode::Xor); ++side) {
    const ValueId value = operand(instruction, side);
    const ValueId other = operand(instruction, 1 - side);
    const bool isAnd = kind == Opcode::And;
    const bool isLessOne = canAbsorb(other, Opcode::Add) && integerValue(operand(other, 1)) == -1;
    const bool isFlipped = canAbsorb(other, Opcode::Xor) && integerValue(operand(other, 1)) == -1;
    if (has(kBmi) && isLessOne && operand(other, 0) == value) {
      return emitOn(isAnd ? kClearLowest : kMaskToLowest, {}, value, {});
    }
    if (has(kBmi) && isAnd && canAbsorb(other, Opcode::Sub) && integerValue(operand(other, 0)) == 0 &&
        operand(other, 1) == value) {
      return emitOn(kKeepLowest, {}, value, {});
    }
    // `(1 << n) - 1` and `~(-1 << n)`.
    const ValueId power = isLessOne || isFlipped ? operand(other, 0) : ValueId();
    if (has(kBmi2) && isAnd && canAbsorb(power, Opcode::Shl) &&
        integerValue(operand(power, 0)) == (isLessOne ? 1 : -1)) {
      return emitOn(kKeepLowBits, {}, value, use(operand(power, 1)));
    }
    if (has(kBmi) && isAnd && isFlipped && !isConstant(value)) {
      return emitOn(kAndNot, use(operand(other, 0)), value, {});
    }
  }
  return false;
}

}  // namespace passlens::x86
