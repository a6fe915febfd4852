// Module-level assembly for a CPU. Front ends put directives there that a user never wrote: libstdc++'s <iostream>
// names a symbol, and rustc embeds bitcode. Those read the same in every syntax, so they pass through. Instructions do
// not, and are refused.
#pragma once

#include "core/ir/module.h"
#include "core/machine/emit/assembly_text.h"

namespace passlens {

void emitModuleAssembly(const Module& module, AssemblyText& out);

}  // namespace passlens
