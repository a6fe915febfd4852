// Sharing never costs a spill, since the allocator makes a constant again where it has no register for it. None is
// shared across a call, or into or out of a loop.
#include "core/machine/select/shared_constants.h"

#include <algorithm>
#include <array>

#include "core/machine/ir/target.h"

namespace passlens {

namespace {

// In instructions.
constexpr uint32_t kFarthest = 48;

struct Made {
  const MachineInstruction* instruction = nullptr;
  BlockId block;
  uint32_t position = 0;
};

bool makeTheSame(const MachineFunction& code, const MachineInstruction& first, const MachineInstruction& second) {
  const std::span<const Operand> left = code.operands(first);
  const std::span<const Operand> right = code.operands(second);
  const VirtualRegister& one = code[left[0].asRegister()];
  const VirtualRegister& other = code[right[0].asRegister()];
  return first.opcode == second.opcode && first.size == second.size && first.condition == second.condition &&
         one.registerClass == other.registerClass && one.bytes == other.bytes &&
         std::equal(left.begin() + 1, left.end(), right.begin() + 1, right.end(),
                    [](const Operand& mine, const Operand& theirs) { return mine.sameAs(theirs); });
}

// The next instruction that mentions it reads it. One that copies it could as well make it.
bool isOnlyRead(const MachineFunction& code, std::span<const MachineInstruction> rest, Register name) {
  for (const MachineInstruction& instruction : rest.first(std::min<size_t>(rest.size(), kFarthest))) {
    for (const Operand& operand : code.operands(instruction)) {
      if (operand.isRegister() && operand.id == name.index) {
        return !operand.writes() && instruction.opcode != kCopy;
      }
    }
  }
  return false;
}

}  // namespace

void shareConstants(MachineFunction& code, PassContext& context) {
  // The latest of those that fall in each slot.
  std::array<Made, 64> recent;
  uint32_t position = 0;
  for (const BlockId block : code.layout) {
    const std::span<MachineInstruction> instructions = code[block].instructions;
    for (MachineInstruction& instruction : instructions) {
      const uint8_t flags = code.target().opcode(instruction.opcode).flags;
      position += (flags & kIsCall) != 0 ? kFarthest : 1;
      if ((flags & kIsRepeatable) == 0 || instruction.opcode == kUndefined) {
        continue;
      }
      const Operand to = code.operands(instruction)[0];
      const std::span<const MachineInstruction> rest(&instruction + 1, instructions.data() + instructions.size());
      // One that is a value's own register may be updated later.
      if (!to.isVirtual() || code[to.asRegister()].value || !isOnlyRead(code, rest, to.asRegister())) {
        continue;
      }
      const Operand& last = code.operands(instruction).back();
      Made& made = recent[mixHash(instruction.opcode, last.isRegister() ? 0 : static_cast<uint64_t>(last.value())) %
                          recent.size()];
      if (made.instruction != nullptr && position - made.position < kFarthest &&
          makeTheSame(code, *made.instruction, instruction) &&
          (made.block == block || (context.loops().loopOf(made.block) == context.loops().loopOf(block) &&
                                   context.dominators().dominates(made.block, block)))) {
        code.noteMerged(instruction, *made.instruction);
        instruction = code.make(kCopy, code[to.asRegister()].bytes, {to, code.operands(*made.instruction)[0]},
                                instruction.source);
        made.position = position;
      } else {
        made = {&instruction, block, position};
      }
    }
  }
}

}  // namespace passlens
