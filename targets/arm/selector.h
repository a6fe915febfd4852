// Instruction selection for AArch64 and ARMv7, with a file for each family of instructions.
#pragma once

#include "core/description/processor_intrinsics.h"
#include "core/machine/select/selector.h"
#include "targets/arm/target.h"
#include "targets/arm/vector_facts.h"

namespace passlens::arm {

// AArch64's register that reads as zero. It has no units, so nothing can overlap it.
constexpr Register kZeroRegister{96};

// A float with five significant bits, from 1/8 up to 31, in 128ths; or 0 for any other.
int64_t shortFloat(uint64_t bits, uint32_t bytes);

class ArmSelector final : public Selector {
 public:
  explicit ArmSelector(const ArmTarget& target) : target_(target), is64Bit_(target.is64Bit()) {}

 private:
  struct Address {
    Operand base;
    Operand index;
  };

  // One vector instruction, yet to be made. Its first input is also its result if the opcode says so.
  struct Computation {
    uint16_t opcode = 0;
    uint8_t shape = 0;
    SmallVector<ValueId, 3> inputs;
    std::optional<int64_t> immediate;
  };

  // Where 64 bits are: in a half of a vector, or as a whole value.
  struct Half {
    ValueId source;
    bool isUpper = false;
  };

  // `first` and `second` both hold, or either does. The second is a comparison of integers.
  struct Junction {
    ValueId first;
    ValueId second;
    bool needsBoth = false;
  };

  void startFunction() override {
    demands_.clear();
    companions_.clear();
    groupCount_ = 0;
  }

  bool isAbsorbable(ValueId value) const {
    return isLocal(value) && function().isInstruction(value) && canAbsorb(value, opcode(value));
  }

  // select_control.cpp
  void selectBranch(ValueId instruction) override;
  void selectComputedJump(ValueId instruction) override;
  void selectComparison(ValueId instruction) override;
  void selectOperation(ValueId instruction) override;
  void selectIntrinsic(ValueId call) override;
  void selectSystemIntrinsic(ValueId call);
  void selectThreadLocal(ValueId call);
  Operand callTarget(const CallSite& site) override;
  void emitCall(const CallSite& site, Operands& operands) override;
  void emitReturn(const Operands& implicit) override;
  void saveVariadicRegisters() override;
  void selectVariadicStart(ValueId call) override;
  void stripSignature(Register address) override;
  void emitTrap(bool resumes) override { emit(resumes ? kBreakpoint : kTrap, 0, {}); }

  // select_conditions.cpp
  Condition comparePairs(ValueId call);
  Condition compareIntegers(ValueId comparison);
  ValueId truthOf(ValueId value, uint32_t depth);
  Junction junctionOf(ValueId value, uint32_t depth = 0);
  Condition testJunction(const Junction& junction);
  Condition testCondition(ValueId condition);
  bool selectJunction(ValueId instruction);
  bool selectBranchOnRegister(ValueId condition);
  bool selectConditionalStep(ValueId instruction);
  void selectChoice(ValueId instruction);
  void selectConditionalMove(ValueId instruction);
  void selectSelect(ValueId instruction) override;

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
  bool selectPairProductSum(ValueId call);
  bool selectField(ValueId instruction);
  bool selectShiftedField(ValueId shift);
  bool selectProductByShifts(ValueId product);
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
  void selectPlainAccess(ValueId instruction);
  void selectUnalignedFloat(Register value, ValueId pointer, bool stores);
  void selectPointerAdd(ValueId instruction) override;
  void selectDynamicAlloca(ValueId instruction) override;
  // On ARMv7 the scratch register is the link register, which must then be saved.
  void claimScratch() { code().frame.hasCalls |= !is64Bit_; }

  // select_atomic.cpp
  void selectAtomic(ValueId instruction) override;
  void selectAtomicUpdate(ValueId instruction, uint8_t order);
  void selectDoubleAtomic(ValueId instruction);

  // select_float.cpp
  void selectSimple(const Selection& row, ValueId instruction) override;
  // With the size and lanes of `model`.
  Register emitShaped(uint16_t machineOpcode, ValueId model, std::initializer_list<Operand> operands);
  // Of ARMv7's vectors, the first eight are also single registers.
  Register lowVector(uint32_t number) const { return Register(target_.classes[kVectorClass].order[8 + number]); }
  void emitForEachLane(uint16_t machineOpcode, ValueId instruction, std::span<const Register> sources);
  void emitMulAdd(ValueId instruction, std::array<ValueId, 3> inputs, uint16_t variant, bool isFused);
  void selectFloatSum(ValueId instruction);
  void selectConversion(ValueId instruction);
  Condition compareFloats(ValueId comparison);
  void packWords(Register to, std::span<const Register> words) override;
  void unpackWords(std::span<const Register> words, Register from) override;

