// C++'s types as a running program has them, in the records of the Itanium ABI.
#pragma once

#include "core/interpret/machine/machine.h"

namespace passlens::interpreter {

// The symbol of its record.
std::string nameOfType(Machine& machine, uint64_t type);
// A handler for the type 0 takes anything. If it takes the exception, that is adjusted for it.
bool catches(Machine& machine, uint64_t type, ThrownObject& thrown);
// 0 if the cast fails.
uint64_t castDynamically(Machine& machine, uint64_t pointer, uint64_t from, uint64_t to);

}  // namespace passlens::interpreter
