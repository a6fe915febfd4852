// Writes what a module has besides code: variables, aliases, constructor lists and the constant pool.
#pragma once

#include "core/machine/emit/sections.h"

namespace passlens {

void emitGlobals(Module& module, const Target& target, Symbols& symbols, Sections& sections, AssemblyText& out);
void emitConstant(Module& module, const Target& target, Symbols& symbols, AssemblyText& out, ValueId constant);
// The constants and pointers that the printed functions refer to.
void emitPools(Module& module, const Target& target, Symbols& symbols, Sections& sections, AssemblyText& out);

}  // namespace passlens
