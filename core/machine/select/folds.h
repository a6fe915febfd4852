// Finds, once selection is over, what became of the IR instructions that were folded into their users.
#pragma once

#include <functional>

#include "core/machine/ir/machine_function.h"

namespace passlens {

// Adds the registers that selection gave to a value, or the frame object that it is the address of.
using FindPlaces = std::function<void(ValueId value, SmallVector<Operand>& places)>;

// Logs each folded instruction as a parent of the machine instructions that do its work, and a reason for each that
// has no code at all. It reads the finished code, so that no pattern has to report itself, and none can forget to.
void noteFolds(const MachineFunction& code, const FindPlaces& findPlaces);

}  // namespace passlens
