// Checks that IR is valid. A fault is thrown as Status::Invalid, with its line; `findColumn` finds its column.
#pragma once

#include "core/ir/function.h"

namespace passlens {

void verifyModule(const Module& module);
void verifyFunction(const Function& function);
// Recomputes what the function caches (use lists, block links and counts) and compares. It is slow, and only our own
// faults can make it fail. Run it before `verifyFunction`, which trusts those.
void verifyStructure(const Function& function);

}  // namespace passlens
