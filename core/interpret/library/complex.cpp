// Complex arithmetic: the helpers that compilers call, with the infinities of C's Annex G, and a little of <complex.h>.
#include <cmath>
#include <complex>

#include "core/interpret/library/call.h"

namespace passlens::interpreter {
namespace {

struct ExactReal {
  FloatFormat format;
  WideInteger bits;

  ExactReal operator+(const ExactReal& other) const { return {format, floatAdd(format, bits, other.bits)}; }
  ExactReal operator-(const ExactReal& other) const { return {format, floatSubtract(format, bits, other.bits)}; }
  ExactReal operator*(const ExactReal& other) const { return {format, floatMultiply(format, bits, other.bits)}; }
  ExactReal operator/(const ExactReal& other) const { return {format, floatDivide(format, bits, other.bits)}; }
  bool is(FloatClass kind) const { return floatClassify(format, bits) == kind; }
  bool isFinite() const { return floatClassify(format, bits) < FloatClass::Infinity; }
  bool isNan() const { return floatIsNan(format, bits); }
  ExactReal of(double value) const { return {format, floatFromDouble(format, value)}; }
  ExactReal withSize(double size) const { return {format, floatCopySign(format, of(size).bits, bits)}; }
  ExactReal convertedTo(FloatFormat other) const { return {other, floatConvert(format, other, bits)}; }
};

struct ExactComplex {
  ExactReal real;
  ExactReal imaginary;

  bool isInfinite() const { return real.is(FloatClass::Infinity) || imaginary.is(FloatClass::Infinity); }
  bool isFinite() const { return real.isFinite() && imaginary.isFinite(); }
  bool isNan() const { return real.isNan() && imaginary.isNan(); }
  ExactComplex times(const ExactReal& factor) const { return {factor * real, factor * imaginary}; }
  ExactComplex convertedTo(FloatFormat format) const {
    return {real.convertedTo(format), imaginary.convertedTo(format)};
  }

