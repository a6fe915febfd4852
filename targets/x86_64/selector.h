// Instruction selection for x86-64, with a file for each family of instructions.
#pragma once

#include "core/description/processor_intrinsics.h"
#include "core/machine/select/selector.h"
#include "targets/x86_64/shuffle_plan.h"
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
  // The result, and an input that may be in memory.
  kFromMemory,
  // The rest work on SSE registers. Of two inputs, the second may be in memory.
  kBinary,
  kCommutative,
  kUnary,
  // A scalar, whose register's other lanes must come from somewhere.
  kLowLane,
  // The input or the result is only part of a register.
  kWidening,
  kNarrowing,
  kPacking,
  // The amount is a constant, or the low 64 bits of a register.
  kUniformShift,
  kShiftByCount,
};

struct VectorForm {
  uint16_t opcode;
  uint32_t size;
  // The instruction's `condition`: a shape or a lane size.
  uint8_t variant = 0;
};

class X86Selector final : public Selector {
 private:
  // A register, an immediate, or an address with its index.
  struct Source {
    Operand first;
    Operand index;
  };

  // One of the two.
  struct ShuffleInput {
    ValueId value;
    Register held;
  };

  bool has(uint64_t feature) const { return code().target().cpu.has(feature); }

  // select_control.cpp
  void selectSimple(const Selection& row, ValueId instruction) override;
  void selectBranch(ValueId instruction) override;
  void selectComputedJump(ValueId instruction) override;
  void selectComparison(ValueId instruction) override { setFromCondition(result(instruction), instruction); }
  void selectOperation(ValueId instruction) override;
  void selectIntrinsic(ValueId call) override;
  void selectCycleCounter(ValueId call);
  void selectThreadLocal(ValueId call);
  Condition asOneCondition(Condition outcome);
  Condition comparePairs(ValueId call);
  std::optional<Condition> testOneBit(ValueId masked, Predicate predicate);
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
  bool isQuotientOf(ValueId quotient, ValueId remainder) const;
  void selectDivision(ValueId instruction);
  ValueId plainAmount(ValueId amount, uint32_t size) const;
  Operand shiftAmount(ValueId amount, uint32_t size);
  void selectFunnelShift(ValueId call);
  void selectBitCount(ValueId call);
  Condition selectOverflow(ValueId call);
  void selectExtension(ValueId instruction);
  void emitExtension(Register to, Source from, uint32_t bits, bool isSigned);
  void extend(Register to, Register from, uint32_t bits, bool isSigned) override;
  void setConstant(Register to, int64_t value);

  // select_intrinsic.cpp
  void checkSignature(const ProcessorIntrinsic& row, ValueId call);
  Condition setFlagsBy(const ProcessorIntrinsic& row, ValueId call);
  std::optional<Condition> compareByIntrinsic(ValueId comparison);
  bool keepsCarry(ValueId call);
  void selectCarry(const ProcessorIntrinsic& row, ValueId call);
  void selectGather(ValueId call);
  void selectScalarIntrinsic(const ProcessorIntrinsic& row, ValueId call);
  void selectMemoryIntrinsic(const ProcessorIntrinsic& row, ValueId call);
  void selectProcessorIntrinsic(ValueId call);

  // select_bits.cpp
  bool selectBitTrick(ValueId instruction);

  // select_memory.cpp
  Source addressOf(ValueId pointer);
  void materialize(Register to, ValueId constant) override;
  void materializeVector(Register to, ValueId constant);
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
  void selectFused(ValueId instruction, ValueId left, ValueId right, ValueId addend, uint8_t negations,
                   uint16_t machineOpcode = kFused);
  bool selectContraction(ValueId sum);
  void selectRounding(ValueId call);
  void selectFloat(ValueId instruction);
  void selectSignOperation(ValueId instruction, ValueId value, bool flips);
  Condition compareFloats(ValueId comparison);
  bool selectMinimumOrMaximum(ValueId select);
  void selectX87(ValueId instruction);
  Operand scratchMemory() { return Operand::frame(createFrameObject(FrameArea::Local, 16, 16)).at(); }
  void packWords(Register to, std::span<const Register> words) override;
  void unpackWords(std::span<const Register> words, Register from) override;

  // select_vector.cpp
  Register vector(uint32_t bytes = 16) { return temporary(kXmmClass, bytes); }
  uint32_t laneBytesOf(ValueId value) const { return bytesOf(types().scalar(typeOf(value))); }
  // The `p` field of a format for floats, and the `l` field for integers.
  uint8_t variantOf(ValueId value) const;
  ValueId withoutCasts(ValueId value, bool mustBeSole) const;
  ValueId foldableLoad(ValueId value, uint32_t bytes) const;
  Source vectorSource(ValueId value, uint32_t bytes);
  void emitVector(const VectorForm& form, Register to, Register first, Source second, Operand last = {});
  void emitVector(const VectorForm& form, Register to, Source only, Operand last = {});
  void finishVector(const VectorForm& form, MachineInstruction& instruction);
  void emitVectorPair(const VectorForm& form, Register to, ValueId left, ValueId right, bool commutes,
                      Operand last = {});
  bool isTwo(ValueId value) const;
  void selectVectorRow(const Selection& row, ValueId instruction);
  void selectVector(ValueId instruction);
  bool holdsFloats(ValueId value, uint32_t depth) const;
  void selectVectorLogic(ValueId instruction);
  void selectVectorComparison(Register to, ValueId comparison);
  ValueId signsOf(ValueId mask, uint32_t laneBytes) const;
  void emitBlend(const VectorForm& form, Register to, ValueId whenClear, ValueId whenSet, ValueId mask);
  bool selectLaneIntrinsic(ValueId call);

  // select_lanes.cpp
  ValueId constantOf(const ShuffleStep& step, uint32_t size);
  void emitShuffle(Register to, const ShuffleRequest& request, std::array<ShuffleInput, 2> operands);
  Register inLowestLane(ValueId scalar);
  void selectShuffle(ValueId instruction);
  void selectExtractElement(ValueId instruction);
  void selectLoneLane(ValueId instruction);
  void selectByteCounts(ValueId call);
  bool selectWholeVector(ValueId last);
  void selectInsertByte(ValueId instruction);
  void selectInsertElement(ValueId instruction);
  bool selectStoreOfPart(ValueId store);
};

}  // namespace passlens::x86