  // select_vector_computations.cpp
  Register vector() { return temporary(kVectorClass, 16); }
  // The logarithm of a lane's bytes.
  uint8_t laneSizeOf(ValueId value) const {
    return static_cast<uint8_t>(floorLog2(bytesOf(types().scalar(typeOf(value)))));
  }
  ByteSet demanded(ValueId value);
  uint8_t shapeOf(ValueId value);
  // The constant in every lane that the user needs.
  std::optional<int64_t> splatOf(ValueId value, ValueId user);
  // It returns the first operand.
  Register emitVector(uint16_t machineOpcode, uint8_t shape, std::initializer_list<Operand> operands);
  ValueId withLowHalfTwice(ValueId value);
  Operand takeOneLane(Computation& computation);
  void emitComputation(Register to, Computation computation);
  Computation withHalves(Computation computation);
  Computation describeShift(ValueId shift);
  Computation describeCall(ValueId call);
  Computation describe(ValueId value);
  bool isOnlyExtended(ValueId value) const;

  // select_vector_masks.cpp
  ValueId flippedVector(ValueId value);
  void selectVectorBitwise(ValueId instruction);
  void emitBlend(Register to, uint8_t shape, ValueId mask, ValueId whenSet, ValueId whenClear);
  bool selectDifference(ValueId blend);
  Computation describeComparison(ValueId comparison, bool flips);
  bool isFlippedMask(ValueId comparison) { return describeComparison(comparison, false).opcode == 0; }
  void emitMask(Register to, ValueId comparison);

  // select_vector_narrowing.cpp
  Computation describeNarrowing(uint16_t machineOpcode, uint8_t shape, ValueId wide);
  Computation describeSaturation(ValueId pack);
  void selectVectorCall(ValueId call);

  // select_vector.cpp
  void selectVectorSum(ValueId instruction);
  void selectCountOnes(ValueId call);
  void selectVectorIntrinsic(ValueId call);
  void selectVector(ValueId instruction);
  void selectVariableShift(ValueId instruction);
  void emitReduction(ValueId call, uint16_t machineOpcode, uint8_t shape);

  // select_lanes.cpp
  ValueId withoutBitcasts(ValueId value) const;
  // What lies behind any bitcasts can be folded into the current instruction.
  bool isSoleSource(ValueId value) const;
  std::pair<ValueId, uint32_t> shortResultOf(ValueId value) const;
  Half lowHalfOf(ValueId value);
  Register wholeResult(ValueId call, uint32_t member);
  Register useVector(ValueId value);
  bool materializeShortVector(Register to, ValueId constant);
  bool canFoldLaneLoad(ValueId value) const;
  void selectExtractElement(ValueId instruction);
  bool selectFirstLane(ValueId instruction);
  void insertLane(ValueId instruction);
  void selectInsertElement(ValueId instruction);
  bool selectLaneStore(ValueId store);
  void selectSplat(ValueId shuffle, ValueId source, uint8_t lane, uint32_t number);
  void emitHalves(Register to, Operand low, Operand high);

  // select_shuffle.cpp
  ByteMask maskOf(ValueId shuffle);
  Computation describePermutation(ValueId shuffle, const ByteMask& mask);
  Computation describeInterleaving(ValueId shuffle, const ByteMask& mask);
  ValueId findTwin(ValueId shuffle, const Computation& own);
  void emitInterleaving(ValueId shuffle, const Computation& computation);
  bool selectTruncation(ValueId shuffle, const ByteMask& mask);
  bool selectHalves(ValueId shuffle, const ByteMask& mask);
  bool selectLaneMove(ValueId shuffle, const ByteMask& mask);
  void emitLookup(Register to, bool keeps, bool isShort, Register indices, std::span<const Register> table,
                  uint32_t count);
  void selectLookup(ValueId shuffle, const ByteMask& mask);
  void selectShuffle(ValueId shuffle);

  // select_intrinsics.cpp
  const ProcessorIntrinsic& rowOf(ValueId call) const;
  void requireTypes(ValueId call, bool areRight) const;
  bool isVectorOf(TypeId type, uint32_t laneBytes, uint32_t bytes) const;
  void takeConstantShift(ValueId call, Computation& computation);
  Computation describeIntrinsic(ValueId call);
  SmallVector<Register> registerGroup(uint32_t count);
  void selectGroupAccess(ValueId call, const ProcessorIntrinsic& row);
  void selectTableLookup(ValueId call, const ProcessorIntrinsic& row);
  void selectScalarIntrinsic(ValueId call, const ProcessorIntrinsic& row);
  void selectProcessorIntrinsic(ValueId call);

  const ArmTarget& target_;
  bool is64Bit_;
  DemandedBytes demands_;
  // By an instruction and a member of its result, a further register that a later user has asked it to fill.
  IntegerMap<Register> companions_;
  uint32_t groupCount_ = 0;
};

}  // namespace passlens::arm
