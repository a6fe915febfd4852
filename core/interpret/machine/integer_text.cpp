// What `strtol` and its kin read. It looks at no more of the text than they do.
#include "core/interpret/machine/machine.h"

namespace passlens::interpreter {
namespace {

constexpr uint32_t kGreatestBase = 36;
// As on Linux.
constexpr uint32_t kInvalidArgument = 22;
constexpr uint32_t kOutOfRange = 34;

uint32_t digitOf(char letter) {
  const char lower = static_cast<char>(letter | 0x20);
  if (letter >= '0' && letter <= '9') {
    return letter - '0';
  }
  return lower >= 'a' && lower <= 'z' ? lower - 'a' + 10 : kGreatestBase;
}

}  // namespace

ParsedInteger parseInteger(Machine& machine, uint64_t text, const IntegerSyntax& syntax) {
  uint32_t base = syntax.base;
  if (base == 1 || base > kGreatestBase) {
    return {.error = kInvalidArgument};
  }
  uint64_t at = text;
  const auto peek = [&](uint64_t ahead = 0) {
    machine.spend(1);
    return machine.readByte(at + ahead, Need::Library);
  };
  while (peek() == ' ' || (peek() >= '\t' && peek() <= '\r')) {
    ++at;
  }
  const bool isNegative = peek() == '-';
  at += isNegative || peek() == '+' ? 1 : 0;
  if (peek() == '0') {
    const int mark = peek(1) | 0x20;
    const uint32_t marked = mark == 'x' ? 16 : mark == 'b' && syntax.hasBinaryPrefix ? 2 : 0;
    if (marked != 0 && (base == 0 || base == marked) && digitOf(peek(2)) < marked) {
      base = marked;
      at += 2;
    }
  }
  base = base != 0 ? base : peek() == '0' ? 8 : 10;
  const uint64_t limit = syntax.isSigned ? lowMask(syntax.bits - 1) + (isNegative ? 1 : 0) : lowMask(syntax.bits);
  ParsedInteger parsed{.end = text};
  for (uint32_t digit = digitOf(peek()); digit < base; digit = digitOf(peek())) {
    parsed.error = parsed.value > (limit - digit) / base ? kOutOfRange : parsed.error;
    parsed.value = parsed.error != 0 ? limit : (parsed.value * base) + digit;
    parsed.end = ++at;
  }
  parsed.value = isNegative && (syntax.isSigned || parsed.error == 0) ? 0 - parsed.value : parsed.value;
  return parsed;
}

}  // namespace passlens::interpreter
