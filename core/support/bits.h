// Arithmetic on the bits of a machine word.
#pragma once

#include <bit>
#include <cstdint>

namespace passlens {

constexpr uint64_t lowMask(uint32_t bits) {
  return bits >= 64 ? ~uint64_t{0} : (uint64_t{1} << bits) - 1;
}

// Reads the low `bits` (1 to 64) as a signed number.
constexpr int64_t signExtend(uint64_t value, uint32_t bits) {
  return static_cast<int64_t>(value << (64 - bits)) >> (64 - bits);
}

constexpr bool fitsSigned(int64_t value, uint32_t bits) {
  return signExtend(static_cast<uint64_t>(value), bits) == value;
}

// `alignment` is a power of two.
constexpr uint64_t alignUp(uint64_t value, uint64_t alignment) {
  return (value + alignment - 1) & ~(alignment - 1);
}

// The alignment that is still known at `offset` bytes past an aligned address.
constexpr uint64_t alignmentAtOffset(uint64_t alignment, uint64_t offset) {
  const uint64_t both = alignment | offset;
  return both & (~both + 1);
}

constexpr uint32_t floorLog2(uint64_t value) {
  return 63 - static_cast<uint32_t>(std::countl_zero(value));
}

// Address and constant arithmetic wraps, as the machine's does.
constexpr int64_t wrappingAdd(int64_t left, int64_t right) {
  return static_cast<int64_t>(static_cast<uint64_t>(left) + static_cast<uint64_t>(right));
}

constexpr int64_t wrappingMultiply(int64_t left, int64_t right) {
  return static_cast<int64_t>(static_cast<uint64_t>(left) * static_cast<uint64_t>(right));
}

constexpr int64_t wrappingNegate(int64_t value) {
  return wrappingMultiply(value, -1);
}

}  // namespace passlens
