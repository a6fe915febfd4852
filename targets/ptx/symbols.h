// How the module's globals are spelled in PTX, which has no quoting. A name that is no identifier, or that could be
// taken for one of ours, has its awkward characters replaced and its global's number appended.
#pragma once

#include "targets/ptx/instructions.h"

namespace passlens::ptx {

std::string spellGlobal(const Module& module, GlobalId global);

// Refuses the address spaces that are not compiled.
Space spaceOf(const TypeStore& types, TypeId pointer, uint32_t line);
// Where a variable lies. One of the generic space is global.
Space homeOf(const Module& module, GlobalId variable);
// The function that an alias stands for, or else the global itself. Refuses what PTX has no symbol for.
GlobalId resolveGlobal(const Module& module, GlobalId global, uint32_t line);

}  // namespace passlens::ptx
