// The part of building a stack frame that all targets share. From the stack pointer up, a frame has the outgoing
// arguments, the spill slots, the locals from small to large, and the saved registers.
#pragma once

#include "core/machine/target.h"

namespace passlens {

// The units of every physical register that the allocated code names.
RegisterUnits usedUnits(const MachineFunction& code);
// Places the objects below the saved registers, and returns the bytes that they take.
uint32_t layOutLocals(MachineFunction& code);
// Places the incoming arguments, given the distance from the stack pointer to where the caller had it.
void placeIncomingArguments(MachineFunction& code, uint32_t frameSize);
// Puts the prologue at the entry, and the epilogue before each instruction that leaves the function.
void wrapInFrame(MachineFunction& code, std::span<const MachineInstruction> prologue,
                 std::span<const MachineInstruction> epilogue);
// The function must touch each page of a large frame in turn.
bool probesStack(const MachineFunction& code);

// A frame operand as a register and a displacement, once the frame is laid out.
Operand resolveFrameAddress(const MachineFunction& code, const Operand& operand);

}  // namespace passlens
