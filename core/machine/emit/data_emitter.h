// Writes what a module has besides code: variables, aliases, constructor lists and the constant pool.
#pragma once

#include "core/machine/emit/symbols.h"

namespace passlens {

void emitGlobals(Module& module, const Target& target, Symbols& symbols, AssemblyText& out);
// The constants and pointers that the printed functions refer to.
void emitPools(Module& module, const Target& target, Symbols& symbols, AssemblyText& out);

}  // namespace passlens
