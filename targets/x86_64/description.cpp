// What x86-64 has instructions for, with SSE2 and the x87.
#include "targets/systems/helpers.h"
#include "targets/x86_64/selector.h"

namespace passlens::x86 {

namespace {

constexpr TypeSet kBytes = typeBit(kI8);
constexpr TypeSet kShorts = typeBit(kI16);
constexpr TypeSet kInts = typeBit(kI32);
constexpr TypeSet kWords = kInts | typeBit(kI64);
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

bool isShuffled(const Operation& shuffle) {
  const TypeStore& types = shuffle.function.types();
  return keepsItsShape(shuffle) && (types.bits(types.element(shuffle.type)) >= 32 ||
                                    interleavedHalf(shuffleMask(shuffle.function, shuffle.instruction)).has_value());
}

constexpr Selection kSelections[] = {
    {Opcode::Select, kAnyType, kAnyType},
    {.kind = Opcode::AtomicUpdate, .scalars = kAnyType, .accepts = isSwapOrSum},

    {Opcode::UDiv, kWords},
    {Opcode::SDiv, kWords},
    {Opcode::URem, kWords},
    {Opcode::SRem, kWords},
    {Intrinsic::Abs, kWords, 0, kAbs, kPlain},
    {Intrinsic::ByteSwap, kWords, 0, kBswap, kInPlace},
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

    {Opcode::FAdd, kSseFloats, kSseFloats, kFAdd, kTwoAddress},
    {Opcode::FSub, kSseFloats, kSseFloats, kFSub, kTwoAddress},
    {Opcode::FMul, kSseFloats, kSseFloats, kFMul, kTwoAddress},
    {Opcode::FDiv, kSseFloats, kSseFloats, kFDiv, kTwoAddress},
    {Intrinsic::Sqrt, kSseFloats, kSseFloats, kSqrt, kInPlace},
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

    {Opcode::Add, 0, kIntegers, kVAdd, kLanewise},
    {Opcode::Sub, 0, kIntegers, kVSub, kLanewise},
    {Opcode::Mul, 0, kShorts, kVMul16, kLanewise},
    {Opcode::Mul, 0, kInts},
    {Opcode::And, 0, kIntegers, kVAnd, kLanewise},
    {Opcode::Or, 0, kIntegers, kVOr, kLanewise},
    {Opcode::Xor, 0, kIntegers, kVXor, kLanewise},
    {Opcode::Shl, 0, kShorts | kWords, kVShl, kUniformShift, 0, hasUniformAmount},
    {Opcode::LShr, 0, kShorts | kWords, kVShr, kUniformShift, 0, hasUniformAmount},
    {Opcode::AShr, 0, kShorts | kInts, kVSar, kUniformShift, 0, hasUniformAmount},
    {Intrinsic::SAddSaturate, 0, kBytes | kShorts, kVAddSigned, kLanewise},
    {Intrinsic::UAddSaturate, 0, kBytes | kShorts, kVAddUnsigned, kLanewise},
    {Intrinsic::SSubSaturate, 0, kBytes | kShorts, kVSubSigned, kLanewise},
    {Intrinsic::USubSaturate, 0, kBytes | kShorts, kVSubUnsigned, kLanewise},
    {Intrinsic::SMin, 0, kShorts, kVMinSigned, kLanewise},
    {Intrinsic::SMax, 0, kShorts, kVMaxSigned, kLanewise},
    {Intrinsic::UMin, 0, kBytes, kVMinUnsigned, kLanewise},
    {Intrinsic::UMax, 0, kBytes, kVMaxUnsigned, kLanewise},
    {Opcode::SiToFp, 0, typeBit(kFloat), kIntsToFloats, kPlain},
    {Opcode::FpToSi, 0, kInts, kFloatsToInts, kPlain},
    {Opcode::ICmp, 0, kBytes | kShorts | kInts},
    {.kind = Opcode::FCmp, .lanes = kSseFloats, .accepts = hasFloatMask},
    {.kind = Opcode::ShuffleVector, .lanes = kAnyType, .accepts = isShuffled},
};

// Its caches are coherent.
Helper findHelper(const HelperRequest& request) {
  const bool clearsCache =
      request.opcode == Opcode::Call && static_cast<Intrinsic>(request.variant) == Intrinsic::ClearCache;
  return clearsCache ? Helper() : findWideHelper(request);
}

}  // namespace

MachineDescription describe(const Cpu& cpu) {
  return {.legalFloats = kFloats | typeBit(kFp128),
          .legalVectorElements = kIntegers | kSseFloats,
          .selections = {kSelections, cpu.features},
          .hasCarryFlag = true,
          .library = {.find = findHelper, .longDouble = kX86Fp80},
          .copiesWithVectors = cpu.volunteersVectors,
          .variadicListBytes = 24,
          .baselineFeatures = "+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87"};
}

}  // namespace passlens::x86
