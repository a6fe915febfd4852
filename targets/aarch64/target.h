// AArch64 on AAPCS64. Its instructions and selector are in targets/arm.
#pragma once

#include "targets/arm/target.h"

namespace passlens::arm::aarch64 {

// Each SIMD register has two numbers: one for its low 64 bits, which a callee saves for v8 to v15, and one for all 128.
constexpr uint32_t kFirstDouble = 32;
constexpr uint32_t kFirstVector = 64;
constexpr Register kFrame{29};
constexpr Register kLink{30};
constexpr Register kStack{31};

class AArch64Target final : public ArmTarget {
 public:
  explicit AArch64Target(const Cpu& processor);

  Cpu readCpu(const CpuRequest& request) const override;
  std::unique_ptr<Target> withCpu(const Cpu& other) const override { return std::make_unique<AArch64Target>(other); }
  SmallVector<Register> variadicRegisters(const CallLayout& fixed) const override;
  SmallVector<Register> furtherPreserved(const MachineFunction& code) const override;
  void layOutCall(const Module& module, const Signature& signature, CallLayout& layout) const override;
  ValueId nextVariadicArgument(Builder& builder, ValueId list, TypeId type) const override;
  void buildFrame(MachineFunction& code) const override;
  std::unique_ptr<InstructionPrinter> createPrinter(const CompileOptions& options) const override;

  bool isArithmeticImmediate(uint64_t value) const override;
  bool isLogicalImmediate(uint64_t value, uint32_t size) const override;
  bool fitsOffset(uint16_t opcode, uint32_t size, int64_t offset) const override;
  bool fitsIndex(uint16_t opcode, uint32_t size, uint32_t shift) const override;
};

void checkCpu(const CpuRequest& request);
// As `.arch` names it.
std::string architectureOf(const Cpu& cpu);
std::string_view nameOfFeature(uint64_t features);
extern const IntrinsicTable kIntrinsics;
const AssemblySyntax& inlineAssemblySyntax();
TargetInfo describeTarget();

}  // namespace passlens::arm::aarch64
