// Writes a finished function as GNU assembly for ELF, with its jump tables and unwinding information.
#pragma once

#include "core/machine/emit/instruction_printer.h"
#include "core/machine/emit/sections.h"

namespace passlens {

void emitFunction(MachineFunction& code, InstructionPrinter& printer, Symbols& symbols, Sections& sections,
                  AssemblyText& out);

// The language-specific data that a personality routine reads: for each stretch of code, its landing pad and what that
// catches. `invokes` are the blocks that end in one, in order; their labels are `.Linvoke` and `.Lreturn`.
void emitExceptionTable(MachineFunction& code, std::span<const BlockId> invokes, InstructionPrinter& printer,
                        Symbols& symbols, Sections& sections, AssemblyText& out);

}  // namespace passlens
