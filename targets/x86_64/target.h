// x86-64 on the System V ABI.
#pragma once

#include "core/description/machine_description.h"
#include "targets/x86_64/instructions.h"

namespace passlens::x86 {

class X86Target final : public CpuTarget {
 public:
  explicit X86Target(const Cpu& processor);

  Cpu readCpu(const CpuRequest& request) const override;
  std::unique_ptr<Target> withCpu(const Cpu& other) const override { return std::make_unique<X86Target>(other); }
  std::optional<RegisterClassId> floatingClass(const TypeStore& types, TypeId type) const override;

  SmallVector<Register> variadicRegisters(const CallLayout& fixed) const override;
  SmallVector<Register> furtherPreserved(const MachineFunction& code) const override;
  void layOutCall(const Module& module, const Signature& signature, CallLayout& layout) const override;
  ValueId nextVariadicArgument(Builder& builder, ValueId list, TypeId type) const override;
  std::unique_ptr<Selector> createSelector() const override;
  bool improve(MachineFunction& code) const override;
  void buildFrame(MachineFunction& code) const override;
  std::unique_ptr<InstructionPrinter> createPrinter(const CompileOptions& options) const override;
  const Pipeline& pipeline() const override;
  InstructionTiming timingOf(const MachineFunction& code, const MachineInstruction& instruction) const override;
};

MachineDescription describe(const Cpu& cpu);
// On allocated code for a processor with AVX.
void clearUpperHalves(MachineFunction& code);

TargetInfo describeTarget();

}  // namespace passlens::x86
