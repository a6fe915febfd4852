// What AArch64 and ARMv7 have instructions for. ARMv7's NEON flushes denormals to zero, so its float vectors are
// computed lane by lane, in place, but for the operations where that makes no difference.
#include "core/machine/select/patterns.h"
#include "targets/arm/target.h"
#include "targets/systems/helpers.h"

namespace passlens::arm {

namespace {

constexpr TypeSet kHalves = typeBit(kHalf);
constexpr TypeSet kSingles = typeBit(kFloat);
constexpr TypeSet kAllFloats = kFloats | kHalves;
constexpr TypeSet kWideLanes = kIntegers & ~typeBit(kI8);

bool isSimpleUpdate(const Operation& update) {
  using enum AtomicOperation;
  const AtomicOperation operation = update.header().atomicOperation();
  return operation == Exchange || operation == Add || operation == Sub || operation == And || operation == Or ||
         operation == Xor;
}

bool isSimpleUpdateOfWord(const Operation& update) {
  return isSimpleUpdate(update) && update.type != kI64;
}

bool isExtremeUpdate(const Operation& update) {
  return update.header().atomicOperation() >= AtomicOperation::Max &&
         update.header().atomicOperation() <= AtomicOperation::UMin;
}

bool isNotOfHalves(const Operation& conversion) {
  return conversion.function.types().scalar(conversion.operandType) != kHalf;
}

bool keepsItsWidth(const Operation& conversion) {
  const TypeStore& types = conversion.function.types();
  return types.bits(types.scalar(conversion.operandType)) == types.bits(types.scalar(conversion.type));
}

bool isBetweenFloats(const Operation& conversion) {
  const TypeStore& types = conversion.function.types();
  const uint32_t from = types.bits(types.scalar(conversion.operandType));
  const uint32_t to = types.bits(types.scalar(conversion.type));
  return TypeStore::isFloat(types.scalar(conversion.operandType)) && (from == to * 2 || to == from * 2);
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
// No feature, but it decides rows as one does.
constexpr uint64_t kVolunteersVectors = uint64_t{1} << 63;

// Rows for floats and their vectors on AArch64, where `half` is among them only with its feature.
#define PASSLENS_WIDE_FLOAT_ROWS(kind, instruction)         \
  {kind, kFloats, kFloats, instruction, 0, kA64}, {         \
    kind, kHalves, kHalves, instruction, 0, kHalfArithmetic \
  }
// ARMv7 has it too, on scalars.
#define PASSLENS_FLOAT_ROWS(kind, instruction)   \
  PASSLENS_WIDE_FLOAT_ROWS(kind, instruction), { \
    kind, kFloats, 0, instruction                \
  }
#define PASSLENS_SIGNED_ROWS(onSigned, onUnsigned, lanes, instruction, form, features, accepts) \
  {Intrinsic::onSigned, 0, lanes, instruction, form, features, accepts}, {                      \
    Intrinsic::onUnsigned, 0, lanes, instruction, (form) | kUnsignedLanes, features, accepts    \
  }
#define PASSLENS_LANE_ROWS(onSigned, onUnsigned, lanes, instruction) \
  PASSLENS_SIGNED_ROWS(onSigned, onUnsigned, lanes, instruction, 0, 0, nullptr)

// No conversion meets a denormal that matters, so ARMv7's vectors have them too.
#define PASSLENS_WIDE_FLOAT_CONVERSION(kind, instruction)                                               \
  {kind, kFloats}, {kind, kHalves, 0, kByHand, 0, kHalfArithmetic}, {kind, 0, kSingles, instruction}, { \
    kind, 0, kAllFloats, instruction, 0, kA64                                                           \
  }
#define PASSLENS_INTEGER_CONVERSION(kind, instruction)                                             \
  {kind, kWords, 0, kByHand, 0, 0, isNotOfHalves}, {kind, kWords, 0, kByHand, 0, kHalfArithmetic}, \
      {kind, 0, typeBit(kI32), instruction, 0, 0, keepsItsWidth}, {                                \
    kind, 0, kWideLanes, instruction, 0, kA64, keepsItsWidth                                       \
  }

// Four instructions, and the copies to the registers that have single ones as their lanes.
constexpr Selection forEachLane(OperationKind kind, uint16_t instruction, uint64_t features = 0) {
  return {
      .kind = kind, .lanes = kSingles, .instruction = instruction, .form = kEachLane, .features = features, .cost = 6};
}

// A row's form is added to its instruction's `condition`.
constexpr Selection kSelections[] = {
    {Opcode::Select, kAnyType, kAnyType},
    {Opcode::AtomicUpdate, kAnyType, 0, kByHand, 0, kA64, isSimpleUpdate},
    {Opcode::AtomicUpdate, kAnyType, 0, kByHand, 0, kLse, isExtremeUpdate},
    {Opcode::AtomicUpdate, kAnyType, 0, kByHand, 0, 0, isSimpleUpdateOfWord},

    {Opcode::UDiv, kWords, 0, kUDiv, 0, kDivide},
    {Opcode::SDiv, kWords, 0, kSDiv, 0, kDivide},
    {Opcode::URem, kWords, 0, kByHand, 0, kDivide},
    {Opcode::SRem, kWords, 0, kByHand, 0, kDivide},
    {Intrinsic::CountLeadingZeros, kWords, 0, kLeadingZeros},
    {Intrinsic::CountTrailingZeros, kWords},
    {Intrinsic::CountOnes, kWords, 0, kByHand, 0, kNeon | kVolunteersVectors},
    {Intrinsic::Abs, kWords, 0, kAbs},
    {Intrinsic::BitReverse, kWords, 0, kReverseBits},
    {Intrinsic::ByteSwap, kWords, 0, kReverseBytes},
    {.kind = Intrinsic::FunnelLeft, .scalars = kWords, .accepts = isRotationOrConstant},
    {.kind = Intrinsic::FunnelRight, .scalars = kWords, .accepts = isRotationOrConstant},
    {Intrinsic::SAddOverflow, kWords},
    {Intrinsic::UAddOverflow, kWords},
    {Intrinsic::SSubOverflow, kWords},
    {Intrinsic::USubOverflow, kWords},

    PASSLENS_FLOAT_ROWS(Opcode::FAdd, kByHand),
    PASSLENS_FLOAT_ROWS(Opcode::FSub, kByHand),
    PASSLENS_FLOAT_ROWS(Opcode::FMul, kFMul),
    PASSLENS_FLOAT_ROWS(Opcode::FDiv, kFDiv),
    PASSLENS_FLOAT_ROWS(Opcode::FNeg, kFNeg),
    PASSLENS_FLOAT_ROWS(Intrinsic::FAbs, kFAbs),
    PASSLENS_FLOAT_ROWS(Intrinsic::Sqrt, kFSqrt),
    PASSLENS_FLOAT_ROWS(Intrinsic::FMulAdd, kByHand),
    PASSLENS_WIDE_FLOAT_ROWS(Intrinsic::Fma, kByHand),
    {Intrinsic::Fma, kFloats, 0, kByHand, 0, kFusedMultiply},
    forEachLane(Opcode::FAdd, kByHand),
    forEachLane(Opcode::FSub, kByHand),
    forEachLane(Opcode::FMul, kFMul),
    forEachLane(Opcode::FDiv, kFDiv),
    forEachLane(Intrinsic::Sqrt, kFSqrt),
    forEachLane(Intrinsic::FMulAdd, kByHand),
    forEachLane(Intrinsic::Fma, kByHand, kFusedMultiply),
    {Opcode::FNeg, 0, kSingles, kFNeg},
    {Intrinsic::FAbs, 0, kSingles, kFAbs},
    PASSLENS_WIDE_FLOAT_ROWS(Intrinsic::Floor, kFFloor),
    PASSLENS_WIDE_FLOAT_ROWS(Intrinsic::Ceil, kFCeil),
    PASSLENS_WIDE_FLOAT_ROWS(Intrinsic::Trunc, kFTrunc),
    PASSLENS_WIDE_FLOAT_ROWS(Intrinsic::Round, kFRound),
    PASSLENS_WIDE_FLOAT_ROWS(Intrinsic::RoundEven, kFRoundEven),
    PASSLENS_WIDE_FLOAT_ROWS(Intrinsic::Rint, kFRint),
    PASSLENS_WIDE_FLOAT_ROWS(Intrinsic::NearbyInt, kFNearby),
    PASSLENS_WIDE_FLOAT_ROWS(Intrinsic::Minimum, kFMinimum),
    PASSLENS_WIDE_FLOAT_ROWS(Intrinsic::Maximum, kFMaximum),
    PASSLENS_WIDE_FLOAT_ROWS(Intrinsic::MinNum, kFMinNumber),
    PASSLENS_WIDE_FLOAT_ROWS(Intrinsic::MaxNum, kFMaxNumber),
    {.kind = Opcode::FCmp, .scalars = kFloats, .accepts = hasCondition},
    {Opcode::FCmp, kHalves, 0, kByHand, 0, kHalfArithmetic, hasCondition},
    {Opcode::FCmp, 0, kAllFloats, kByHand, 0, kA64, hasMask},

    {Opcode::FpExt, kFloats},
    {Opcode::FpTrunc, kAllFloats},
    PASSLENS_WIDE_FLOAT_CONVERSION(Opcode::SiToFp, kFromSigned),
    PASSLENS_WIDE_FLOAT_CONVERSION(Opcode::UiToFp, kFromUnsigned),
    PASSLENS_INTEGER_CONVERSION(Opcode::FpToSi, kToSigned),
    PASSLENS_INTEGER_CONVERSION(Opcode::FpToUi, kToUnsigned),
    PASSLENS_INTEGER_CONVERSION(Intrinsic::FpToSiSaturate, kToSigned),
    PASSLENS_INTEGER_CONVERSION(Intrinsic::FpToUiSaturate, kToUnsigned),
    {Intrinsic::ConvertLow, 0, kFloats, kVWidenFloat, 0, kA64, isBetweenFloats},
    {Intrinsic::ConvertHigh, 0, kFloats, kVWidenFloat, kUpperHalf, kA64, isBetweenFloats},
    {Intrinsic::ConvertNarrow, 0, kSingles | kHalves, kVNarrowFloat, 0, kA64, isBetweenFloats},
    {Intrinsic::FromHalves, 0, kSingles, kVWidenFloat, 0, kA64},
    {Intrinsic::ToHalves, 0, typeBit(kI16), kVNarrowFloat, 0, kA64},

    {Opcode::Add, 0, kIntegers},
    {Opcode::Sub, 0, kIntegers},
    {Opcode::Mul, 0, kNarrowLanes, kVMul},
    {Opcode::And, 0, kIntegers},
    {Opcode::Or, 0, kIntegers},
    {Opcode::Xor, 0, kIntegers},
    {Opcode::Shl, 0, kIntegers},
    {Opcode::LShr, 0, kIntegers},
    {Opcode::AShr, 0, kIntegers},
    {Opcode::ICmp, 0, kNarrowLanes},
    {Opcode::ICmp, 0, kIntegers, kByHand, 0, kA64},
    {.kind = Opcode::ShuffleVector, .lanes = kAnyType, .accepts = keepsItsShape},
    {Intrinsic::Blend, 0, kIntegers},
    {Intrinsic::Abs, 0, kNarrowLanes, kVAbs},
    {Intrinsic::Abs, 0, kIntegers, kVAbs, 0, kA64},
    {Intrinsic::CountOnes, 0, kIntegers},
    {Intrinsic::CountLeadingZeros, 0, kNarrowLanes, kVLeadingZeros},
    {Intrinsic::ByteSwap, 0, kWideLanes},
    {Intrinsic::BitReverse, 0, typeBit(kI8), kVReverseBits, 0, kA64},
    PASSLENS_LANE_ROWS(SMin, UMin, kNarrowLanes, kVMin),
    PASSLENS_LANE_ROWS(SMax, UMax, kNarrowLanes, kVMax),
    PASSLENS_LANE_ROWS(SAddSaturate, UAddSaturate, kIntegers, kVAddSaturate),
    PASSLENS_LANE_ROWS(SSubSaturate, USubSaturate, kIntegers, kVSubSaturate),
    PASSLENS_LANE_ROWS(SAverage, UAverage, kNarrowLanes, kVAverage),
    PASSLENS_LANE_ROWS(SHalvingAdd, UHalvingAdd, kNarrowLanes, kVHalvingAdd),
    PASSLENS_LANE_ROWS(SDifference, UDifference, kNarrowLanes, kVDifference),
    PASSLENS_LANE_ROWS(PackSigned, PackUnsigned, kNarrowLanes, kVNarrowSaturate),
    {Intrinsic::PackSignedToUnsigned, 0, kNarrowLanes, kVNarrowToUnsigned},
    PASSLENS_SIGNED_ROWS(SExtLow, ZExtLow, kWideLanes, kVExtend, 0, 0, doublesItsLanes),
    PASSLENS_SIGNED_ROWS(SExtHigh, ZExtHigh, kWideLanes, kVExtend, kUpperHalf, 0, doublesItsLanes),
    PASSLENS_SIGNED_ROWS(SMulWideLow, UMulWideLow, kWideLanes, kVMulLong, 0, 0, doublesItsLanes),
    PASSLENS_SIGNED_ROWS(SMulWideHigh, UMulWideHigh, kWideLanes, kVMulLong, kUpperHalf, 0, doublesItsLanes),
    PASSLENS_SIGNED_ROWS(SAddNeighbours, UAddNeighbours, kWideLanes, kVAddNeighbours, 0, 0, doublesItsLanes),
    PASSLENS_SIGNED_ROWS(SDot, UDot, typeBit(kI32), kVDot, 0, kDotProduct, nullptr),

    {Intrinsic::ReduceAdd, 0, kIntegers, kVSum, kUnsignedLanes, kA64},
    PASSLENS_SIGNED_ROWS(ReduceSMin, ReduceUMin, kNarrowLanes, kVLeast, 0, kA64, nullptr),
    PASSLENS_SIGNED_ROWS(ReduceSMax, ReduceUMax, kNarrowLanes, kVGreatest, 0, kA64, nullptr),
    {Intrinsic::ReduceFMin, 0, kAllFloats, kVFLeastNumber, 0, kA64},
    {Intrinsic::ReduceFMax, 0, kAllFloats, kVFGreatestNumber, 0, kA64},
    {Intrinsic::ReduceFMinimum, 0, kAllFloats, kVFLeast, 0, kA64},
    {Intrinsic::ReduceFMaximum, 0, kAllFloats, kVFGreatest, 0, kA64},
};

MachineDescription describe(Abi abi, const Cpu& cpu) {
  const bool is64Bit = abi == Abi::Aapcs64;
  const TypeSet floats = abi == Abi::SoftFloat ? 0 : kFloats;
  const bool hasVectors = is64Bit || (floats != 0 && cpu.has(kNeon));
  return {.wordBits = is64Bit ? 64U : 32U,
          .legalFloats = floats | (is64Bit ? typeBit(kFp128) : 0) | (is64Bit && cpu.has(kFloatUnit) ? kHalves : 0),
          .legalVectorElements = hasVectors ? kFloats | kIntegers | (cpu.has(kHalfArithmetic) ? kHalves : 0) : 0,
          .selections = {kSelections, cpu.features | (is64Bit ? kA64 : 0) |
                                          (hasVectors && cpu.volunteersVectors ? kVolunteersVectors : 0)},
          .hasCarryFlag = true,
          .unzipsLanes = true,
          .permutesBytes = true,
          .library = {.find = is64Bit ? findWideHelper : findAeabiHelper},
          .needsAlignment = !cpu.has(kUnalignedAccess),
          .inlineCopyBytes = is64Bit ? 128U : 64U,
          .copiesWithVectors = hasVectors && cpu.volunteersVectors && cpu.has(kUnalignedAccess),
          .variadicListBytes = is64Bit ? 32U : 4U,
          .baselineFeatures = is64Bit ? "+fp-armv8,+neon" : "",
          .costs = {.pointerStep = 0, .mostInterleaved = 4}};
}

}  // namespace

ArmTarget::ArmTarget(Abi theAbi, const Cpu& processor) : abi(theAbi) {
  cpu = processor;
  description = describe(abi, cpu);
}

// These change the link register, which on ARMv7 is also the scratch register.
bool ArmTarget::needsFrame(const MachineFunction& code, const MachineInstruction& instruction) const {
  const uint16_t kind = instruction.opcode;
  if (is64Bit()) {
    return kind == kDescribedThreadOffset || kind == kStripSignature;
  }
  const bool isAccess = (kind >= kLoad && kind <= kStore) || (kind >= kFLoad && kind <= kVStore);
  if (isAccess) {
    return !fitsOffset(kind, instruction.size, code.operands(instruction)[1].offset);
  }
  return kind != kReturn && opcode(kind).format.find("lr") != std::string_view::npos;
}

std::optional<RegisterClassId> ArmTarget::floatingClass(const TypeStore& types, TypeId type) const {
  const bool isShortVector = types.isVector(type) && types.bits(types.element(type)) * types.lanes(type) == 64 &&
                             ((description.legalVectorElements & typeBit(types.element(type))) != 0) && cpu.has(kNeon);
  if (isShortVector || type == kHalf) {
    return isShortVector || description.isLegalFloatOrVector(types, type) ? std::optional(kDoubleClass) : std::nullopt;
  }
  if (!description.isLegalFloatOrVector(types, type)) {
    return std::nullopt;
  }
  return type == kFloat && !is64Bit() ? kSingleClass : type == kFloat || type == kDouble ? kDoubleClass : kVectorClass;
}

}  // namespace passlens::arm
