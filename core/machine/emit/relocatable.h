// The value of a constant that may mention addresses.
#pragma once

#include "core/ir/module.h"

namespace passlens {

// What a linker can compute: one address, less another, plus a number.
struct Relocatable {
  ValueId added;
  ValueId subtracted;
  int64_t offset = 0;
};

// It recurses on the constant, which nests only as deep as the reader allows.
Relocatable evaluateRelocatable(Module& module, ValueId constant, uint32_t line);
[[noreturn]] void refuseInitializer(uint32_t line);

}  // namespace passlens
