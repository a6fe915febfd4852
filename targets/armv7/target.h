// ARMv7-A in ARM mode, with or without a floating-point unit. Its instructions and selector are in targets/arm.
#pragma once

#include "targets/arm/target.h"

namespace passlens::arm::armv7 {

// Two single registers are a double one, for the first sixteen, and two double registers a vector.
constexpr uint32_t kFirstSingle = 16;
constexpr uint32_t kFirstDouble = 48;
constexpr uint32_t kFirstVector = 80;
constexpr Register kFrame{11};
constexpr Register kStack{13};
constexpr Register kLink{14};

class Armv7Target final : public ArmTarget {
 public:
  Armv7Target(Abi theAbi, const Cpu& processor);

  Cpu readCpu(const CpuRequest& request) const override;
  std::unique_ptr<Target> withCpu(const Cpu& other) const override { return std::make_unique<Armv7Target>(abi, other); }
  bool isHardFloat() const { return abi == Abi::HardFloat; }
  void layOutCall(const Module& module, const Signature& signature, CallLayout& layout) const override;
  SmallVector<Register> variadicRegisters(const CallLayout& fixed) const override;
  ValueId nextVariadicArgument(Builder& builder, ValueId list, TypeId type) const override;
  void buildFrame(MachineFunction& code) const override;
  std::unique_ptr<InstructionPrinter> createPrinter(const CompileOptions& options) const override;

  bool isArithmeticImmediate(uint64_t value) const override;
  bool isLogicalImmediate(uint64_t value, uint32_t /*size*/) const override { return isArithmeticImmediate(value); }
  bool fitsOffset(uint16_t opcode, uint32_t size, int64_t offset) const override;
  bool fitsIndex(uint16_t opcode, uint32_t size, uint32_t shift) const override;
};

void checkCpu(const CpuRequest& request);
// As `.fpu` names it.
std::string_view floatUnitOf(const Cpu& cpu);
std::string_view nameOfFeature(uint64_t features);
extern const IntrinsicTable kIntrinsics;
const AssemblySyntax& inlineAssemblySyntax();
TargetInfo describeHardFloatTarget();
TargetInfo describeSoftFloatTarget();

}  // namespace passlens::arm::armv7