  // An infinite number's direction, in ones and zeros. Another keeps its parts, with zeros for NaNs.
  ExactComplex tamed() const {
    const auto tame = [&](const ExactReal& part) {
      return isInfinite() || part.isNan() ? part.withSize(part.is(FloatClass::Infinity) ? 1 : 0) : part;
    };
    return {tame(real), tame(imaginary)};
  }
};

ExactComplex plainProduct(const ExactComplex& left, const ExactComplex& right) {
  return {(left.real * right.real) - (left.imaginary * right.imaginary),
          (left.real * right.imaginary) + (left.imaginary * right.real)};
}

ExactComplex productWithConjugate(const ExactComplex& left, const ExactComplex& right) {
  return {(left.real * right.real) + (left.imaginary * right.imaginary),
          (left.imaginary * right.real) - (left.real * right.imaginary)};
}

ExactComplex multiplyComplex(const ExactComplex& left, const ExactComplex& right) {
  const ExactComplex product = plainProduct(left, right);
  const bool isInfinite = left.isInfinite() || right.isInfinite() || left.times(right.real).isInfinite() ||
                          left.times(right.imaginary).isInfinite();
  return product.isNan() && isInfinite ? plainProduct(left.tamed(), right.tamed()).times(left.real.of(HUGE_VAL))
                                       : product;
}

// Floats have room in doubles. Wider parts go by Smith's method, which divides by the larger part first.
ExactComplex finiteQuotient(const ExactComplex& left, const ExactComplex& right) {
  const FloatFormat format = left.real.format;
  if (format == FloatFormat::Single) {
    const ExactComplex divisor = right.convertedTo(FloatFormat::Double);
    const ExactComplex product = productWithConjugate(left.convertedTo(FloatFormat::Double), divisor);
    const ExactReal norm = productWithConjugate(divisor, divisor).real;
    return ExactComplex{product.real / norm, product.imaginary / norm}.convertedTo(format);
  }
  const auto& [real, imaginary] = right;
  const bool isSteep =
      floatCompare(format, floatAbsolute(format, real.bits), floatAbsolute(format, imaginary.bits)) == FloatOrder::Less;
  const ExactComplex scaled =
      isSteep ? ExactComplex{real / imaginary, real.of(1)} : ExactComplex{real.of(1), imaginary / real};
  const ExactComplex product = productWithConjugate(left, scaled);
  const ExactReal norm = productWithConjugate(right, scaled).real;
  return {product.real / norm, product.imaginary / norm};
}

ExactComplex divideComplex(const ExactComplex& left, const ExactComplex& right) {
  const ExactComplex quotient = finiteQuotient(left, right);
  if (!quotient.isNan()) {
    return quotient;
  }
  if (right.real.is(FloatClass::Zero) && right.imaginary.is(FloatClass::Zero)) {
    return left.times(right.real.withSize(HUGE_VAL));
  }
  if ((left.isInfinite() && right.isFinite()) || (left.isFinite() && right.isInfinite())) {
    return productWithConjugate(left.tamed(), right.tamed()).times(left.real.of(left.isInfinite() ? HUGE_VAL : 0));
  }
  return quotient;
}

template <ExactComplex (*Operation)(const ExactComplex&, const ExactComplex&)>
uint64_t combineComplex(const Call& call) {
  const size_t first = call.firstAfterResult();
  const auto part = [&](size_t index) -> ExactReal {
    call.machine.require(call.scalar(first + index), Need::Library, 128);
    const TypeId type = call.arguments[first + index].type;
    if (!TypeStore::isFloat(type) || type != call.arguments[first].type) {
      failUndefined("a helper for complex numbers is not given four floats");
    }
    return {formatOf(type), call.scalar(first + index).bits};
  };
  call.machine.spend(16);
  const auto [real, imaginary] = Operation({part(0), part(1)}, {part(2), part(3)});
  return call.givePair(call.arguments[first].type, real.bits, imaginary.bits);
}

// However the ABI cuts the number up, its pieces have its bytes.
std::complex<double> complexArgument(const Call& call, TypeId part, uint64_t position = 0) {
  Machine& machine = call.machine;
  const uint64_t bytes = machine.layout.storeSize(part);
  const size_t depth = machine.memory.stackDepth();
  const uint64_t start = machine.memory.allocate(32, 16, Storage::Stack, kNoSite);
  uint64_t place = start;
  for (const Datum& piece : call.arguments.subspan(call.firstAfterResult())) {
    if (machine.types.isPointer(piece.type)) {
      machine.copy(place, machine.address(piece), 2 * bytes);
    } else {
      machine.write(place, piece);
    }
    place += machine.types.isPointer(piece.type) ? 2 * bytes : machine.layout.storeSize(piece.type);
  }
  const auto read = [&](uint64_t address) {
    return floatToDouble(formatOf(part), {machine.bitsOf(part), machine.readNumber(address, part, Need::Library)});
  };
  const uint64_t first = start + (2 * bytes * position);
  const std::complex<double> number = {read(first), read(first + bytes)};
  machine.memory.popStack(depth);
  return number;
}

std::complex<double> argumentOfReal(const Call& call) {
  return complexArgument(call, call.result == kFloat ? kFloat : kDouble);
}

using Number = std::complex<double>;

Number exponential(Number power) {
  return std::polar(std::exp(power.real()), power.imag());
}

Number logarithm(Number number) {
  return {std::log(std::abs(number)), std::arg(number)};
}

// The larger part comes from a sum that cannot cancel, and the other from it.
Number squareRoot(Number number) {
  const double larger = std::sqrt((std::abs(number) + std::abs(number.real())) / 2);
  const double smaller = larger == 0 ? 0 : std::abs(number.imag()) / (2 * larger);
  return number.real() >= 0 ? Number(larger, std::copysign(smaller, number.imag()))
                            : Number(smaller, std::copysign(larger, number.imag()));
}

Number conjugate(Number number) {
  return std::conj(number);
}

uint64_t giveFinite(const Call& call, TypeId part, Number number) {
  if (!std::isfinite(number.real()) || !std::isfinite(number.imag())) {
    throw Stop{Ending::Unsupported,
               "the interpreter's complex functions take only finite numbers that give finite ones"};
  }
  return call.givePair(part, floatFromDouble(formatOf(part), number.real()),
                       floatFromDouble(formatOf(part), number.imag()));
}

template <bool IsSingle, Number (*Function)(Number)>
uint64_t mapComplex(const Call& call) {
  const TypeId part = IsSingle ? kFloat : kDouble;
  return giveFinite(call, part, Function(complexArgument(call, part)));
}

template <bool IsSingle>
uint64_t raiseComplex(const Call& call) {
  const TypeId part = IsSingle ? kFloat : kDouble;
  return giveFinite(call, part, exponential(complexArgument(call, part, 1) * logarithm(complexArgument(call, part))));
}

constexpr Entry kComplexFunctions[] = {
    {"__mulsc3,__muldc3,__mulxc3,__multc3", combineComplex<multiplyComplex>, true},
    {"__divsc3,__divdc3,__divxc3,__divtc3", combineComplex<divideComplex>, true},
    {"creal,crealf", [](const Call& call) { return call.giveReal(argumentOfReal(call).real()); }, true},
    {"cimag,cimagf", [](const Call& call) { return call.giveReal(argumentOfReal(call).imag()); }, true},
    {"cabs,cabsf", [](const Call& call) { return call.giveReal(std::abs(argumentOfReal(call))); }, true},
    {"carg,cargf", [](const Call& call) { return call.giveReal(std::arg(argumentOfReal(call))); }, true},
    {"conj", mapComplex<false, conjugate>, true},
    {"conjf", mapComplex<true, conjugate>, true},
    {"cexp", mapComplex<false, exponential>, true},
    {"cexpf", mapComplex<true, exponential>, true},
    {"clog", mapComplex<false, logarithm>, true},
    {"clogf", mapComplex<true, logarithm>, true},
    {"csqrt", mapComplex<false, squareRoot>, true},
    {"csqrtf", mapComplex<true, squareRoot>, true},
    {"cpow", raiseComplex<false>, true},
    {"cpowf", raiseComplex<true>, true},
};

}  // namespace

std::span<const Entry> complexFunctions() {
  return kComplexFunctions;
}

}  // namespace passlens::interpreter
