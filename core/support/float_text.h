// A float of any format as `printf` writes it. The digits are exact, and the same on every host.
#pragma once

#include <string>

#include "core/support/exact_float.h"

namespace passlens {

// The magnitude of a finite value, in lower case and without "0x". The conversion is 'a', 'e', 'f' or 'g', a negative
// precision is none, and `keepsPoint` is the flag '#'.
std::string floatToText(FloatFormat format, const WideInteger& value, char conversion, int precision, bool keepsPoint);

}  // namespace passlens
