// What the C of both ARM targets shares.
#pragma once

#include "core/c/lower/abi.h"

namespace passlens::arm {

// One to four floats of one type, or vectors of one size, and nothing else. They go in floating-point registers.
struct Homogeneous {
  const c::Type* element = nullptr;
  uint64_t count = 0;

  explicit operator bool() const { return count != 0; }
};

Homogeneous findHomogeneous(const c::Type* type);
c::Passing passHomogeneous(c::IrTypes& ir, const Homogeneous& members, bool isResult);
bool isShortVector(const c::Type* type);
// Without what an attribute of the whole type asks for.
uint32_t naturalAlignment(const c::Type* type);

}  // namespace passlens::arm
