#include "core/machine/frame.h"

#include <algorithm>

namespace passlens {

RegisterUnits usedUnits(const MachineFunction& code) {
  RegisterUnits units = code.frame.needsFramePointer ? code.target().unitsOf(code.target().framePointer) : 0;
  for (const BlockId block : code.layout) {
    for (const MachineInstruction& instruction : code[block].instructions) {
      for (const Operand& operand : code.operands(instruction)) {
        units |= operand.isRegister() ? code.target().unitsOf(operand.asRegister()) : 0;
      }
    }
  }
  return units;
}

uint32_t layOutLocals(MachineFunction& code) {
  constexpr uint64_t kLargestFrame = (uint64_t{1} << 30) + (1U << 29);
  Frame& frame = code.frame;
  uint64_t size = alignUp(frame.outgoingSize, code.target().stackAlignment);
  std::vector<uint64_t> order;
  for (const FrameObjectId id : frame.objects.ids()) {
    FrameObject& object = frame.objects[id];
    if (object.area == FrameArea::Dynamic) {
      object.offset = static_cast<int64_t>(size);
    } else if (object.area == FrameArea::Local || object.area == FrameArea::Spill) {
      order.push_back(
          pairKey(static_cast<uint32_t>(object.size) + (object.area == FrameArea::Local ? 16 : 0), id.index));
    }
  }
  std::sort(order.begin(), order.end());
  for (const uint64_t key : order) {
    FrameObject& object = frame.objects[FrameObjectId(static_cast<uint32_t>(key))];
    size = alignUp(size, object.alignment);
    object.offset = static_cast<int64_t>(size);
    size += object.size;
  }
  if (size > kLargestFrame) {
    failUnsupported("the function's stack frame is larger than the limit of 1.5 GB", code.function().global().line);
  }
  return static_cast<uint32_t>(size);
}

void placeIncomingArguments(MachineFunction& code, uint32_t frameSize) {
  for (FrameObject& object : code.frame.objects) {
    object.offset += object.area == FrameArea::Incoming ? frameSize : 0;
  }
}

void wrapInFrame(MachineFunction& code, std::span<const MachineInstruction> prologue,
                 std::span<const MachineInstruction> epilogue) {
  for (const BlockId block : code.layout) {
    std::vector<MachineInstruction>& instructions = code[block].instructions;
    const MachineInstruction exit = instructions.back();
    if (code.target().hasFlag(exit, kIsExit)) {
      for (const MachineInstruction& model : epilogue) {
        const SmallVector<Operand> operands(code.operands(model));
        instructions.insert(instructions.end() - 1, code.make(model.opcode, model.size, operands, exit.source));
      }
    }
  }
  std::vector<MachineInstruction>& entry = code[code.layout[0]].instructions;
  entry.insert(entry.begin(), prologue.begin(), prologue.end());
}

bool probesStack(const MachineFunction& code) {
  const Module& module = code.function().module();
  const AttributeSetId attributes = module.attributes.ofFunction(code.function().global().attributes);
  return module.attributes.findQuoted(attributes, module.strings.find("probe-stack")) != nullptr;
}

Operand resolveFrameAddress(const MachineFunction& code, const Operand& operand) {
  if (operand.kind != OperandKind::Frame && operand.kind != OperandKind::Slot) {
    return operand;
  }
  const FrameObject& object = code.frame.objects[FrameObjectId(operand.id)];
  const int64_t offset = object.offset + operand.offset;
  // Instructions reach further up from the stack pointer than down from the frame pointer.
  constexpr int64_t kLowestNearOffset = -255;
  const int64_t fromFrame = offset - code.frame.framePointerOffset;
  if (code.frame.needsFramePointer && (code.frame.movesStackPointer || fromFrame >= kLowestNearOffset) &&
      object.area != FrameArea::Outgoing && object.area != FrameArea::Dynamic) {
    return Operand(code.target().framePointer).at(fromFrame);
  }
  return Operand(code.target().stackPointer).at(offset);
}

}  // namespace passlens
