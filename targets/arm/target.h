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
constexpr uint64_t kBaselineFeatures = 63;
// No processor's choice: it marks what only AArch64 has, in the table of selections.
constexpr uint64_t kA64 = 1U << 6;
// AArch64 has these three always, and ARMv7 from VFPv4 and the Cortex-A7 on.
constexpr uint64_t kDivide = 1U << 7;
constexpr uint64_t kFusedMultiply = 1U << 8;
constexpr uint64_t kHalfConversion = 1U << 9;
// AArch64's extensions. Those from the last bit on only let the assembler take what inline assembly has.
constexpr uint64_t kLse = 1U << 10;
constexpr uint64_t kDotProduct = 1U << 11;
constexpr uint64_t kHalfArithmetic = 1U << 12;
constexpr uint64_t kCrc = 1U << 13;
constexpr uint64_t kRcpc = 1U << 14;
constexpr uint64_t kFirstUnusedExtension = 1U << 15;

constexpr TypeSet kWords = typeBit(kI32) | typeBit(kI64);
constexpr TypeSet kNarrowLanes = typeBit(kI8) | typeBit(kI16) | typeBit(kI32);
constexpr TypeSet kIntegers = kNarrowLanes | typeBit(kI64);
constexpr TypeSet kFloats = typeBit(kFloat) | typeBit(kDouble);

enum class Abi : uint8_t { Aapcs64, HardFloat, SoftFloat };

class ArmTarget : public CpuTarget {
 public:
  bool is64Bit() const { return wordBytes == 8; }
  std::optional<RegisterClassId> floatingClass(const TypeStore& types, TypeId type) const override;

  bool useOwnIntrinsics(Function& function, PassContext& context) const override;
  std::unique_ptr<Selector> createSelector() const override;
  bool improve(MachineFunction& code) const override;
  bool needsFrame(const MachineFunction& code, const MachineInstruction& instruction) const override;
  const Pipeline& pipeline() const override;
  InstructionTiming timingOf(const MachineFunction& code, const MachineInstruction& instruction) const override;

  // What an instruction can encode.
  virtual bool isArithmeticImmediate(uint64_t value) const = 0;
  virtual bool isLogicalImmediate(uint64_t value, uint32_t size) const = 0;
  virtual bool fitsOffset(uint16_t opcode, uint32_t size, int64_t offset) const = 0;
  virtual bool fitsIndex(uint16_t opcode, uint32_t size, uint32_t shift) const = 0;

  // Of two registers, as one instruction.
  bool fitsPairOffset(uint32_t size, int64_t offset) const {
    return is64Bit() ? offset % size == 0 && fitsSigned(offset / size, 7) : std::abs(offset) < 0x100;
  }

  const Abi abi;
  // Never allocated; sequences that need one more register use it.
  Register scratch;
  // Holds an indirect tail call's target through the epilogue.
  Register tailCallTarget;

 protected:
  ArmTarget(Abi theAbi, const Cpu& processor);
};

}  // namespace passlens::arm
