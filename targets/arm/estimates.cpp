// The estimates of a reciprocal and of a reciprocal square root. The architecture defines each to the bit: the leading
// bits of the operand choose an interval, and the result is the function at its middle, rounded to 8 bits.
#include <cmath>

#include "targets/arm/intrinsics.h"

namespace passlens::arm {

namespace {

WideInteger reciprocal(FloatFormat format, std::span<const WideInteger> arguments) {
  const double value = floatToDouble(format, arguments[0].truncate(floatWidth(format)));
  if (!std::isfinite(value) || value == 0) {
    return floatFromDouble(format, 1 / value);
  }
  int power = 0;
  const auto interval = static_cast<int32_t>(std::frexp(std::abs(value), &power) * 512);
  const int32_t estimate = (((1 << 19) / ((interval * 2) + 1)) + 1) / 2;
  return floatScale(format, floatFromDouble(format, std::copysign(estimate, value)), -8 - power);
}

WideInteger reciprocalRoot(FloatFormat format, std::span<const WideInteger> arguments) {
  const double value = floatToDouble(format, arguments[0].truncate(floatWidth(format)));
  if (!std::isfinite(value) || value <= 0) {
    return floatFromDouble(format, 1 / std::sqrt(value));
  }
  int power = 0;
  const double fraction = std::frexp(value, &power);
  // With an even power the operand lies from 1/4 up to 1, where the upper half has intervals of twice the width.
  const bool isOdd = power % 2 != 0;
  const auto interval = static_cast<int64_t>(fraction * 256);
  const int64_t middle = ((interval * 2) + 1) * (isOdd ? 1 : 2);
  int64_t root = 512;
  while (middle * (root + 1) * (root + 1) < 1 << 28) {
    ++root;
  }
  const int64_t estimate = (root + 1) / 2;
  return floatScale(format, floatFromDouble(format, static_cast<double>(estimate)),
                    -8 - ((power + (isOdd ? 1 : 0)) / 2));
}

}  // namespace

const std::array<FormulaFunction, 2> kEstimates = {{{"reciprocal", reciprocal}, {"reciprocalroot", reciprocalRoot}}};

}  // namespace passlens::arm
