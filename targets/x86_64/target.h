// x86-64 on the System V ABI.
#pragma once

#include "targets/x86_64/instructions.h"

namespace passlens::x86 {

class X86Target final : public CpuTarget {
 public:
  X86Target();

  std::optional<RegisterClassId> floatingClass(const TypeStore& types, TypeId type) const override;
  const LegalityTable& legality() const override;
  void layOutCall(const Module& module, const Signature& signature, CallLayout& layout) const override;
  ValueId nextVariadicArgument(Builder& builder, ValueId list, TypeId type) const override;
  std::unique_ptr<Selector> createSelector() const override;
  bool improve(MachineFunction& code) const override;
  void buildFrame(MachineFunction& code) const override;
  std::unique_ptr<InstructionPrinter> createPrinter(const BackEndOptions& options) const override;
};

TargetInfo describeTarget();

}  // namespace passlens::x86
