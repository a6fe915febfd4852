// How the analyses of loops and memory, and the remarks that quote them, speak of values.
#pragma once

#include <string>

#include "core/ir/function.h"

namespace passlens {

// "%name", "@name" or a number; for an unnamed value or block, what it is and where.
std::string nameInWords(const Function& function, ValueId value);
// For one of several values that may share a name: "%name of line 7".
std::string placedInWords(const Function& function, ValueId value);
// As "the store to %p on line 7" or "the call of @f on line 9".
std::string accessInWords(const Function& function, ValueId instruction);

}  // namespace passlens
