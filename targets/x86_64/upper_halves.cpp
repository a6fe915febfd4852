// While any 256-bit register has bits in its upper half, instructions of the old form are slow. So `vzeroupper` comes
// before each call and return that such an instruction may have run before, unless it passes a 256-bit vector.
#include <algorithm>

#include "core/support/bit_set.h"
#include "targets/x86_64/target.h"

namespace passlens::x86 {

namespace {

// Types nest only as deep as the reader allows.
bool hasWideVector(const TypeStore& types, TypeId type) {
  if (types.isVector(type)) {
    return types.bits(types.element(type)) * types.lanes(type) > kNarrowVectorBits;
  }
  const std::span<const TypeId> members = types.members(type);
  return (types.element(type) && hasWideVector(types, types.element(type))) ||
         std::any_of(members.begin(), members.end(), [&](TypeId member) { return hasWideVector(types, member); });
}

bool passesWideVector(const Function& function, ValueId source) {
  if (!source) {
    return false;
  }
  const SmallVector<ValueId, 8> operands = function.copyOperands(source);
  return std::any_of(operands.begin(), operands.end(),
                     [&](ValueId operand) { return hasWideVector(function.types(), function.type(operand)); });
}

// A copy to or from a slot has the slot's size.
bool isWide(const MachineFunction& code, const MachineInstruction& instruction) {
  const std::span<const Operand> operands = code.operands(instruction);
  return instruction.size == 32 ||
         (instruction.opcode == kCopy && std::any_of(operands.begin(), operands.end(), [&](const Operand& side) {
            return side.kind == OperandKind::Slot && code.frame.objects[FrameObjectId(side.id)].size == 32;
          }));
}

// Says whether they may be in use at the block's end. With `cleared`, it also lists the block with the new
// instructions.
bool followBlock(MachineFunction& code, BlockId block, bool areUsed, std::vector<MachineInstruction>* cleared) {
  const Function& function = code.function();
  for (const MachineInstruction& instruction : code[block].instructions) {
    const bool leaves = code.target().hasFlag(instruction, kIsCall | kIsExit);
    if (leaves && areUsed && !passesWideVector(function, instruction.source)) {
      if (cleared != nullptr) {
        cleared->push_back(code.make(kClearUpperHalves, 0, {}, instruction.source));
      }
      areUsed = false;
    }
    const bool getsWideVector =
        leaves && instruction.source && hasWideVector(function.types(), function.type(instruction.source));
    areUsed = instruction.opcode != kClearUpperHalves && (areUsed || getsWideVector || isWide(code, instruction));
    if (cleared != nullptr) {
      cleared->push_back(instruction);
    }
  }
  return areUsed;
}

}  // namespace

void clearUpperHalves(MachineFunction& code) {
  const Function& function = code.function();
  BitSet usedAtStart;
  for (uint32_t index = 0; index < function.argumentCount(); ++index) {
    if (hasWideVector(function.types(), function.type(Function::argument(index)))) {
      usedAtStart.insert(code.layout[0]);
    }
  }
  for (std::vector<BlockId> pending = code.layout; !pending.empty();) {
    const BlockId block = pending.back();
    pending.pop_back();
    if (followBlock(code, block, usedAtStart.contains(block), nullptr)) {
      for (const Operand& edge : code.edges(block)) {
        if (!usedAtStart.contains(edge.asBlock())) {
          usedAtStart.insert(edge.asBlock());
          pending.push_back(edge.asBlock());
        }
      }
    }
  }
  std::vector<MachineInstruction> cleared;
  for (const BlockId block : code.layout) {
    cleared.clear();
    followBlock(code, block, usedAtStart.contains(block), &cleared);
    cleared.swap(code[block].instructions);
  }
}

}  // namespace passlens::x86
