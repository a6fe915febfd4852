// The part of building a stack frame that all targets share. From the stack pointer up, a frame has the outgoing
// arguments, the spill slots, the locals from small to large, any stack guard, and the saved registers.
#pragma once

#include <functional>

#include "core/machine/ir/target.h"

namespace passlens {

// A prologue or an epilogue as it is written, with the directives that tell an unwinder what it has done so far.
class FrameCode {
 public:
  FrameCode(MachineFunction& code, ValueId source, bool isDescribed)
      : code_(code), source_(source), isDescribed_(isDescribed) {}

  MachineInstruction& add(uint16_t opcode, std::initializer_list<Operand> operands);
  // The numbers follow the directive, with commas between.
  void describe(std::string directive, std::initializer_list<int64_t> numbers = {});

  std::vector<MachineInstruction> instructions;

 private:
  MachineFunction& code_;
  ValueId source_;
  bool isDescribed_;
};

// The registers that the allocator must leave alone.
RegisterUnits reservedUnits(const MachineFunction& code);
// The units of every physical register that the allocated code names, or that the frame needs.
RegisterUnits usedUnits(const MachineFunction& code);
// Places the objects below the saved registers, and returns the bytes that they take.
uint32_t layOutLocals(MachineFunction& code);
// Places the incoming arguments, given the distance from the stack pointer to where the caller had it.
void placeIncomingArguments(MachineFunction& code, uint32_t frameSize);
// How far above where the caller had it an exit leaves the stack pointer. It is 0 but under `tailcc`.
int64_t bytesPoppedBy(const MachineFunction& code, const MachineInstruction& exit);

// It is given the instruction that leaves the function, which it may change.
using EpilogueWriter = std::function<void(FrameCode& epilogue, MachineInstruction& exit)>;
// Puts the prologue in its block, and an epilogue before each instruction that leaves the function from behind it.
void wrapInFrame(MachineFunction& code, const FrameCode& prologue, const EpilogueWriter& writeEpilogue);
// Puts this instruction wherever control may arrive by an indirect jump, but for the entry.
void markJumpTargets(MachineFunction& code, uint16_t mark, bool includesTables);

// A frame operand as a register and a displacement, once the frame is laid out.
Operand resolveFrameAddress(const MachineFunction& code, const Operand& operand);
Operand resolveFrameOffset(const MachineFunction& code, FrameArea area, int64_t offset);

}  // namespace passlens
