// Where a number comes from, as a watched run follows it through values and memory.
#pragma once

#include <cstdint>
#include <vector>

namespace passlens::interpreter {

// A kind in the low two bits, and a number above them. Nothing is ever laid on a program for one that is unknown.
using Origin = uint32_t;

// An address is based on an object, or on a loan of one. Poison has a cause.
enum class OriginKind : uint8_t { Unknown, Object, Loan, Cause };

constexpr Origin originOf(OriginKind kind, uint32_t number) {
  return (number << 2) | static_cast<uint32_t>(kind);
}
constexpr OriginKind kindOf(Origin origin) {
  return static_cast<OriginKind>(origin & 3);
}
constexpr uint32_t numberOf(Origin origin) {
  return origin >> 2;
}

// Unknown, and unlike 0 it stays so when it is combined with another.
constexpr Origin kMixedOrigin = originOf(OriginKind::Unknown, 1);

// What a watched run knows of an object.
struct Shadow {
  // Objects are numbered in the order of allocation.
  uint32_t serial = 0;
  uint32_t lastWriteTime = 0;
  // Of each byte; empty while none has one.
  std::vector<Origin> origins;
};

}  // namespace passlens::interpreter
