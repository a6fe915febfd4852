// A float of any format as `printf` writes it, and as C has it in hexadecimal. The digits are exact, and the same on
// every host.
#pragma once

#include <string>

#include "core/support/exact_float.h"

namespace passlens {

// The magnitude of a finite value, in lower case and without "0x". The conversion is 'a', 'e', 'f' or 'g', a negative
// precision is none, and `keepsPoint` is the flag '#'.
std::string floatToText(FloatFormat format, const WideInteger& value, char conversion, int precision, bool keepsPoint);

// Correctly rounded. The digits may have a point, and the power of two is in decimal and may have a minus.
WideInteger floatFromHexadecimal(FloatFormat format, std::string_view digits, std::string_view power);

}  // namespace passlens
