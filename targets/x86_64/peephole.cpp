#include <algorithm>

#include "targets/x86_64/target.h"

namespace passlens::x86 {

namespace {

using Instructions = std::vector<MachineInstruction>;

// `mov a, b; add a, c` is `lea a, [b + c]`, and so is a small shift.
bool mergeIntoLea(MachineFunction& code, const MachineInstruction& first, MachineInstruction& second) {
  if (first.opcode != kCopy || (second.opcode != kAdd && second.opcode != kShl) || second.size > first.size) {
    return false;
  }
  const Operand to = code.operands(first)[0];
  const Operand from = code.operands(first)[1];
  const Operand other = code.operands(second)[1];
  if (!to.isPlainRegister() || !from.isPlainRegister() || !to.sameAs(code.operands(second)[0]) || other.isMemory() ||
      other.kind == OperandKind::Symbol) {
    return false;
  }
  const Operand base = Operand(from.asRegister());
  const MachineInstruction arithmetic = second;
  if (second.opcode == kShl) {
    if (!other.isImmediate() || other.value() < 1 || other.value() > 3) {
      return false;
    }
    second = other.value() == 1 ? code.make(kLea, second.size, {to, base.at(), base.asIndex(0)}, second.source)
                                : code.make(kLeaScaled, second.size, {to, base}, second.source);
    second.condition = static_cast<uint8_t>(other.value());
  } else if (other.isImmediate()) {
    second = code.make(kLea, second.size, {to, base.at(other.value())}, second.source);
  } else {
    const Operand index = other.sameAs(to) ? base : Operand(other.asRegister());
    second = code.make(kLea, second.size, {to, base.at(), index.asIndex(0)}, second.source);
  }
  code.noteMerged(first, second);
  code.noteMerged(arithmetic, second);
  return true;
}

bool isLogic(const MachineInstruction& instruction) {
  return instruction.opcode == kAnd || instruction.opcode == kOr || instruction.opcode == kXor;
}

// Before a return, `add b, a; mov a, b` is `add a, b`.
bool commuteIntoResult(MachineFunction& code, Instructions& instructions) {
  if (instructions.size() < 3 || instructions.back().opcode != kReturn ||
      code.operands(instructions.back()).size() != 1) {
    return false;
  }
  MachineInstruction& arithmetic = instructions[instructions.size() - 3];
  MachineInstruction& copy = instructions[instructions.size() - 2];
  if (copy.opcode != kCopy || !(arithmetic.opcode == kAdd || arithmetic.opcode == kMul || isLogic(arithmetic))) {
    return false;
  }
  const std::span<Operand> sides = code.operands(arithmetic);
  const std::span<const Operand> copied = code.operands(copy);
  if (!sides[0].isPlainRegister() || !sides[0].sameAs(copied[1]) || !sides[1].sameAs(copied[0])) {
    return false;
  }
  std::swap(sides[0].id, sides[1].id);
  code.noteMerged(copy, arithmetic);
  instructions.erase(instructions.end() - 2);
  return true;
}

// Arithmetic has already set the zero and sign flags for its result, and logic all the flags that a test would.
bool repeatsFlags(const MachineFunction& code, const MachineInstruction& setter, const MachineInstruction* test,
                  const MachineInstruction* end) {
  const std::span<const Operand> tested = code.operands(*test);
  const std::span<const Operand> earlier = code.operands(setter);
  const auto isSame = [](const Operand& left, const Operand& right) { return left.sameAs(right) && !left.isMemory(); };
  if (setter.size != test->size || setter.opcode == test->opcode) {
    return setter.size == test->size &&
           std::equal(tested.begin(), tested.end(), earlier.begin(), earlier.end(), isSame);
  }
  const bool isShift = (setter.opcode == kShl || setter.opcode == kShr || setter.opcode == kSar) &&
                       earlier.back().isImmediate() && earlier.back().value() != 0;
  const bool setsZeroAndSign = isShift || setter.opcode == kAdd || setter.opcode == kSub || setter.opcode == kNeg ||
                               setter.opcode == kClearLowest || setter.opcode == kAndNot;
  if (!(setsZeroAndSign || isLogic(setter)) || test->opcode != kTest || !isSame(tested[0], tested[1]) ||
      !isSame(tested[0], earlier[0])) {
    return false;
  }
  for (const MachineInstruction* reader = test + 1; reader != end && !isLogic(setter); ++reader) {
    if (code.target().hasFlag(*reader, kReadsFlags) && (reader->condition | 1) != kNe &&
        (reader->condition | 1) != kNs) {
      return false;
    }
    if (code.target().hasFlag(*reader, kWritesFlags) && !reader->elided) {
      break;
    }
  }
  return true;
}

// The instruction that set the flags last, if the registers that this one compares are still as it left them.
const MachineInstruction* findFlagSetter(const MachineFunction& code, const Instructions& instructions, size_t index) {
  constexpr size_t kFarthest = 8;
  const std::span<const Operand> compared = code.operands(instructions[index]);
  for (size_t earlier = index; earlier-- > 0 && index - earlier <= kFarthest;) {
    const MachineInstruction& candidate = instructions[earlier];
    if (code.target().hasFlag(candidate, kWritesFlags)) {
      return &candidate;
    }
    for (const Operand& written : code.operands(candidate)) {
      const auto isWritten = [&](const Operand& operand) { return operand.isRegister() && operand.id == written.id; };
      if (written.isRegister() && written.writes() && std::any_of(compared.begin(), compared.end(), isWritten)) {
        return nullptr;
      }
    }
  }
  return nullptr;
}

// A copy that undoes the one before it, or an address that is its own register.
bool isIdle(const MachineFunction& code, const Instructions& instructions, size_t index) {
  const MachineInstruction& instruction = instructions[index];
  const std::span<const Operand> sides = code.operands(instruction);
  if (instruction.opcode == kLea) {
    return sides.size() == 2 && instruction.size == 8 && sides[1].isRegister() && sides[1].id == sides[0].id &&
           sides[1].offset == 0;
  }
  if (index == 0 || instructions[index - 1].opcode != kCopy || instructions[index - 1].size != instruction.size) {
    return false;
  }
  const std::span<const Operand> before = code.operands(instructions[index - 1]);
  return sides[0].sameAs(before[1]) && sides[1].sameAs(before[0]) && sides[0].isRegister() && sides[0].id < kFirstX87 &&
         (sides[1].isRegister() || sides[0].id < kFirstXmm);
}

// A phi's zero stands between a comparison and its branch. Before the comparison it may change the flags.
bool clearAheadOfComparison(MachineFunction& code, Instructions& instructions, size_t index) {
  if (index == 0 || (instructions[index - 1].opcode != kCmp && instructions[index - 1].opcode != kTest)) {
    return false;
  }
  const uint32_t cleared = code.operands(instructions[index])[0].id;
  const std::span<const Operand> compared = code.operands(instructions[index - 1]);
  if (std::any_of(compared.begin(), compared.end(),
                  [&](const Operand& side) { return side.isRegister() && side.id == cleared; })) {
    return false;
  }
  std::swap(instructions[index - 1], instructions[index]);
  return true;
}

// Clearing a register before the comparison is quicker than extending its low byte after it.
bool clearFirst(MachineFunction& code, Instructions& instructions) {
  const auto fits = [&](size_t index) {
    const MachineInstruction& comparison = instructions[index];
    if (instructions[index + 1].opcode != kSet || (comparison.opcode != kCmp && comparison.opcode != kTest &&
                                                   comparison.opcode != kTestBit && comparison.opcode != kFCompare)) {
      return false;
    }
    const uint32_t result = code.operands(instructions[index + 1])[0].id;
    const std::span<const Operand> compared = code.operands(comparison);
    return std::none_of(compared.begin(), compared.end(),
                        [&](const Operand& operand) { return operand.isRegister() && operand.id == result; });
  };
  Instructions rewritten;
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
    Instructions& instructions = code[block].instructions;
    bool flagsAreLive = false;
    bool hasElided = false;
    bool setsFromFlags = false;
    for (size_t index = instructions.size(); index-- > 0;) {
      MachineInstruction& instruction = instructions[index];
      if (instruction.elided) {
        continue;
      }
      const auto isZeroing = [&] {
        return instruction.opcode == kConstant && code.operands(instruction)[1].value() == 0;
      };
      changed |= flagsAreLive && isZeroing() && clearAheadOfComparison(code, instructions, index);
      const bool compares = instruction.opcode == kCmp || instruction.opcode == kTest;
      const MachineInstruction* setter = compares ? findFlagSetter(code, instructions, index) : nullptr;
      if (setter != nullptr && repeatsFlags(code, *setter, &instruction, instructions.data() + instructions.size())) {
        hasElided = instruction.elided = true;
        code.noteMerged(instruction, *setter);
        continue;
      }
      if (!flagsAreLive && isZeroing()) {
        instruction.opcode = kClear;
        changed = true;
      } else if (!flagsAreLive && index > 0 && mergeIntoLea(code, instructions[index - 1], instruction)) {
        hasElided = instructions[index - 1].elided = true;
      } else if ((instruction.opcode == kCopy || instruction.opcode == kLea) && isIdle(code, instructions, index)) {
        hasElided = instruction.elided = true;
        code.noteOmission(instruction, Omission::SameRegister);
      }
      setsFromFlags = setsFromFlags || instruction.opcode == kSet;
      flagsAreLive = hasFlag(instruction, kReadsFlags) || (flagsAreLive && !hasFlag(instruction, kWritesFlags));
    }
    if (hasElided) {
      std::erase_if(instructions, [](const MachineInstruction& instruction) { return instruction.elided; });
    }
    changed |= hasElided;
    changed |= commuteIntoResult(code, instructions);
    changed |= setsFromFlags && clearFirst(code, instructions);
  }
  return changed;
}

}  // namespace passlens::x86
