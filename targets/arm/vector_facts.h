// What selection asks of vectors as a register's bytes, whatever their lanes.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "core/ir/function.h"

namespace passlens::arm {

// A bit for each byte of a register.
using ByteSet = uint16_t;
constexpr ByteSet kAllBytes = 0xffff;
constexpr ByteSet kLowBytes = 0x00ff;

// For each byte of a shuffle's result, the byte of its two operands that it is; -1 where any will do.
using ByteMask = std::array<int8_t, 16>;
ByteMask byteMaskOf(const Function& function, ValueId shuffle, ByteSet demanded);

struct ConstantBytes {
  // The number that is in every lane of this size, as far as the bytes are known and wanted.
  std::optional<uint64_t> splat(uint32_t laneBytes, ByteSet wanted = kAllBytes) const;

  std::array<uint8_t, 16> bytes{};
  ByteSet known = 0;
};
// Nothing unless the value is a constant of at most 16 bytes, or a bitcast of one.
std::optional<ConstantBytes> constantBytesOf(const Function& function, ValueId value);

// Which bytes of each vector reach anything. A short vector has been widened to a register, and so an operation whose
// upper half does not matter can have its 64-bit form.
class DemandedBytes {
 public:
  void clear() { demands_.clear(); }
  bool isEmpty() const { return demands_.empty(); }
  void find(const Function& function, std::span<const BlockId> order);
  ByteSet of(ValueId value) const {
    return isLocal(value) && value.index < demands_.size() ? demands_[value.index] : kAllBytes;
  }

 private:
  ByteSet through(const Function& function, ValueId user, ValueId value) const;

  std::vector<ByteSet> demands_;
};

}  // namespace passlens::arm
