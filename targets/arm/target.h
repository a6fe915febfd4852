// What AArch64 and ARMv7 have in common as targets.
#pragma once

#include "core/description/machine_description.h"
#include "targets/arm/instructions.h"

namespace passlens::arm {

// AArch64 keeps floats and doubles in the first of these, and has no third.
constexpr RegisterClassId kDoubleClass = 1;
constexpr RegisterClassId kVectorClass = 2;
constexpr RegisterClassId kSingleClass = 3;

// The bits of Cpu::features.
constexpr uint64_t kFloatUnit = 1;
constexpr uint64_t kNeon = 2;
constexpr uint64_t kUnalignedAccess = 4;
// These three are ARMv7's: d16 to d31, arithmetic on doubles, and floats as immediates.
constexpr uint64_t kUpperDoubles = 8;
constexpr uint64_t kDoublePrecision = 16;
constexpr uint64_t kVfp3 = 32;
constexpr uint64_t kAllFeatures = 63;
// No processor's choice: it marks what only AArch64 has, in the table of selections.
constexpr uint64_t kA64 = 64;

enum class Abi : uint8_t { Aapcs64, HardFloat, SoftFloat };

class ArmTarget : public CpuTarget {
 public:
  bool is64Bit() const { return wordBytes == 8; }
  std::optional<RegisterClassId> floatingClass(const TypeStore& types, TypeId type) const override;

  std::unique_ptr<Selector> createSelector() const override;
  bool improve(MachineFunction& code) const override;

  // What an instruction can encode.
  virtual bool isArithmeticImmediate(uint64_t value) const = 0;
  virtual bool isLogicalImmediate(uint64_t value, uint32_t size) const = 0;
  virtual bool fitsOffset(uint16_t opcode, uint32_t size, int64_t offset) const = 0;
  virtual bool fitsIndex(uint16_t opcode, uint32_t size, uint32_t shift) const = 0;

  const Abi abi;
  // Never allocated; sequences that need one more register use it.
  Register scratch;
  // Holds an indirect tail call's target through the epilogue.
  Register tailCallTarget;

 protected:
  ArmTarget(Abi theAbi, const Cpu& processor);
};

}  // namespace passlens::arm
