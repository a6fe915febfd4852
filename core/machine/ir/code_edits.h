// What the passes over machine code on virtual registers share.
#pragma once

#include "core/analysis/flow_graph.h"
#include "core/machine/ir/machine_function.h"

namespace passlens {

// The size of a table that is indexed by register.
inline uint32_t registerLimit(const MachineFunction& code) {
  return kFirstVirtualRegister + code.virtualRegisterCount();
}

template <typename Visit>
void forEachInstruction(const MachineFunction& code, Visit visit) {
  for (const BlockId block : code.layout) {
    for (const MachineInstruction& instruction : code[block].instructions) {
      visit(instruction);
    }
  }
}

// The input line of an instruction, or else of its function.
uint32_t lineOf(const MachineFunction& code, const MachineInstruction& instruction);
// Of the blocks in the layout.
FlowGraph graphOf(MachineFunction& code);
// Returns whether there were any.
bool removeElided(MachineFunction& code);

}  // namespace passlens
