// Instruction selection for AArch64 and ARMv7, with a file for each family of instructions.
#pragma once

#include "core/machine/select/selector.h"
#include "targets/arm/target.h"

namespace passlens::arm {

// AArch64's register that reads as zero. It has no units, so nothing can overlap it.
constexpr Register kZeroRegister{96};

class ArmSelector final : public Selector {
 public:
  explicit ArmSelector(const ArmTarget& target) : target_(target), is64Bit_(target.is64Bit()) {}

 private:
  struct Address {
    Operand base;
    Operand index;
  };

  // select_control.cpp
  void selectBranch(ValueId instruction) override;
  void selectComputedJump(ValueId instruction) override;
  void selectComparison(ValueId instruction) override;
  void selectOperation(ValueId instruction) override;
  void selectIntrinsic(ValueId call) override;
  void selectSystemIntrinsic(ValueId call);
  void selectThreadLocal(ValueId call);
  Condition comparePairs(ValueId call);
  Condition compareIntegers(ValueId comparison);
  Condition testCondition(ValueId condition);
  bool selectBranchOnRegister(ValueId condition);
  void selectSelect(ValueId instruction) override;
  Operand callTarget(const CallSite& site) override;
  void emitCall(const CallSite& site, Operands& operands) override;
  void emitReturn(const Operands& implicit) override;
  void saveVariadicRegisters() override;
  void selectVariadicStart(ValueId call) override;
  void stripSignature(Register address) override;
  void emitTrap(bool resumes) override { emit(resumes ? kBreakpoint : kTrap, 0, {}); }

  // select_integer.cpp
  Register useOrZero(ValueId value);
  bool isShifted(ValueId value, bool mayWiden) const;
  Operand widened(ValueId value, uint32_t shift);
  Operand shifted(ValueId value, bool mayWiden);
  void emitAddition(bool subtracts, bool setsFlags, Operand to, ValueId left, ValueId right);
  void selectInteger(ValueId instruction);
  bool selectWithCarry(ValueId instruction);
  Operand highOperand(ValueId value);
  void selectPairSum(ValueId call);
  void selectAddition(ValueId instruction);
  bool selectField(ValueId instruction);
  void selectBitwise(ValueId instruction);
  // Into the sum, if there is one to add to.
  bool selectProductOfWords(Register to, ValueId product, ValueId addend);
  void selectMultiply(ValueId instruction);
  void selectFunnelShift(ValueId call);
  Condition selectOverflow(ValueId call);
  void selectExtension(ValueId instruction);
  void extend(Register to, Register from, uint32_t bits, bool isSigned) override;

  // select_memory.cpp
  uint16_t accessOpcode(Register value, bool stores) const;
  Address addressOf(ValueId pointer, uint16_t machineOpcode, uint32_t size);
  void materialize(Register to, ValueId constant) override;
  void takeAddress(Register to, Operand address) override;
  void emitAccess(Register value, Operand address, uint32_t bytes, bool stores);
  void load(Register to, Operand address, uint32_t bytes) override { emitAccess(to, address, bytes, false); }
  void store(Register from, Operand address, uint32_t bytes) override { emitAccess(from, address, bytes, true); }
  void copyMemory(Operand to, Register from, uint32_t bytes) override;
  void selectAccess(ValueId instruction) override;
  void selectUnalignedFloat(Register value, ValueId pointer, bool stores);
  void selectPointerAdd(ValueId instruction) override;
  void selectDynamicAlloca(ValueId instruction) override;
  void selectAtomic(ValueId instruction) override;
  void selectDoubleAtomic(ValueId instruction);
  // On ARMv7 the scratch register is the link register, which must then be saved.
  void claimScratch() { code().frame.hasCalls |= !is64Bit_; }

  // select_float.cpp
  void selectSimple(const Selection& row, ValueId instruction) override;
  uint8_t shapeOf(ValueId value) const;
  // With the size and lanes of `model`.
  Register emitShaped(uint16_t machineOpcode, ValueId model, std::initializer_list<Operand> operands);
  Register vector() { return temporary(kVectorClass, 16); }

  void selectConversion(ValueId instruction);
  Condition compareFloats(ValueId comparison);
  void packWords(Register to, std::span<const Register> words) override;
  void unpackWords(std::span<const Register> words, Register from) override;
  void selectVector(ValueId instruction);
  void selectVectorShift(ValueId instruction);
  void selectVectorComparison(Register to, ValueId comparison);
  void selectLane(ValueId instruction);
  void selectShuffle(ValueId instruction);

  const ArmTarget& target_;
  bool is64Bit_;
};

}  // namespace passlens::arm
