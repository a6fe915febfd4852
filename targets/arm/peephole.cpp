#include "targets/arm/target.h"

namespace passlens::arm {

namespace {

// An addition or subtraction can set the flags itself, where the next instruction repeats it only for them, or
// compares its result with zero for equality.
bool mergeFlags(MachineFunction& code, MachineInstruction& first, const MachineInstruction& second,
                const MachineInstruction& reader) {
  if ((first.opcode != kAdd && first.opcode != kSub) || (second.opcode != kCmp && second.opcode != kCmn) ||
      first.size != second.size) {
    return false;
  }
  const std::span<const Operand> sum = code.operands(first);
  const std::span<const Operand> compared = code.operands(second);
  const bool repeats = (first.opcode == kAdd) == (second.opcode == kCmn) && compared[0].sameAs(sum[1]) &&
                       compared[1].sameAs(sum[2]) && sum[0].id != sum[1].id &&
                       (!sum[2].isRegister() || sum[0].id != sum[2].id);
  const bool testsResult = compared[0].sameAs(sum[0]) && compared[1].sameAs(Operand::immediate(0)) &&
                           reader.opcode == kBranch && reader.condition <= kNe;
  if (repeats || testsResult) {
    first.opcode = first.opcode == kAdd ? kAddFlags : kSubFlags;
  }
  return repeats || testsResult;
}

// Two loads or stores of neighbouring words are one instruction on AArch64.
bool mergePair(MachineFunction& code, MachineInstruction& first, const MachineInstruction& second) {
  const bool loads = first.opcode == kLoad || first.opcode == kFLoad || first.opcode == kVLoad;
  const bool stores = first.opcode == kStore || first.opcode == kFStore || first.opcode == kVStore;
  const auto isPlain = [&](const MachineInstruction& access) {
    return access.operandCount == 2 && code.operands(access)[0].isRegister() &&
           (!access.source || !code.function()[access.source].has(kVolatile));
  };
  if ((!loads && !stores) || first.opcode != second.opcode || first.size != second.size || first.size < 4 ||
      !isPlain(first) || !isPlain(second)) {
    return false;
  }
  Operand low[] = {code.operands(first)[0], code.operands(first)[1]};
  Operand high[] = {code.operands(second)[0], code.operands(second)[1]};
  if (!low[1].isRegister() || !high[1].isRegister() || low[1].id != high[1].id ||
      (loads && (low[0].id == low[1].id || low[0].id == high[0].id))) {
    return false;
  }
  if (high[1].offset < low[1].offset) {
    std::swap(low, high);
  }
  if (high[1].offset != low[1].offset + first.size || low[1].offset % first.size != 0 ||
      !fitsSigned(low[1].offset / first.size, 7)) {
    return false;
  }
  first = code.make(loads ? kLoadPair : kStorePair, first.size, {low[0], high[0], low[1]}, first.source);
  return true;
}

}  // namespace

bool ArmTarget::improve(MachineFunction& code) const {
  bool changed = false;
  for (const BlockId block : code.layout) {
    std::vector<MachineInstruction>& instructions = code[block].instructions;
    for (size_t index = 0; index + 2 < instructions.size(); ++index) {
      if (mergeFlags(code, instructions[index], instructions[index + 1], instructions[index + 2]) ||
          (is64Bit() && mergePair(code, instructions[index], instructions[index + 1]))) {
        instructions[++index].elided = true;
      }
    }
    changed |=
        std::erase_if(instructions, [](const MachineInstruction& instruction) { return instruction.elided; }) != 0;
  }
  return changed;
}

}  // namespace passlens::arm
