// Floating point on bit patterns, with the same results on every host. Operations round to nearest, ties to even.
// A NaN operand comes back quieted (the first, if there are several); an invalid operation gives the positive quiet
// NaN.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/support/wide_integer.h"

namespace passlens {

// A pair of doubles has its larger member in the low 64 bits. It computes with 106 bits of precision.
enum class FloatFormat : uint8_t { Half, BFloat, Single, Double, X87, Quad, PairOfDoubles };
enum class FloatClass : uint8_t { Zero, Subnormal, Normal, Infinity, QuietNan, SignalingNan };
enum class FloatOrder : uint8_t { Less, Equal, Greater, Unordered };
enum class RoundingMode : uint8_t { NearestEven, NearestAway, TowardZero, Down, Up };

uint32_t floatWidth(FloatFormat format);
// The bits of the significand, its leading one included.
uint32_t floatPrecision(FloatFormat format);
// The exponent of the largest finite power of two.
int32_t floatMaximumExponent(FloatFormat format);

WideInteger floatZero(FloatFormat format, bool negative = false);
WideInteger floatInfinity(FloatFormat format, bool negative = false);
WideInteger floatQuietNan(FloatFormat format);

FloatClass floatClassify(FloatFormat format, const WideInteger& value);
bool floatIsNan(FloatFormat format, const WideInteger& value);
bool floatIsNegative(FloatFormat format, const WideInteger& value);
FloatOrder floatCompare(FloatFormat format, const WideInteger& left, const WideInteger& right);

// These three only change signs, so they keep a signaling NaN.
WideInteger floatNegate(FloatFormat format, const WideInteger& value);
WideInteger floatAbsolute(FloatFormat format, const WideInteger& value);
WideInteger floatCopySign(FloatFormat format, const WideInteger& magnitude, const WideInteger& sign);

WideInteger floatAdd(FloatFormat format, const WideInteger& left, const WideInteger& right);
WideInteger floatSubtract(FloatFormat format, const WideInteger& left, const WideInteger& right);
WideInteger floatMultiply(FloatFormat format, const WideInteger& left, const WideInteger& right);
WideInteger floatDivide(FloatFormat format, const WideInteger& left, const WideInteger& right);
// As C's `fmod`.
WideInteger floatRemainder(FloatFormat format, const WideInteger& left, const WideInteger& right);
WideInteger floatFusedMultiplyAdd(FloatFormat format, const WideInteger& left, const WideInteger& right,
                                  const WideInteger& addend);
WideInteger floatSquareRoot(FloatFormat format, const WideInteger& value);
WideInteger floatRoundToIntegral(FloatFormat format, const WideInteger& value, RoundingMode mode);
// The value times two to the power.
WideInteger floatScale(FloatFormat format, const WideInteger& value, int32_t power);

WideInteger floatConvert(FloatFormat from, FloatFormat to, const WideInteger& value);
// The same value in the other format, or nothing if bits would be lost. A signaling NaN stays signaling.
std::optional<WideInteger> floatConvertExactly(FloatFormat from, FloatFormat to, const WideInteger& value);
WideInteger floatFromInteger(FloatFormat format, const WideInteger& integer, bool isSigned);
// Rounds toward zero. Nothing, if the value is a NaN or out of range.
std::optional<WideInteger> floatToInteger(FloatFormat format, const WideInteger& value, uint32_t width, bool isSigned);
// As `llvm.fptosi.sat`: clamps to the range, and gives zero for a NaN.
WideInteger floatToIntegerSaturating(FloatFormat format, const WideInteger& value, uint32_t width, bool isSigned);

WideInteger floatFromDouble(FloatFormat format, double value);
double floatToDouble(FloatFormat format, const WideInteger& value);
// Reads `[+-]digits[.digits][e[+-]digits]`, correctly rounded. Nothing, if the text has another form.
std::optional<WideInteger> floatFromDecimal(FloatFormat format, std::string_view text);

}  // namespace passlens
