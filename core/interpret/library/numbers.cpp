// Numbers from text, random numbers, and the arithmetic that no intrinsic stands for.
#include <cmath>

#include "core/interpret/library/call.h"

namespace passlens::interpreter {
namespace {

LetterAt lettersOfText(const Call& call) {
  return [&machine = call.machine, start = call[0]](uint64_t offset) {
    machine.spend(1);
    return machine.readByte(start + offset, Need::Library);
  };
}

// It tells where the number ends, and what was wrong with it.
const WideInteger& reportParsed(const Call& call, const ParsedNumber& parsed, uint64_t endPlace) {
  if (endPlace != 0 && parsed.error != kInvalidArgument) {
    call.machine.writeNumber(endPlace, kPointer, call[0] + parsed.length);
  }
  if (parsed.error != 0) {
    call.machine.setErrno(parsed.error);
  }
  return parsed.value;
}

template <bool IsSigned, bool HasBinaryPrefix>
uint64_t convertInteger(const Call& call) {
  const IntegerSyntax syntax = {static_cast<uint32_t>(call[2]), call.resultBits(), IsSigned, HasBinaryPrefix};
  return reportParsed(call, parseInteger(lettersOfText(call), syntax), call[1]).low64();
}

// `atoi` keeps the low bits of a `long`.
uint64_t convertDecimal(const Call& call) {
  const uint32_t bits = std::max(call.resultBits(), call.machine.layout.pointerBits());
  return parseInteger(lettersOfText(call), {10, bits, true, false}).value.low64();
}

uint64_t convertFloat(const Call& call, uint64_t endPlace) {
  return call.giveFloat(
      reportParsed(call, parseFloat(call.machine, lettersOfText(call), call.resultFormat()), endPlace));
}

uint64_t divide(const Call& call) {
  const size_t first = call.firstAfterResult();
  const uint32_t bits = std::min(call.scalar(first).bits.width(), 64U);
  const int64_t dividend = signExtend(call[first], bits);
  const int64_t divisor = signExtend(call[first + 1], bits);
  if (divisor == 0 || (divisor == -1 && dividend == signExtend(uint64_t{1} << (bits - 1), bits))) {
    failUndefined("div divides by zero, or overflows");
  }
  return call.givePair(call.machine.types.integer(bits), WideInteger::fromSigned(bits, dividend / divisor),
                       WideInteger::fromSigned(bits, dividend % divisor));
}

// glibc's generator adds the words of 3 and of 31 steps before.
constexpr uint32_t kRandomLag = 31;
constexpr uint32_t kRandomTap = 3;

uint32_t stepRandom(Process& process) {
  const uint32_t position = std::exchange(process.randomPosition, (process.randomPosition + 1) % kRandomLag);
  return (process.randomWords[(position + kRandomTap) % kRandomLag] += process.randomWords[position]) >> 1;
}

uint64_t seedRandom(const Call& call, int32_t seed) {
  constexpr int64_t kModulus = INT32_MAX;
  constexpr int64_t kMultiplier = 16807;
  constexpr uint32_t kDiscarded = 10 * kRandomLag;
  Process& process = call.machine.process;
  call.noteEffect();
  process.randomWords.clear();
  process.randomPosition = 0;
  for (int64_t word = seed == 0 ? 1 : seed; process.randomWords.size() < kRandomLag;
       word = ((word * kMultiplier % kModulus) + kModulus) % kModulus) {
    process.randomWords.push_back(static_cast<uint32_t>(word));
  }
  for (uint32_t count = 0; count < kDiscarded; ++count) {
    stepRandom(process);
  }
  call.machine.spend(kDiscarded / 16);
  return 0;
}

uint64_t drawRandom(const Call& call) {
  call.noteEffect();
  if (call.machine.process.randomWords.empty()) {
    seedRandom(call, 1);
  }
  return stepRandom(call.machine.process);
}

// It takes 11, 10 and 10 bits from three steps of the C standard's example.
uint64_t drawWithOwnSeed(const Call& call) {
  auto seed = static_cast<uint32_t>(call.machine.readNumber(call[0], kI32, Need::Library));
  uint64_t value = 0;
  for (const uint32_t bits : {11, 10, 10}) {
    seed = (seed * 1103515245) + 12345;
    value = (value << bits) | ((seed >> 16) & lowMask(bits));
  }
  call.machine.writeNumber(call[0], kI32, seed);
  return value;
}

// As POSIX defines it.
uint64_t stepRandom48(const Call& call) {
  call.noteEffect();
  uint64_t& state = call.machine.process.random48;
  return state = ((state * 0x5deece66d) + 11) & lowMask(48);
}

uint64_t giveComputed(const Call& call, double value) {
  call.giveReal(value);
  call.machine.noteMathResult(call.arguments, {call.result, &call.out.back(), 1});
  return 0;
}

template <double (*Function)(double)>
uint64_t unary(const Call& call) {
  return giveComputed(call, Function(call.real(0)));
}

template <double (*Function)(double, double)>
uint64_t binary(const Call& call) {
  return giveComputed(call, Function(call.real(0), call.real(1)));
}

constexpr Entry kNumberFunctions[] = {
    {"atoi", convertDecimal},
    {"strtol", convertInteger<true, false>},
    {"strtoul", convertInteger<false, false>},
    {"__isoc23_strtol", convertInteger<true, true>},
    {"__isoc23_strtoul", convertInteger<false, true>},
    {"atof", [](const Call& call) { return convertFloat(call, 0); }, true},
    {"strtof,strtod,strtold", [](const Call& call) { return convertFloat(call, call[1]); }, true},

    {"abs,imaxabs", [](const Call& call) { return call[0] == 0 ? 0 : call.arguments[0][0].bits.abs().low64(); }},
    {"div,ldiv,lldiv,imaxdiv", divide, true},
    {"ffs,ffsl,ffsll", [](const Call& call) -> uint64_t { return call[0] == 0 ? 0 : std::countr_zero(call[0]) + 1; }},

    {"rand,random", drawRandom},
    {"srand,srandom", [](const Call& call) { return seedRandom(call, call.integer(0)); }},
    {"rand_r", drawWithOwnSeed},
    {"srand48",
     [](const Call& call) { return call.machine.process.random48 = ((call[0] & UINT32_MAX) << 16) | 0x330e; }},
    {"lrand48", [](const Call& call) { return stepRandom48(call) >> 17; }},
    {"mrand48", [](const Call& call) -> uint64_t { return signExtend(stepRandom48(call) >> 16, 32); }},
    {"drand48",
     [](const Call& call) { return call.giveReal(std::ldexp(static_cast<double>(stepRandom48(call)), -48)); }, true},

    {"cbrt,cbrtf", unary<::cbrt>, true},
    {"log1p,log1pf", unary<::log1p>, true},
    {"expm1,expm1f", unary<::expm1>, true},
    {"asinh,asinhf", unary<::asinh>, true},
    {"acosh,acoshf", unary<::acosh>, true},
    {"atanh,atanhf", unary<::atanh>, true},
    {"erf,erff", unary<::erf>, true},
    {"erfc,erfcf", unary<::erfc>, true},
    {"tgamma,tgammaf", unary<::tgamma>, true},
    {"lgamma,lgammaf", unary<::lgamma>, true},
    {"hypot,hypotf", binary<::hypot>, true},
    {"fdim,fdimf", binary<::fdim>, true},
    {"remainder,remainderf", binary<::remainder>, true},
    {"nextafter", binary<::nextafter>, true},
    {"logb,logbf", unary<::logb>, true},
    {"ilogb,ilogbf", [](const Call& call) -> uint64_t { return std::ilogb(call.real(0)); }},
};

}  // namespace

std::span<const Entry> numberFunctions() {
  return kNumberFunctions;
}

}  // namespace passlens::interpreter
