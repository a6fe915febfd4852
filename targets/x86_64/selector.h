// Instruction selection for x86-64, with a file for each family of instructions.
#pragma once

#include "core/machine/select/selector.h"
#include "targets/x86_64/target.h"

namespace passlens::x86 {

// The immediate of `cmpps`, and whether the operands go the other way round.
struct FloatMask {
  uint8_t code;
  bool swaps;
};

std::optional<FloatMask> floatMaskFor(Predicate predicate);

// How an instruction in the table of selections takes its operands.
enum Form : uint8_t {
  // The result, and then each input.
  kPlain,
  // The one input becomes the result.
  kInPlace,
  // So does the first of two; the second may be in memory.
  kTwoAddress,
  // Likewise on integer lanes, with a second register or with a constant amount.
  kLanewise,
  kUniformShift,
};

class X86Selector final : public Selector {
 private:
  // A register, an immediate, or an address with its index.
  struct Source {
    Operand first;
    Operand index;
  };

  // select_control.cpp
  void selectSimple(const Selection& row, ValueId instruction) override;
  void selectBranch(ValueId instruction) override;
  void selectComputedJump(ValueId instruction) override;
  void selectComparison(ValueId instruction) override { setFromCondition(result(instruction), instruction); }
  void selectOperation(ValueId instruction) override;
  void selectIntrinsic(ValueId call) override;
  void selectThreadLocal(ValueId call);
  Condition comparePairs(ValueId call);
  Condition compareIntegers(ValueId comparison);
  Condition testCondition(ValueId condition, bool mayTakeTwoJumps);
  void setFromCondition(Register to, ValueId condition);
  void selectSelect(ValueId instruction) override;
  Operand callTarget(const CallSite& site) override;
  void emitCall(const CallSite& site, Operands& operands) override;
  void emitReturn(const Operands& implicit) override;
  void saveVariadicRegisters() override;
  void selectVariadicStart(ValueId call) override;
  void emitTrap(bool resumes) override { emit(resumes ? kBreakpoint : kTrap, 0, {}); }

  // select_integer.cpp
  Source sourceOf(ValueId value);
  Source registerOrMemory(ValueId value);
  void selectInteger(ValueId instruction);
  void emitTwoAddress(uint16_t machineOpcode, Register to, ValueId left, ValueId right, bool commutes);
  bool selectAsLea(ValueId add);
  bool selectWithCarry(ValueId instruction);
  void selectPairSum(ValueId call);
  void selectMultiply(ValueId instruction);
  void emitWideMultiply(bool isSigned, ValueId left, ValueId right, uint32_t size);
  void selectDivision(ValueId instruction);
  Operand shiftAmount(ValueId amount, uint32_t size);
  void selectFunnelShift(ValueId call);
  void selectBitCount(ValueId call);
  Condition selectOverflow(ValueId call);
  void selectExtension(ValueId instruction);
  void emitExtension(Register to, Source from, uint32_t bits, bool isSigned);
  void extend(Register to, Register from, uint32_t bits, bool isSigned) override;
  void setConstant(Register to, int64_t value);

  // select_memory.cpp
  Source addressOf(ValueId pointer);
  void materialize(Register to, ValueId constant) override;
  void takeAddress(Register to, Operand address) override;
  void load(Register to, Operand address, uint32_t bytes) override { emitLoad(to, {address}, bytes); }
  void store(Register from, Operand address, uint32_t bytes) override { emitStore(from, {address}, bytes); }
  void emitLoad(Register to, Source address, uint32_t bytes);
  void emitStore(Register from, Source address, uint32_t bytes);
  void copyMemory(Operand to, Register from, uint32_t bytes) override;
  bool selectUpdateInPlace(ValueId store);
  void selectAccess(ValueId instruction) override;
  void selectStore(ValueId instruction);
  void selectPointerAdd(ValueId instruction) override;
  void selectDynamicAlloca(ValueId instruction) override;
  void selectAtomic(ValueId instruction) override;

  // select_float.cpp
  uint8_t shapeOf(ValueId value);
  Source floatSource(ValueId value);
  void selectFloat(ValueId instruction);
  void selectSignOperation(ValueId instruction, ValueId value, bool flips);
  Condition compareFloats(ValueId comparison);
  bool selectMinimumOrMaximum(ValueId select);
  void selectX87(ValueId instruction);
  Operand scratchMemory() { return Operand::frame(createFrameObject(FrameArea::Local, 16, 16)).at(); }
  void packWords(Register to, std::span<const Register> words) override;
  void unpackWords(std::span<const Register> words, Register from) override;

  // select_vector.cpp
  Register emitLanewise(uint16_t machineOpcode, Register to, Register left, Operand right, uint32_t laneBytes);
  Register permute(Register to, Register from, uint32_t lanes);
  Register vector() { return temporary(kXmmClass, 16); }
  uint32_t laneBytesOf(ValueId value) const { return bytesOf(types().element(typeOf(value))); }
  void selectVector(ValueId instruction);
  void selectVectorProduct(ValueId instruction);
  void selectVectorComparison(Register to, ValueId comparison);
  void selectExtractElement(ValueId instruction);
  void selectInsertElement(ValueId instruction);
  void selectShuffle(ValueId instruction);
};

}  // namespace passlens::x86
