// What AArch64 and ARMv7 have instructions for. ARMv7's NEON flushes denormals to zero, so its float vectors are only
// moved, and computed lane by lane.
#include "core/machine/select/patterns.h"
#include "targets/arm/target.h"
#include "targets/systems/helpers.h"

namespace passlens::arm {

namespace {

constexpr TypeSet kWords = typeBit(kI32) | typeBit(kI64);
constexpr TypeSet kNarrowLanes = typeBit(kI8) | typeBit(kI16) | typeBit(kI32);
constexpr TypeSet kIntegers = kNarrowLanes | typeBit(kI64);
constexpr TypeSet kFloats = typeBit(kFloat) | typeBit(kDouble);

bool isSimpleUpdate(const Operation& update) {
  using enum AtomicOperation;
  const AtomicOperation operation = update.header().atomicOperation();
  return operation == Exchange || operation == Add || operation == Sub || operation == And || operation == Or ||
         operation == Xor;
}

bool isSimpleUpdateOfWord(const Operation& update) {
  return isSimpleUpdate(update) && update.type != kI64;
}

bool isRotationOrConstant(const Operation& funnel) {
  return funnel.operand(1) == funnel.operand(2) || funnel.function.constants().isSmallInteger(funnel.operand(3));
}

bool hasCondition(const Operation& comparison) {
  const Predicate predicate = comparison.header().predicate();
  return dependsOnItsOperands(comparison) && predicate != Predicate::FOne && predicate != Predicate::FUeq;
}

bool hasMask(const Operation& comparison) {
  const Predicate predicate = comparison.header().predicate();
  return hasCondition(comparison) && predicate != Predicate::FOrd && predicate != Predicate::FUno;
}

constexpr uint16_t kByHand = Selection::kByHand;

// An instruction takes its operands as they are, so no row has a form.
constexpr Selection kSelections[] = {
    {Opcode::Select, kAnyType, kAnyType},
    {Opcode::AtomicUpdate, kAnyType, 0, kByHand, 0, kA64, isSimpleUpdate},
    {Opcode::AtomicUpdate, kAnyType, 0, kByHand, 0, 0, isSimpleUpdateOfWord},

    {Opcode::UDiv, kWords, 0, kUDiv, 0, kA64},
    {Opcode::SDiv, kWords, 0, kSDiv, 0, kA64},
    {Opcode::URem, kWords, 0, kByHand, 0, kA64},
    {Opcode::SRem, kWords, 0, kByHand, 0, kA64},
    {Intrinsic::CountLeadingZeros, kWords, 0, kLeadingZeros},
    {Intrinsic::CountTrailingZeros, kWords},
    {Intrinsic::Abs, kWords, 0, kAbs},
    {Intrinsic::BitReverse, kWords, 0, kReverseBits},
    {Intrinsic::ByteSwap, kWords, 0, kReverseBytes},
    {.kind = Intrinsic::FunnelLeft, .scalars = kWords, .accepts = isRotationOrConstant},
    {.kind = Intrinsic::FunnelRight, .scalars = kWords, .accepts = isRotationOrConstant},
    {Intrinsic::SAddOverflow, kWords},
    {Intrinsic::UAddOverflow, kWords},
    {Intrinsic::SSubOverflow, kWords},
    {Intrinsic::USubOverflow, kWords},

    {Opcode::FAdd, kFloats, 0, kFAdd},
    {Opcode::FSub, kFloats, 0, kFSub},
    {Opcode::FMul, kFloats, 0, kFMul},
    {Opcode::FDiv, kFloats, 0, kFDiv},
    {Opcode::FNeg, kFloats, 0, kFNeg},
    {Opcode::FpExt, kFloats, 0, kWiden},
    {Opcode::FpTrunc, kFloats, 0, kNarrow},
    {Intrinsic::FAbs, kFloats, 0, kFAbs},
    {Intrinsic::Sqrt, kFloats, 0, kFSqrt},
    {Intrinsic::Fma, kFloats, 0, kFused, 0, kA64},
    {.kind = Opcode::FCmp, .scalars = kFloats, .accepts = hasCondition},
    {Opcode::SiToFp, kFloats},
    {Opcode::UiToFp, kFloats},
    {Opcode::FpToSi, kWords},
    {Opcode::FpToUi, kWords},
    {Intrinsic::Floor, kFloats, kFloats, kFFloor, 0, kA64},
    {Intrinsic::Ceil, kFloats, kFloats, kFCeil, 0, kA64},
    {Intrinsic::Trunc, kFloats, kFloats, kFTrunc, 0, kA64},
    {Intrinsic::Round, kFloats, kFloats, kFRound, 0, kA64},
    {Intrinsic::RoundEven, kFloats, kFloats, kFRoundEven, 0, kA64},
    {Intrinsic::Rint, kFloats, kFloats, kFRint, 0, kA64},
    {Intrinsic::Minimum, kFloats, kFloats, kFMinimum, 0, kA64},
    {Intrinsic::Maximum, kFloats, kFloats, kFMaximum, 0, kA64},
    {Intrinsic::MinNum, kFloats, kFloats, kFMinNumber, 0, kA64},
    {Intrinsic::MaxNum, kFloats, kFloats, kFMaxNumber, 0, kA64},

    {Opcode::FAdd, 0, kFloats, kFAdd, 0, kA64},
    {Opcode::FSub, 0, kFloats, kFSub, 0, kA64},
    {Opcode::FMul, 0, kFloats, kFMul, 0, kA64},
    {Opcode::FDiv, 0, kFloats, kFDiv, 0, kA64},
    {Opcode::FNeg, 0, kFloats, kFNeg, 0, kA64},
    {Intrinsic::FAbs, 0, kFloats, kFAbs, 0, kA64},
    {Intrinsic::Sqrt, 0, kFloats, kFSqrt, 0, kA64},
    {Opcode::FCmp, 0, kFloats, kByHand, 0, kA64, hasMask},
    {Opcode::SiToFp, 0, kFloats, kFromSigned, 0, kA64},
    {Opcode::UiToFp, 0, kFloats, kFromUnsigned, 0, kA64},
    {Opcode::FpToSi, 0, kWords, kToSigned, 0, kA64},
    {Opcode::FpToUi, 0, kWords, kToUnsigned, 0, kA64},

    {Opcode::Add, 0, kIntegers, kVAdd},
    {Opcode::Sub, 0, kIntegers, kVSub},
    {Opcode::Mul, 0, kNarrowLanes, kVMul},
    {Opcode::And, 0, kIntegers, kVAnd},
    {Opcode::Or, 0, kIntegers, kVOr},
    {Opcode::Xor, 0, kIntegers, kVXor},
    {Opcode::Shl, 0, kIntegers},
    {Opcode::LShr, 0, kIntegers},
    {Opcode::AShr, 0, kIntegers},
    {Opcode::ICmp, 0, kIntegers},
    {Intrinsic::Abs, 0, kIntegers, kVAbs},
    {Intrinsic::SMin, 0, kNarrowLanes, kVSMin},
    {Intrinsic::SMax, 0, kNarrowLanes, kVSMax},
    {Intrinsic::UMin, 0, kNarrowLanes, kVUMin},
    {Intrinsic::UMax, 0, kNarrowLanes, kVUMax},
    {Intrinsic::SAddSaturate, 0, kIntegers, kVSAddSaturate},
    {Intrinsic::UAddSaturate, 0, kIntegers, kVUAddSaturate},
    {Intrinsic::SSubSaturate, 0, kIntegers, kVSSubSaturate},
    {Intrinsic::USubSaturate, 0, kIntegers, kVUSubSaturate},
    {.kind = Opcode::ShuffleVector, .lanes = kAnyType, .accepts = keepsItsShape},
};

MachineDescription describe(Abi abi, const Cpu& cpu) {
  const bool is64Bit = abi == Abi::Aapcs64;
  const TypeSet floats = abi == Abi::SoftFloat ? 0 : kFloats;
  const bool hasVectors = is64Bit || (floats != 0 && cpu.has(kNeon));
  return {.wordBits = is64Bit ? 64U : 32U,
          .legalFloats = floats | (is64Bit ? typeBit(kFp128) : 0),
          .legalVectorElements = hasVectors ? kFloats | (is64Bit ? kIntegers : kNarrowLanes) : 0,
          .selections = {kSelections, cpu.features | (is64Bit ? kA64 : 0)},
          .hasCarryFlag = true,
          .library = {.find = is64Bit ? findWideHelper : findAeabiHelper},
          .needsAlignment = !cpu.has(kUnalignedAccess),
          .inlineCopyBytes = is64Bit ? 128U : 64U,
          .copiesWithVectors = hasVectors && cpu.volunteersVectors && cpu.has(kUnalignedAccess),
          .variadicListBytes = is64Bit ? 32U : 4U,
          .baselineFeatures = is64Bit ? "+fp-armv8,+neon" : "",
          .costs = {.pointerStep = 0}};
}

}  // namespace

ArmTarget::ArmTarget(Abi theAbi, const Cpu& processor) : abi(theAbi) {
  cpu = processor;
  description = describe(abi, cpu);
}

std::optional<RegisterClassId> ArmTarget::floatingClass(const TypeStore& types, TypeId type) const {
  if (!description.isLegalFloatOrVector(types, type)) {
    return std::nullopt;
  }
  return type == kFloat && !is64Bit() ? kSingleClass : type == kFloat || type == kDouble ? kDoubleClass : kVectorClass;
}

}  // namespace passlens::arm
