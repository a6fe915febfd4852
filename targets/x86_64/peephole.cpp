#include <algorithm>

#include "targets/x86_64/target.h"

namespace passlens::x86 {

namespace {

// `mov a, b; add a, c` is `lea a, [b + c]`, and so is a small shift.
bool mergeIntoLea(MachineFunction& code, const MachineInstruction& first, MachineInstruction& second) {
  if (first.opcode != kCopy || (second.opcode != kAdd && second.opcode != kShl) || second.size > first.size) {
    return false;
  }
  const Operand to = code.operands(first)[0];
  const Operand from = code.operands(first)[1];
  const Operand other = code.operands(second)[1];
  if (!to.isPlainRegister() || !from.isPlainRegister() || !to.sameAs(code.operands(second)[0]) || other.isMemory() ||
      other.sameAs(to)) {
    return false;
  }
  const Operand base = Operand(from.asRegister());
  const MachineInstruction arithmetic = second;
  if (second.opcode == kShl) {
    if (!other.isImmediate() || other.value() != 1) {
      return false;
    }
    second = code.make(kLea, second.size, {to, base.at(), base.asIndex(0)}, second.source);
  } else if (other.isImmediate()) {
    second = code.make(kLea, second.size, {to, base.at(other.value())}, second.source);
  } else {
    second = code.make(kLea, second.size, {to, base.at(), Operand(other.asRegister()).asIndex(0)}, second.source);
  }
  code.noteMerged(first, second);
  code.noteMerged(arithmetic, second);
  return true;
}

// Arithmetic has already set the zero and sign flags for its result.
bool repeatsFlags(const MachineFunction& code, const MachineInstruction& first, const MachineInstruction& test,
                  const MachineInstruction& reader) {
  const bool setsFlags = first.opcode == kAdd || first.opcode == kSub || first.opcode == kAnd || first.opcode == kOr ||
                         first.opcode == kXor;
  return setsFlags && test.opcode == kTest && first.size == test.size && reader.opcode == kBranch &&
         ((reader.condition | 1) == kNe || (reader.condition | 1) == kNs) && code.operands(test)[0].isPlainRegister() &&
         code.operands(test)[0].sameAs(code.operands(test)[1]) &&
         code.operands(test)[0].sameAs(code.operands(first)[0]);
}

// Clearing a register before the comparison is quicker than extending its low byte after it.
bool clearFirst(MachineFunction& code, std::vector<MachineInstruction>& instructions) {
  const auto fits = [&](size_t index) {
    const MachineInstruction& comparison = instructions[index];
    if ((comparison.opcode != kCmp && comparison.opcode != kTest) || instructions[index + 1].opcode != kSet) {
      return false;
    }
    const uint32_t result = code.operands(instructions[index + 1])[0].id;
    const std::span<const Operand> compared = code.operands(comparison);
    return std::none_of(compared.begin(), compared.end(),
                        [&](const Operand& operand) { return operand.isRegister() && operand.id == result; });
  };
  std::vector<MachineInstruction> rewritten;
  size_t copied = 0;
  for (size_t index = 0; index + 1 < instructions.size(); ++index) {
    if (fits(index)) {
      MachineInstruction& set = instructions[index + 1];
      set.opcode = kSetByte;
      rewritten.insert(rewritten.end(), &instructions[copied], &instructions[index]);
      rewritten.push_back(code.make(kClear, 4, {code.operands(set)[0]}, set.source));
      code.function().noteDerivation(DerivationKind::Rewritten, set.serial, rewritten.back().serial);
      copied = index;
    }
  }
  if (rewritten.empty()) {
    return false;
  }
  rewritten.insert(rewritten.end(), &instructions[copied], &instructions.back() + 1);
  instructions = std::move(rewritten);
  return true;
}

}  // namespace

// Goes backward, to know whether anything reads the flags; none are live between blocks.
bool X86Target::improve(MachineFunction& code) const {
  bool changed = false;
  for (const BlockId block : code.layout) {
    std::vector<MachineInstruction>& instructions = code[block].instructions;
    bool flagsAreLive = false;
    // A phi's copies stand between a comparison and its branch.
    const auto isCopy = [](const MachineInstruction& instruction) { return instruction.opcode == kCopy; };
    const auto last = instructions.rbegin() + 1;
    const auto copiesAtEnd = static_cast<size_t>(std::find_if_not(last, instructions.rend(), isCopy) - last);
    for (size_t index = instructions.size(); index-- > 0;) {
      MachineInstruction& instruction = instructions[index];
      if (instruction.elided) {
        continue;
      }
      if (!flagsAreLive && instruction.opcode == kConstant && code.operands(instruction)[1].value() == 0) {
        instruction.opcode = kClear;
        changed = true;
      } else if (!flagsAreLive && index > 0 && mergeIntoLea(code, instructions[index - 1], instruction)) {
        instructions[index - 1].elided = true;
      } else if (index > 0 && index + copiesAtEnd + 2 == instructions.size() &&
                 repeatsFlags(code, instructions[index - 1], instruction, instructions.back())) {
        instruction.elided = true;
        code.noteMerged(instruction, instructions[index - 1]);
        continue;
      }
      flagsAreLive = hasFlag(instruction, kReadsFlags) || (flagsAreLive && !hasFlag(instruction, kWritesFlags));
    }
    changed |=
        std::erase_if(instructions, [](const MachineInstruction& instruction) { return instruction.elided; }) != 0;
    changed |= clearFirst(code, instructions);
  }
  return changed;
}

}  // namespace passlens::x86
