// The processor that a function is compiled for, as far as its attributes narrow the target's baseline.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace passlens {

// Two registers overlap where they share a unit.
using RegisterUnits = uint64_t;

struct Cpu {
  // The target's own bits, each of which allows more.
  uint64_t features = 0;
  // They belong to someone else.
  RegisterUnits reserved = 0;
  // Copies and fills may use vector registers though the IR does not.
  bool volunteersVectors = true;

  bool operator==(const Cpu&) const = default;
  bool has(uint64_t feature) const { return (features & feature) != 0; }
  void set(uint64_t feature, bool isOn) { features = isOn ? features | feature : features & ~feature; }
  // What runs on both.
  Cpu sharedWith(const Cpu& other) const {
    return {features & other.features, reserved | other.reserved, volunteersVectors && other.volunteersVectors};
  }
};

// A function's "target-cpu" and "target-features".
struct CpuRequest {
  std::string_view name;
  std::string_view features;
  uint32_t line = 0;

  // Whether the list's last word on a feature turns it on; nothing if it has none.
  std::optional<bool> says(std::string_view feature) const;
  // The registers of "+reserve-x18" and its kin, for the stem "x". One that is not among `allowed` is refused.
  RegisterUnits reservedRegisters(std::string_view stem, RegisterUnits allowed) const;
};

}  // namespace passlens
