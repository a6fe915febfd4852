// What x86-64 has instructions for.
#include "targets/systems/helpers.h"
#include "targets/x86_64/selector.h"

namespace passlens::x86 {

namespace {

constexpr TypeSet kBytes = typeBit(kI8);
constexpr TypeSet kShorts = typeBit(kI16);
constexpr TypeSet kInts = typeBit(kI32);
constexpr TypeSet kLongs = typeBit(kI64);
constexpr TypeSet kWords = kInts | kLongs;
constexpr TypeSet kIntegers = kBytes | kShorts | kWords;
constexpr TypeSet kSseFloats = typeBit(kFloat) | typeBit(kDouble);
constexpr TypeSet kExtended = typeBit(kX86Fp80);
constexpr TypeSet kFloats = kSseFloats | kExtended;

bool isSwapOrSum(const Operation& update) {
  const AtomicOperation operation = update.header().atomicOperation();
  return operation == AtomicOperation::Exchange || operation == AtomicOperation::Add ||
         operation == AtomicOperation::Sub;
}

bool hasFloatMask(const Operation& comparison) {
  return floatMaskFor(comparison.header().predicate()).has_value();
}

bool isEquality(const Operation& comparison) {
  return comparison.header().predicate() == Predicate::Eq;
}

bool isGreater(const Operation& comparison) {
  return comparison.header().predicate() == Predicate::Sgt;
}

bool takesIntegers(const Operation& conversion) {
  return conversion.function.types().element(conversion.operandType) == kI32;
}

bool takesSseFloat(const Operation& conversion) {
  return (typeBit(conversion.operandType) & kSseFloats) != 0;
}

bool isNarrowShuffle(const Operation& shuffle) {
  return keepsItsShape(shuffle) && shuffle.function.layout().storeSize(shuffle.type) == 16;
}

template <uint64_t kFeatures>
bool hasPlan(const Operation& shuffle) {
  constexpr uint64_t kImplied = kSsse3 | kSse41 | kAvx;
  return keepsItsShape(shuffle) &&
         planShuffle(requestShuffle(shuffle.function, shuffle.instruction), kFeatures | kImplied);
}

constexpr uint16_t kByHand = Selection::kByHand;

constexpr Selection kSelections[] = {
    {Opcode::Select, kAnyType, kAnyType},
    {.kind = Opcode::AtomicUpdate, .scalars = kAnyType, .accepts = isSwapOrSum},

    {Opcode::UDiv, kWords},
    {Opcode::SDiv, kWords},
    {Opcode::URem, kWords},
    {Opcode::SRem, kWords},
    {Intrinsic::Abs, kWords, 0, kAbs, kPlain},
    {Intrinsic::ByteSwap, kWords, 0, kBswap, kInPlace},
    {Intrinsic::CountOnes, kWords, 0, kCountOnes, kFromMemory, kPopcnt},
    {Intrinsic::CountLeadingZeros, kWords, 0, kCountLeading, kFromMemory, kLzcnt},
    {Intrinsic::CountTrailingZeros, kWords, 0, kCountTrailing, kFromMemory, kBmi},
    {Intrinsic::CountLeadingZeros, kWords},
    {Intrinsic::CountTrailingZeros, kWords},
    {Intrinsic::FunnelLeft, kWords},
    {Intrinsic::FunnelRight, kWords},
    {Intrinsic::SAddOverflow, kWords},
    {Intrinsic::UAddOverflow, kWords},
    {Intrinsic::SSubOverflow, kWords},
    {Intrinsic::USubOverflow, kWords},
    {Intrinsic::SMulOverflow, kWords},
    {Intrinsic::UMulOverflow, kWords},

    {Opcode::FAdd, kSseFloats, kSseFloats, kFAdd, kCommutative},
    {Opcode::FSub, kSseFloats, kSseFloats, kFSub, kBinary},
    {Opcode::FMul, kSseFloats, kSseFloats, kFMul, kCommutative},
    {Opcode::FDiv, kSseFloats, kSseFloats, kFDiv, kBinary},
    {Intrinsic::Sqrt, kSseFloats, 0, kSqrt, kLowLane},
    {Intrinsic::Sqrt, 0, kSseFloats, kSqrtLanes, kUnary},
    {Intrinsic::Fma, kSseFloats, kSseFloats, kByHand, 0, kFma},
    {Intrinsic::FMulAdd, kSseFloats, kSseFloats, kByHand, 0, kFma},
    {Intrinsic::Floor, kSseFloats, kSseFloats, kByHand, 0, kSse41},
    {Intrinsic::Ceil, kSseFloats, kSseFloats, kByHand, 0, kSse41},
    {Intrinsic::Trunc, kSseFloats, kSseFloats, kByHand, 0, kSse41},
    {Intrinsic::Rint, kSseFloats, kSseFloats, kByHand, 0, kSse41},
    {Intrinsic::NearbyInt, kSseFloats, kSseFloats, kByHand, 0, kSse41},
    {Intrinsic::RoundEven, kSseFloats, kSseFloats, kByHand, 0, kSse41},
    {.kind = Intrinsic::LRint, .scalars = kWords, .accepts = takesSseFloat},
    {.kind = Intrinsic::LLRint, .scalars = kWords, .accepts = takesSseFloat},
    {Opcode::FNeg, kSseFloats, kSseFloats},
    {Intrinsic::FAbs, kSseFloats, kSseFloats},
    {Opcode::FAdd, kExtended, 0, kX87Add, kPlain},
    {Opcode::FSub, kExtended, 0, kX87Sub, kPlain},
    {Opcode::FMul, kExtended, 0, kX87Mul, kPlain},
    {Opcode::FDiv, kExtended, 0, kX87Div, kPlain},
    {Opcode::FNeg, kExtended, 0, kX87Neg, kPlain},
    {Intrinsic::FAbs, kExtended, 0, kX87Abs, kPlain},
    {Intrinsic::Sqrt, kExtended, 0, kX87Sqrt, kPlain},
    {.kind = Opcode::FCmp, .scalars = kFloats, .accepts = dependsOnItsOperands},
    {Opcode::FpExt, kFloats},
    {Opcode::FpTrunc, kFloats},
    {Opcode::SiToFp, kFloats},
    {Opcode::FpToSi, kWords},

    {Opcode::Add, 0, kIntegers, kVAdd, kCommutative},
    {Opcode::Sub, 0, kIntegers, kVSub, kBinary},
    {Opcode::Mul, 0, kShorts, kVMul, kCommutative},
    {Opcode::Mul, 0, kInts, kVMul, kCommutative, kSse41},
    {Opcode::And, 0, kIntegers},
    {Opcode::Or, 0, kIntegers},
    {Opcode::Xor, 0, kIntegers},
    {Opcode::Shl, 0, kShorts | kWords, kVShl, kUniformShift, 0, hasUniformAmount},
    {Opcode::LShr, 0, kShorts | kWords, kVShr, kUniformShift, 0, hasUniformAmount},
    {Opcode::AShr, 0, kShorts | kInts, kVSar, kUniformShift, 0, hasUniformAmount},
    {Opcode::Shl, 0, kWords, kVShlEach, kBinary, kAvx2},
    {Opcode::LShr, 0, kWords, kVShrEach, kBinary, kAvx2},
    {Opcode::AShr, 0, kInts, kVSarEach, kBinary, kAvx2},
    {Intrinsic::ShlAll, 0, kShorts | kWords, kVShl, kShiftByCount},
    {Intrinsic::LShrAll, 0, kShorts | kWords, kVShr, kShiftByCount},
    {Intrinsic::AShrAll, 0, kShorts | kInts, kVSar, kShiftByCount},
    {Intrinsic::SAddSaturate, 0, kBytes | kShorts, kVAddSigned, kCommutative},
    {Intrinsic::UAddSaturate, 0, kBytes | kShorts, kVAddUnsigned, kCommutative},
    {Intrinsic::SSubSaturate, 0, kBytes | kShorts, kVSubSigned, kBinary},
    {Intrinsic::USubSaturate, 0, kBytes | kShorts, kVSubUnsigned, kBinary},
    {Intrinsic::SMin, 0, kShorts, kVMinSigned, kCommutative},
    {Intrinsic::SMax, 0, kShorts, kVMaxSigned, kCommutative},
    {Intrinsic::UMin, 0, kBytes, kVMinUnsigned, kCommutative},
    {Intrinsic::UMax, 0, kBytes, kVMaxUnsigned, kCommutative},
    {Intrinsic::SMin, 0, kBytes | kInts, kVMinSigned, kCommutative, kSse41},
    {Intrinsic::SMax, 0, kBytes | kInts, kVMaxSigned, kCommutative, kSse41},
    {Intrinsic::UMin, 0, kShorts | kInts, kVMinUnsigned, kCommutative, kSse41},
    {Intrinsic::UMax, 0, kShorts | kInts, kVMaxUnsigned, kCommutative, kSse41},
    {Intrinsic::Abs, 0, kBytes | kShorts | kInts, kVAbs, kUnary, kSsse3},
    {.kind = Intrinsic::CountOnes, .lanes = kBytes, .features = kSsse3, .cost = 6},
    {Intrinsic::UAverage, 0, kBytes | kShorts, kVAverage, kCommutative},
    {Intrinsic::UMulHigh, 0, kShorts, kVMulHighUnsigned, kCommutative},
    {Intrinsic::SMulHigh, 0, kShorts, kVMulHighSigned, kCommutative},
    {Intrinsic::UMulHalves, 0, kLongs, kVMulEven, kCommutative},
    {Intrinsic::SMulHalves, 0, kLongs, kVMulEvenSigned, kCommutative, kSse41},
    {Intrinsic::MulAddNeighbours, 0, kInts, kVMulAdd, kCommutative},
    {Intrinsic::SumDifferences, 0, kLongs, kVSumDifferences, kCommutative},
    {Intrinsic::FloatLesser, 0, kSseFloats, kFMin, kBinary},
    {Intrinsic::FloatGreater, 0, kSseFloats, kFMax, kBinary},

    {Intrinsic::ZExtLow, 0, kShorts | kWords, kVZeroExtend, kWidening, kSse41},
    {Intrinsic::SExtLow, 0, kShorts | kWords, kVSignExtend, kWidening, kSse41},
    {Intrinsic::PackSigned, 0, kBytes | kShorts, kPackSigned, kPacking},
    {Intrinsic::PackSignedToUnsigned, 0, kBytes, kPackUnsigned, kPacking},
    {Intrinsic::PackSignedToUnsigned, 0, kShorts, kPackUnsigned, kPacking, kSse41},
    {Opcode::SiToFp, 0, typeBit(kFloat), kIntsToFloats, kUnary},
    {Opcode::FpToSi, 0, kInts, kFloatsToInts, kUnary},
    {Intrinsic::ConvertLow, 0, typeBit(kDouble), kIntsToDoubles, kWidening, 0, takesIntegers},
    {Intrinsic::ConvertLow, 0, typeBit(kDouble), kFloatsToDoubles, kWidening},
    {Intrinsic::ConvertNarrow, 0, kInts, kDoublesToInts, kNarrowing},
    {Intrinsic::ConvertNarrow, 0, typeBit(kFloat), kDoublesToFloats, kNarrowing},
    {Intrinsic::FromHalves, 0, typeBit(kFloat), kHalvesToFloats, kWidening, kF16c},
    {Intrinsic::ToHalves, 0, kShorts, kFloatsToHalves, kNarrowing, kF16c},

    {Opcode::ICmp, 0, kBytes | kShorts | kInts, kByHand, 0, 0, isEquality},
    {Opcode::ICmp, 0, kBytes | kShorts | kInts, kByHand, 0, 0, isGreater},
    {Opcode::ICmp, 0, kLongs, kByHand, 0, kSse41, isEquality},
    {Opcode::ICmp, 0, kLongs, kByHand, 0, kSse42, isGreater},
    {.kind = Opcode::FCmp, .lanes = kSseFloats, .accepts = hasFloatMask},
    {Intrinsic::Blend, 0, kIntegers, kByHand, 0, kSse41},
    {Intrinsic::SignBits, 0, kBytes | kWords},
    {Intrinsic::LoadWhere, 0, kWords | kSseFloats, kByHand, 0, kAvx},
    {Intrinsic::StoreWhere, 0, kWords | kSseFloats, kByHand, 0, kAvx},
    {.kind = Opcode::ShuffleVector, .lanes = kAnyType, .accepts = isNarrowShuffle},
    {Opcode::ShuffleVector, 0, kAnyType, kByHand, 0, kAvx2, hasPlan<kAvx2>},
    {Opcode::ShuffleVector, 0, kSseFloats, kByHand, 0, kAvx, hasPlan<kAvx>},
};

// Its caches are coherent.
Helper findHelper(const HelperRequest& request) {
  const bool clearsCache =
      request.opcode == Opcode::Call && static_cast<Intrinsic>(request.variant) == Intrinsic::ClearCache;
  return clearsCache ? Helper() : findWideHelper(request);
}

}  // namespace

MachineDescription describe(const Cpu& cpu) {
  return {
      .legalFloats = kFloats | typeBit(kFp128),
      .vectorBits = cpu.has(kAvx) ? 256U : 128U,
      .legalVectorElements = kIntegers | kSseFloats,
      .selections = {kSelections, cpu.features, (cpu.has(kAvx) ? kSseFloats : 0) | (cpu.has(kAvx2) ? kIntegers : 0)},
      .hasCarryFlag = true,
      .dividesWithRemainder = true,
      .permutesBytes = cpu.has(kSsse3),
      .library = {.find = findHelper, .longDouble = kX86Fp80},
      .addsIndexAndOffset = true,
      .copiesWithVectors = cpu.volunteersVectors,
      .variadicListBytes = 24,
      .baselineFeatures = kModelledFeatures,
      .featuresOf = featuresOf,
      .costs = {.interleaving = cpu.has(kAvx) ? 4U : 2U}};
}

}  // namespace passlens::x86
