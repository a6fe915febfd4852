// ARMv7's NEON flushes denormals to zero, so its float vectors are only moved, and computed lane by lane.
#include "core/machine/select/patterns.h"
#include "targets/arm/target.h"

namespace passlens::arm {

namespace {

constexpr uint32_t kNarrowLanes = typeBit(kI8) | typeBit(kI16) | typeBit(kI32);
constexpr uint32_t kFloats = typeBit(kFloat) | typeBit(kDouble);

bool hasScalarIntrinsic(const Operation& operation, bool is64Bit) {
  const Function& function = operation.function;
  switch (operation.intrinsic) {
    case Intrinsic::CountTrailingZeros:
    case Intrinsic::SAddOverflow:
    case Intrinsic::UAddOverflow:
    case Intrinsic::SSubOverflow:
    case Intrinsic::USubOverflow:
      return true;
    case Intrinsic::FunnelLeft:
    case Intrinsic::FunnelRight:
      return function.callArgument(operation.instruction, 0) == function.callArgument(operation.instruction, 1) ||
             function.constants().isSmallInteger(function.callArgument(operation.instruction, 2));
    case Intrinsic::Fma:
      return is64Bit;
    default:
      return false;
  }
}

bool hasScalar(const Operation& operation, bool is64Bit) {
  const Instruction& header = operation.function[operation.instruction];
  switch (operation.opcode) {
    case Opcode::Call:
      return hasScalarIntrinsic(operation, is64Bit);
    case Opcode::AtomicUpdate:
      return header.atomicOperation() <= AtomicOperation::Xor && header.atomicOperation() != AtomicOperation::Nand &&
             !TypeStore::isFloat(operation.type) && (is64Bit || operation.type != kI64);
    case Opcode::FCmp:
      return header.predicate() != Predicate::FFalse && header.predicate() != Predicate::FTrue &&
             header.predicate() != Predicate::FOne && header.predicate() != Predicate::FUeq;
    case Opcode::FRem:
      return false;
    default:
      return is64Bit || !isDivision(operation.opcode);
  }
}

bool hasVector(const Operation& operation, bool is64Bit) {
  const Function& function = operation.function;
  const Predicate predicate = function[operation.instruction].predicate();
  switch (operation.opcode) {
    case Opcode::Mul:
      return function.types().element(operation.type) != kI64;
    case Opcode::Add:
    case Opcode::Sub:
    case Opcode::Shl:
    case Opcode::LShr:
    case Opcode::AShr:
    case Opcode::ICmp:
      return true;
    case Opcode::FCmp:
      return is64Bit && hasScalar(operation, true) && predicate != Predicate::FOrd && predicate != Predicate::FUno;
    case Opcode::ShuffleVector:
      return operation.type == function.type(function.operand(operation.instruction, 0));
    case Opcode::SiToFp:
    case Opcode::UiToFp:
    case Opcode::FpToSi:
    case Opcode::FpToUi:
      return is64Bit;
    default:
      return is64Bit && isFloatArithmetic(operation.opcode) && operation.opcode != Opcode::FRem;
  }
}

template <bool Is64Bit>
OperationAction actionFor(const Operation& operation) {
  const TypeStore& types = operation.function.types();
  bool isLegal =
      operation.opcode == Opcode::Select || directOpcodeFor(operation.intrinsic, types, operation.type, Is64Bit);
  if (!isLegal && operation.type != kFp128 && operation.operandType != kFp128) {
    const bool takesVector = operation.operandType && types.isVector(operation.operandType);
    isLegal =
        types.isVector(operation.type) ? hasVector(operation, Is64Bit) : !takesVector && hasScalar(operation, Is64Bit);
  }
  return isLegal ? OperationAction::Legal : OperationAction::Expand;
}

LegalityTable tableFor(Platform platform, const Cpu& cpu) {
  const bool is64Bit = platform == Platform::AArch64;
  const uint32_t floats = platform == Platform::ArmSoftFloat ? 0 : kFloats;
  const bool hasVectors = is64Bit || (floats != 0 && cpu.has(kNeon));
  return {.platform = platform,
          .wordBits = is64Bit ? 64U : 32U,
          .legalFloats = floats | (is64Bit ? typeBit(kFp128) : 0),
          .legalVectorElements = hasVectors ? kNarrowLanes | kFloats | (is64Bit ? typeBit(kI64) : 0) : 0,
          .widestAtomicBits = 64,
          .variadicListBytes = is64Bit ? 32U : 4U,
          .inlineCopyBytes = is64Bit ? 128U : 64U,
          .copiesWithVectors = hasVectors && cpu.volunteersVectors && cpu.has(kUnalignedAccess),
          .hasCarryFlag = true,
          .needsAlignment = !cpu.has(kUnalignedAccess),
          .actionFor = is64Bit ? actionFor<true> : actionFor<false>};
}

}  // namespace

ArmTarget::ArmTarget(Platform platform, const Cpu& processor) : legality_(tableFor(platform, processor)) {
  cpu = processor;
  hasPostIndex = true;
}

std::optional<RegisterClassId> ArmTarget::floatingClass(const TypeStore& types, TypeId type) const {
  if (!isLegalFloatOrVector(legality_, types, type)) {
    return std::nullopt;
  }
  return type == kFloat && !is64Bit() ? kSingleClass : type == kFloat || type == kDouble ? kDoubleClass : kVectorClass;
}

std::optional<uint16_t> directOpcodeFor(Intrinsic intrinsic, const TypeStore& types, TypeId type, bool is64Bit) {
  struct Row {
    Intrinsic intrinsic;
    uint16_t opcode;
    uint32_t scalars;
    uint32_t lanes;
    bool needs64Bits = false;
  };
  constexpr uint32_t kWords = typeBit(kI32) | typeBit(kI64);
  constexpr uint32_t kAllLanes = kNarrowLanes | typeBit(kI64);
  static constexpr Row kRows[] = {
      {Intrinsic::CountLeadingZeros, kLeadingZeros, kWords, 0},
      {Intrinsic::Abs, kAbs, kWords, 0},
      {Intrinsic::BitReverse, kReverseBits, kWords, 0},
      {Intrinsic::ByteSwap, kReverseBytes, kWords, 0},
      {Intrinsic::FAbs, kFAbs, kFloats, 0},
      {Intrinsic::Sqrt, kFSqrt, kFloats, 0},
      {Intrinsic::FAbs, kFAbs, 0, kFloats, true},
      {Intrinsic::Sqrt, kFSqrt, 0, kFloats, true},
      {Intrinsic::Floor, kFFloor, kFloats, kFloats, true},
      {Intrinsic::Ceil, kFCeil, kFloats, kFloats, true},
      {Intrinsic::Trunc, kFTrunc, kFloats, kFloats, true},
      {Intrinsic::Round, kFRound, kFloats, kFloats, true},
      {Intrinsic::RoundEven, kFRoundEven, kFloats, kFloats, true},
      {Intrinsic::Rint, kFRint, kFloats, kFloats, true},
      {Intrinsic::Minimum, kFMinimum, kFloats, kFloats, true},
      {Intrinsic::Maximum, kFMaximum, kFloats, kFloats, true},
      {Intrinsic::MinNum, kFMinNumber, kFloats, kFloats, true},
      {Intrinsic::MaxNum, kFMaxNumber, kFloats, kFloats, true},
      {Intrinsic::Abs, kVAbs, 0, kAllLanes},
      {Intrinsic::SMin, kVSMin, 0, kNarrowLanes},
      {Intrinsic::SMax, kVSMax, 0, kNarrowLanes},
      {Intrinsic::UMin, kVUMin, 0, kNarrowLanes},
      {Intrinsic::UMax, kVUMax, 0, kNarrowLanes},
      {Intrinsic::SAddSaturate, kVSAddSaturate, 0, kAllLanes},
      {Intrinsic::UAddSaturate, kVUAddSaturate, 0, kAllLanes},
      {Intrinsic::SSubSaturate, kVSSubSaturate, 0, kAllLanes},
      {Intrinsic::USubSaturate, kVUSubSaturate, 0, kAllLanes},
  };
  if (intrinsic == Intrinsic::None) {
    return std::nullopt;
  }
  for (const Row& row : kRows) {
    if (row.intrinsic == intrinsic &&
        ((types.isVector(type) ? row.lanes : row.scalars) & typeBit(types.scalar(type))) != 0 &&
        (is64Bit || !row.needs64Bits)) {
      return row.opcode;
    }
  }
  return std::nullopt;
}

}  // namespace passlens::arm
