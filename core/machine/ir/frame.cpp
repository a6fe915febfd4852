#include "core/machine/ir/frame.h"

#include <algorithm>

#include "core/support/bit_set.h"
#include "core/support/sort.h"

namespace passlens {

namespace {

RegisterUnits pointerUnits(const MachineFunction& code) {
  const Target& target = code.target();
  return (code.frame.needsFramePointer ? target.unitsOf(target.framePointer) : 0) |
         (code.frame.needsBasePointer() ? target.unitsOf(target.basePointer) : 0);
}

// Unwind directives go by the order of the text, so the framed blocks must lie together, behind the prologue.
void gatherFramedBlocks(MachineFunction& code) {
  const auto isFramed = [&](BlockId block) { return !code[block].isFrameless; };
  const auto first = std::ranges::find_if(code.layout, isFramed);
  const auto end = std::stable_partition(first, code.layout.end(), isFramed);
  std::rotate(first, std::find(first, end, code.frame.prologueBlock), end);
}

}  // namespace

MachineInstruction& FrameCode::add(uint16_t opcode, std::initializer_list<Operand> operands) {
  return instructions.emplace_back(code_.make(opcode, code_.target().wordBytes, operands, source_));
}

void FrameCode::describe(std::string directive, std::initializer_list<int64_t> numbers) {
  if (isDescribed_) {
    for (const int64_t& number : numbers) {
      directive.append(&number == numbers.begin() ? " " : ", ").append(std::to_string(number));
    }
    instructions.push_back(code_.makeDirective(std::move(directive)));
  }
}

RegisterUnits reservedUnits(const MachineFunction& code) {
  const Target& target = code.target();
  return target.cpu.reserved | pointerUnits(code) |
         (code.rules().reservesFramePointer ? target.unitsOf(target.framePointer) : 0);
}

RegisterUnits usedUnits(const MachineFunction& code) {
  RegisterUnits units = pointerUnits(code);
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
  std::vector<FrameObjectId> order;
  for (const FrameObjectId id : frame.objects.ids()) {
    FrameObject& object = frame.objects[id];
    if (object.area == FrameArea::Dynamic) {
      object.offset = static_cast<int64_t>(size);
    } else if (object.area == FrameArea::Local || object.area == FrameArea::Spill) {
      order.push_back(id);
    }
  }
  const auto keyOf = [&](FrameObjectId id) {
    const FrameObject& object = frame.objects[id];
    return std::tuple(object.rank, object.size + (object.area == FrameArea::Local ? 16 : 0), id.index);
  };
  sortStably(order, [&](FrameObjectId left, FrameObjectId right) { return keyOf(left) < keyOf(right); });
  for (const FrameObjectId id : order) {
    FrameObject& object = frame.objects[id];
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
  code.frame.size = frameSize;
  for (FrameObject& object : code.frame.objects) {
    object.offset += object.area == FrameArea::Incoming ? frameSize : 0;
  }
}

// Selection leaves the number as the last operand, where no exit has another.
int64_t bytesPoppedBy(const MachineFunction& code, const MachineInstruction& exit) {
  const std::span<const Operand> operands = code.operands(exit);
  return !operands.empty() && operands.back().isImmediate() ? operands.back().value() : 0;
}

// An epilogue's directives speak only of its own instructions, so the state is put back for the block that follows.
void wrapInFrame(MachineFunction& code, const FrameCode& prologue, const EpilogueWriter& writeEpilogue) {
  const bool isExact = code.rules().unwindsAnywhere && !code.target().dialect.usesEhabi;
  const BlockId start = code.frame.prologueBlock ? code.frame.prologueBlock : code.layout[0];
  if (code.frame.prologueBlock) {
    gatherFramedBlocks(code);
  }
  const bool endsFrameless = code[code.layout.back()].isFrameless && !code.target().dialect.usesEhabi;
  bool restoresState = false;
  bool isFramed = false;
  for (const BlockId block : code.layout) {
    std::vector<MachineInstruction>& instructions = code[block].instructions;
    if (std::exchange(isFramed, !code[block].isFrameless) && !isFramed && endsFrameless) {
      instructions.insert(instructions.begin(), code.makeDirective(".cfi_restore_state"));
    }
    if (std::exchange(restoresState, false)) {
      instructions.insert(instructions.begin(), code.makeDirective(".cfi_restore_state"));
    }
    if (!isFramed || !code.target().hasFlag(instructions.back(), kIsExit)) {
      continue;
    }
    FrameCode epilogue(code, instructions.back().source, isExact);
    writeEpilogue(epilogue, instructions.back());
    restoresState = isExact && !epilogue.instructions.empty() && block != code.layout.back();
    if (restoresState) {
      instructions.insert(instructions.end() - 1, code.makeDirective(".cfi_remember_state"));
    }
    instructions.insert(instructions.end() - 1, epilogue.instructions.begin(), epilogue.instructions.end());
  }
  std::vector<MachineInstruction>& entry = code[start].instructions;
  entry.insert(entry.begin(), prologue.instructions.begin(), prologue.instructions.end());
  if (endsFrameless) {
    entry.insert(entry.begin(), code.makeDirective(".cfi_remember_state"));
  }
}

void markJumpTargets(MachineFunction& code, uint16_t mark, bool includesTables) {
  BitSet targets;
  for (const BlockId block : code.layout) {
    const MachineInstruction& last = code[block].instructions.back();
    if (code.returnsTwice(last)) {
      failUnsupported("an invoke that returns twice leaves no room for a branch target's mark",
                      code.function()[last.source].line);
    }
    if (code.target().hasFlag(last, kIsCall) && !code.edges(block).empty()) {
      targets.insert(code.edges(block)[1].asBlock());
    } else if (includesTables && code.target().hasFlag(last, kHasTable)) {
      for (const Operand& edge : code.edges(block)) {
        targets.insert(edge.asBlock());
      }
    }
  }
  for (const BlockId block : code.layout) {
    std::vector<MachineInstruction> marked;
    if (code[block].addressTaken || targets.contains(block)) {
      marked.push_back(code.make(mark, 0, {}));
    }
    for (const MachineInstruction& instruction : code[block].instructions) {
      marked.push_back(instruction);
      if (code.returnsTwice(instruction)) {
        marked.push_back(code.make(mark, 0, {}, instruction.source));
      }
    }
    code[block].instructions = std::move(marked);
  }
}

Operand resolveFrameAddress(const MachineFunction& code, const Operand& operand) {
  if (operand.kind != OperandKind::Frame && operand.kind != OperandKind::Slot) {
    return operand;
  }
  const FrameObject& object = code.frame.objects[FrameObjectId(operand.id)];
  return resolveFrameOffset(code, object.area, object.offset + operand.offset);
}

Operand resolveFrameOffset(const MachineFunction& code, FrameArea area, int64_t offset) {
  // Instructions reach further up from the stack pointer than down from the frame pointer.
  constexpr int64_t kLowestNearOffset = -255;
  const int64_t fromFrame = offset - code.frame.framePointerOffset;
  const Target& target = code.target();
  if (area == FrameArea::Outgoing || area == FrameArea::Dynamic) {
    return Operand(target.stackPointer).at(offset);
  }
  // Realigning leaves a gap of unknown size, between the locals and the frame pointer.
  if (code.frame.realignment != 0 && area != FrameArea::Incoming) {
    return Operand(code.frame.needsBasePointer() ? target.basePointer : target.stackPointer).at(offset);
  }
  const bool isFromFrame = code.frame.realignment != 0 || code.frame.movesStackPointer ||
                           (code.frame.needsFramePointer && fromFrame >= kLowestNearOffset);
  return isFromFrame ? Operand(target.framePointer).at(fromFrame) : Operand(target.stackPointer).at(offset);
}

}  // namespace passlens
