#include <algorithm>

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
    code.noteMerged(second, first);
  }
  return repeats || testsResult;
}

// A phi's copies and constants stand between a comparison and its branch.
size_t nextReader(std::span<const MachineInstruction> instructions, size_t index) {
  while (instructions[index].opcode == kCopy || instructions[index].opcode == kConstant) {
    ++index;
  }
  return index;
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
  const MachineInstruction pair =
      code.make(loads ? kLoadPair : kStorePair, first.size, {low[0], high[0], low[1]}, first.source);
  code.noteMerged(first, pair);
  code.noteMerged(second, pair);
  first = pair;
  return true;
}

// An addition to a pointer becomes part of the nearest access through it, if nothing between touches the pointer.
bool mergeStep(MachineFunction& code, std::span<MachineInstruction> instructions, size_t position, bool is64Bit) {
  constexpr size_t kFarthest = 24;
  const MachineInstruction& step = instructions[position];
  const std::span<const Operand> sum = code.operands(step);
  if ((step.opcode != kAdd && step.opcode != kSub) || step.size != code.target().wordBytes || sum[0].id != sum[1].id ||
      !sum[2].isImmediate() || sum[2].value() > 255) {
    return false;
  }
  const auto amount = static_cast<int32_t>(step.opcode == kAdd ? sum[2].value() : -sum[2].value());
  const auto isPointer = [&](const Operand& operand) { return operand.isRegister() && operand.id == sum[0].id; };
  for (const bool isEarlier : {true, false}) {
    for (size_t distance = 1; distance <= kFarthest; ++distance) {
      const size_t index = isEarlier ? position - distance : position + distance;
      if (index >= instructions.size() || code.target().hasFlag(instructions[index], kIsCall)) {
        break;
      }
      const uint16_t opcode = instructions[index].opcode;
      const std::span<Operand> operands = code.operands(instructions[index]);
      if (instructions[index].elided || std::none_of(operands.begin(), operands.end(), isPointer)) {
        continue;
      }
      const bool isAccess = (opcode >= kLoad && opcode <= kStore) || (is64Bit && opcode >= kFLoad && opcode <= kVStore);
      if (!isAccess || operands.size() != 2 || isPointer(operands[0]) || operands[1].modifier != kNoWriteback ||
          (operands[1].offset != 0 && (!isEarlier || operands[1].offset != amount))) {
        break;
      }
      operands[1].modifier = isEarlier && operands[1].offset == 0 ? kPostIndex : kPreIndex;
      operands[1].offset = amount;
      operands[1].role = Role::Update;
      code.noteMerged(step, instructions[index]);
      return true;
    }
  }
  return false;
}

}  // namespace

bool ArmTarget::improve(MachineFunction& code) const {
  bool changed = false;
  for (const BlockId block : code.layout) {
    std::vector<MachineInstruction>& instructions = code[block].instructions;
    for (size_t index = 0, reader = 0; index + 2 < instructions.size(); ++index) {
      reader = nextReader(instructions, std::max(reader, index + 2));
      if (mergeFlags(code, instructions[index], instructions[index + 1], instructions[reader]) ||
          (is64Bit() && mergePair(code, instructions[index], instructions[index + 1]))) {
        instructions[++index].elided = true;
      }
    }
    for (size_t index = 0; index < instructions.size(); ++index) {
      instructions[index].elided = instructions[index].elided || mergeStep(code, instructions, index, is64Bit());
    }
    changed |=
        std::erase_if(instructions, [](const MachineInstruction& instruction) { return instruction.elided; }) != 0;
  }
  return changed;
}

}  // namespace passlens::arm
