// What a target's C makes of the basic types. Everywhere a `short` has 16 bits, an `int` 32 and a `long long` 64, each
// aligned to its size, and a `long` is as wide as a pointer.
#pragma once

#include <string_view>

#include "core/support/exact_float.h"

namespace passlens::c {

struct DataModel {
  std::string_view triple;
  std::string_view dataLayout;
  // The target's own, as `#define` lines. Those that follow from the fields below are not among them.
  std::string_view macros;
  uint32_t pointerBytes = 8;
  bool isCharSigned = true;
  // A `wchar_t` is an `int` or an `unsigned int`.
  bool isWideCharSigned = true;
  FloatFormat longDouble = FloatFormat::Double;
  bool hasInt128 = true;
  bool hasFloat128 = false;
  // That of `max_align_t`.
  uint32_t biggestAlignment = 16;
  uint32_t mostVectorAlignment = 16;
  uint32_t mostBitIntegerAlignment = 8;
  // Wider atomic operations call the library.
  uint32_t widestAtomicBytes = 8;
  // A bit-field without a name aligns its struct too, and a volatile one is accessed as its declared type.
  bool hasArmBitFields = false;
  // An array variable of this many bytes or more is aligned to as many. 0 if none is.
  uint32_t largeArrayBytes = 0;
};

}  // namespace passlens::c
