// How fast a typical processor of a target runs instructions: one that reorders them freely.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace passlens {

enum class Unit : uint8_t { Integer, Multiplier, Shifter, Vector, Shuffler, Divider, Load, Store, Branch, None };

constexpr size_t kUnitKinds = static_cast<size_t>(Unit::None);

struct Pipeline {
  std::string_view processor;
  // Instructions that can start in one cycle.
  uint32_t width = 4;
  // How many there are of each kind.
  std::array<uint32_t, kUnitKinds> units = {};
  // From an address to a general register, and to any other.
  uint32_t loadLatency = 4;
  uint32_t vectorLoadLatency = 5;
  // A comparison and the branch behind it start as one.
  bool fusesBranches = false;
};

// What an instruction's memory operand is for.
enum class MemoryUse : uint8_t { Read, Write, Update, AddressOnly };

struct InstructionTiming {
  // It has no unit if it only moves a value to or from memory.
  Unit unit = Unit::Integer;
  // Without that of a load.
  uint32_t latency = 1;
  // The cycles for which it keeps its unit.
  uint32_t occupancy = 1;
  MemoryUse memory = MemoryUse::Read;
  // The registers that it moves to or from memory, each of which takes a unit.
  uint32_t transfers = 1;
  // It also adds to its address's base.
  bool stepsBase = false;
  // The operand that a multiplication adds to, which it needs only so many cycles before its end.
  uint32_t addend = UINT32_MAX;
  uint32_t addendLatency = 1;
};

struct TimingRow {
  std::initializer_list<uint16_t> opcodes;
  InstructionTiming timing;
};

inline InstructionTiming findTiming(std::span<const TimingRow> rows, uint16_t opcode, InstructionTiming otherwise) {
  for (const TimingRow& row : rows) {
    if (std::ranges::find(row.opcodes, opcode) != row.opcodes.end()) {
      return row.timing;
    }
  }
  return otherwise;
}

}  // namespace passlens
