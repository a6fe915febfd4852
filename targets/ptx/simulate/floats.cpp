// Float arithmetic of every width and rounding. A result is computed as the nearest double and the sign of what that
// lost, which is enough to round it once. The approximate instructions give the nearest result, which their bounds
// allow.
#include <algorithm>
#include <cmath>

#include "core/support/bits.h"
#include "core/support/exact_float.h"
#include "targets/ptx/simulate/arithmetic.h"
#include "targets/ptx/simulate/memory.h"

namespace passlens::ptx::simulator {

namespace {

struct Exact {
  double nearest = 0;
  double lost = 0;
};

FloatFormat formatOf(ValueType type) {
  return type.letter == 'B' ? FloatFormat::BFloat
         : type.bits == 16  ? FloatFormat::Half
         : type.bits == 32  ? FloatFormat::Single
                            : FloatFormat::Double;
}

RoundingMode roundingOf(const Statement& statement) {
  return statement.has(Qualifier::Rz) || statement.has(Qualifier::Rzi)   ? RoundingMode::TowardZero
         : statement.has(Qualifier::Rm) || statement.has(Qualifier::Rmi) ? RoundingMode::Down
         : statement.has(Qualifier::Rp) || statement.has(Qualifier::Rpi) ? RoundingMode::Up
                                                                         : RoundingMode::NearestEven;
}

double roundToInteger(double value, RoundingMode mode) {
  return mode == RoundingMode::TowardZero ? std::trunc(value)
         : mode == RoundingMode::Down     ? std::floor(value)
         : mode == RoundingMode::Up       ? std::ceil(value)
                                          : std::rint(value);
}

double flushed(const Statement& statement, ValueType type, double value) {
  const bool flushes = statement.has(Qualifier::Ftz) && type.bits < 64 &&
                       std::fabs(value) < std::ldexp(1, 1 - floatMaximumExponent(formatOf(type)));
  return flushes ? std::copysign(0, value) : value;
}

Exact exactSum(double left, double right) {
  const double sum = left + right;
  const double part = sum - left;
  return {sum, (left - (sum - part)) + (right - part)};
}

double roundTo(FloatFormat format, const Exact& exact, RoundingMode mode) {
  double value = exact.nearest;
  const bool isInexact = exact.lost > 0 || exact.lost < 0;
  const double neighbour = isInexact ? std::nextafter(value, exact.lost > 0 ? HUGE_VAL : -HUGE_VAL) : value;
  const bool goesUp = mode == RoundingMode::Up || (mode == RoundingMode::TowardZero && value < 0);
  if (format == FloatFormat::Double) {
    return mode != RoundingMode::NearestEven && goesUp == (exact.lost > 0) ? neighbour : value;
  }
  // The neighbour whose last bit is set stands for all that lies between, in any narrower format.
  value = (std::bit_cast<uint64_t>(value) & 1) == 0 ? neighbour : value;
  if (!std::isfinite(value) || value == 0 || (format == FloatFormat::Single && mode == RoundingMode::NearestEven)) {
    return value;
  }
  const auto precision = static_cast<int>(floatPrecision(format));
  const int highest = floatMaximumExponent(format);
  const int lastPlace = std::max(std::ilogb(value), 1 - highest) - precision + 1;
  const double rounded = std::ldexp(roundToInteger(std::ldexp(value, -lastPlace), mode), lastPlace);
  const double largest = std::ldexp(2 - std::ldexp(1, 1 - precision), highest);
  const bool overflows = mode == RoundingMode::NearestEven || goesUp == (value > 0);
  return std::fabs(rounded) <= largest ? rounded : std::copysign(overflows ? HUGE_VAL : largest, value);
}

uint64_t writeFloat(const Statement& statement, const Exact& exact) {
  const ValueType type = statement.type;
  double value = flushed(statement, type, roundTo(formatOf(type), exact, roundingOf(statement)));
  if (statement.has(Qualifier::Sat)) {
    value = value > 0 ? std::min(value, 1.0) : 0;
  }
  if (std::isnan(value)) {
    return lowMask(type.bits - 1U);
  }
  value = statement.has(Qualifier::Relu) && value < 0 ? 0 : value;
  return type.bits == 64   ? std::bit_cast<uint64_t>(value)
         : type.bits == 32 ? std::bit_cast<uint32_t>(static_cast<float>(value))
                           : floatFromDouble(formatOf(type), value).low64();
}

double extreme(const Statement& statement, bool isLeast, double left, double right) {
  if (std::isnan(left) || std::isnan(right)) {
    return std::isnan(left) == statement.has(Qualifier::KeepsNan) ? left : right;
  }
  return (left == right ? std::signbit(left) : left < right) == isLeast ? left : right;
}

// The wasm build's C library adds a zero after it rounds the product, which loses the sign of one that underflows.
double fused(double first, double second, double third) {
  return third == 0 && first != 0 && second != 0 ? first * second : std::fma(first, second, third);
}

// Where the result is a double that is rounded to nearest, what it lost does not matter.
Exact evaluate(const Statement& statement, Operation operation, double first, double second, double third) {
  const bool isDirected = roundingOf(statement) != RoundingMode::NearestEven;
  const auto sum = [&](double left, double right) {
    const Exact exact = exactSum(left, right);
    return exact.nearest == 0 && roundingOf(statement) == RoundingMode::Down ? Exact{-(-left - right)} : exact;
  };
  const auto quotient = [&](double top, double bottom) {
    return Exact{top / bottom, isDirected ? std::fma(-(top / bottom), bottom, top) * std::copysign(1, bottom) : 0};
  };
  switch (operation) {
    case Operation::Add:
    case Operation::Sub:
      return sum(first, operation == Operation::Add ? second : -second);
    case Operation::Mul:
      return {first * second, isDirected ? std::fma(first, second, -(first * second)) : 0};
    case Operation::Mad:
    case Operation::Fma:
      if (statement.type.bits == 64 && isDirected) {
        throw Fault{FaultKind::Unsupported,
                    "a fused multiply-add of doubles is simulated only with rounding to nearest"};
      }
      return statement.type.bits == 64 ? Exact{fused(first, second, third)} : sum(first * second, third);
    case Operation::Div:
      return quotient(first, second);
    case Operation::Rcp:
      return quotient(1, first);
    case Operation::Sqrt:
      return {std::sqrt(first), isDirected ? std::fma(-std::sqrt(first), std::sqrt(first), first) : 0};
    case Operation::Min:
    case Operation::Max:
      return {extreme(statement, operation == Operation::Min, first, second)};
    case Operation::Rsqrt:
      return {1 / std::sqrt(first)};
    case Operation::Ex2:
      return {std::exp2(first)};
    case Operation::Lg2:
      return {std::log2(first)};
    case Operation::Sin:
      return {std::sin(first)};
    case Operation::Cos:
      return {std::cos(first)};
    default:
      return {std::tanh(first)};
  }
}

uint64_t computeLane(const Statement& statement, Operation operation, const Inputs& inputs, uint32_t shift) {
  const ValueType type = statement.type;
  const uint64_t sign = uint64_t{1} << (type.bits - 1);
  const uint64_t first = (inputs[0] >> shift) & lowMask(type.bits);
  if (operation == Operation::Neg || operation == Operation::Abs) {
    const uint64_t kept = readFloat(statement, type, first) == 0 ? first & sign : first;
    return operation == Operation::Neg ? kept ^ sign : kept & ~sign;
  }
  if (operation == Operation::Testp) {
    const double value = readFloat(statement, type, first);
    return statement.has(std::isnan(value)   ? Qualifier::NotANumber
                         : std::isinf(value) ? Qualifier::Infinite
                                             : Qualifier::Finite)
               ? 1
               : 0;
  }
  if (operation == Operation::CopySign) {
    return (first & sign) | (inputs[1] & (sign - 1));
  }
  const auto read = [&](size_t index) { return readFloat(statement, type, inputs[index] >> shift); };
  return writeFloat(statement, evaluate(statement, operation, read(0), read(1), read(2)));
}

uint64_t floatToInteger(const Statement& statement, double value) {
  const ValueType type = statement.type;
  const uint64_t most = lowMask(type.bits - (type.isSigned() ? 1U : 0U));
  const double above = std::ldexp(1, std::popcount(most));
  if (std::isnan(value)) {
    return type.bits == 64 || statement.sourceType.bits == 64 ? uint64_t{1} << (type.bits - 1) : 0;
  }
  value = std::max(roundToInteger(value, roundingOf(statement)), type.isSigned() ? -above : 0);
  return value >= above ? most
         : value < 0    ? static_cast<uint64_t>(static_cast<int64_t>(value))
                        : static_cast<uint64_t>(value);
}

uint64_t convertLane(const Statement& statement, uint64_t input) {
  const ValueType type = statement.type;
  const ValueType from = statement.sourceType;
  if (from.isFloat()) {
    const double value = readFloat(statement, from, input);
    const bool isIntegral = statement.has(Qualifier::Rni) || statement.has(Qualifier::Rzi) ||
                            statement.has(Qualifier::Rmi) || statement.has(Qualifier::Rpi);
    return type.isFloat() ? writeFloat(statement, {isIntegral ? roundToInteger(value, roundingOf(statement)) : value})
                          : floatToInteger(statement, value);
  }
  const uint64_t value = extendFrom(from, input);
  const bool isNegative = from.isSigned() && static_cast<int64_t>(value) < 0;
  if (type.isFloat()) {
    const double high =
        isNegative ? static_cast<double>(static_cast<int64_t>(value) >> 32) : static_cast<double>(value >> 32);
    return writeFloat(statement, exactSum(high * 0x1p32, static_cast<double>(value & lowMask(32))));
  }
  if (!statement.has(Qualifier::Sat)) {
    return value;
  }
  const uint64_t most = lowMask(type.bits - (type.isSigned() ? 1U : 0U));
  return !isNegative ? std::min(value, most) : type.isSigned() ? std::max(value, ~most) : 0;
}

}  // namespace

double readFloat(const Statement& statement, ValueType type, uint64_t bits) {
  return flushed(statement, type,
                 type.bits == 64   ? std::bit_cast<double>(bits)
                 : type.bits == 32 ? std::bit_cast<float>(static_cast<uint32_t>(bits))
                                   : floatToDouble(formatOf(type), WideInteger(16, bits & lowMask(16))));
}

uint64_t computeFloat(const Statement& statement, Operation operation, const Inputs& inputs) {
  return computeLane(statement, operation, inputs, 0) |
         (statement.type.isPair ? computeLane(statement, operation, inputs, 16) << 16 : 0);
}

uint64_t convert(const Statement& statement, const Inputs& inputs) {
  const uint64_t first = convertLane(statement, inputs[0]);
  return statement.type.isPair ? (first << 16) | convertLane(statement, inputs[1]) : extendFrom(statement.type, first);
}

}  // namespace passlens::ptx::simulator
