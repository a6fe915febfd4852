// When a name may be taken to be the C library's function of that name.
#pragma once

#include "core/ir/function.h"

namespace passlens {

// The attributes have "no-builtins", or that for this one name.
bool forbidsBuiltin(const Module& module, AttributeSetId attributes, std::string_view name);
// The name of the declared function that a call names. Empty for any other call, and where attributes say that the
// program may have its own function of that name.
std::string_view libraryCallee(const Function& function, ValueId call);
// Whether a pass may make up a call of it. The module's own definition might be what the new call is part of.
bool mayIntroduceCall(const Function& function, std::string_view name);

}  // namespace passlens
