#include "core/legalize/legality.h"

#include "targets/x86_64/selector.h"

namespace passlens::x86 {

namespace {

bool hasScalarIntrinsic(const Operation& operation) {
  switch (operation.intrinsic) {
    case Intrinsic::FAbs:
    case Intrinsic::Sqrt:
      return operation.type != kFp128;
    case Intrinsic::Abs:
    case Intrinsic::CountLeadingZeros:
    case Intrinsic::CountTrailingZeros:
    case Intrinsic::ByteSwap:
    case Intrinsic::FunnelLeft:
    case Intrinsic::FunnelRight:
      return true;
    default:
      return isOverflowIntrinsic(operation.intrinsic);
  }
}

bool hasScalar(const Operation& operation) {
  if (operation.opcode == Opcode::Select) {
    return true;
  }
  if (operation.type == kFp128 || operation.operandType == kFp128) {
    return false;
  }
  const Instruction& header = operation.function[operation.instruction];
  switch (operation.opcode) {
    case Opcode::Call:
      return hasScalarIntrinsic(operation);
    case Opcode::AtomicUpdate:
      return header.atomicOperation() <= AtomicOperation::Sub && !TypeStore::isFloat(operation.type);
    case Opcode::FCmp:
      return header.predicate() != Predicate::FFalse && header.predicate() != Predicate::FTrue;
    case Opcode::FRem:
    case Opcode::FpToUi:
    case Opcode::UiToFp:
      return false;
    default:
      return true;
  }
}

bool hasVector(const Operation& operation) {
  const TypeStore& types = operation.function.types();
  const TypeId element = types.element(operation.type);
  const Instruction& header = operation.function[operation.instruction];
  switch (operation.opcode) {
    case Opcode::Mul:
      return element == kI16 || element == kI32;
    case Opcode::Shl:
    case Opcode::LShr:
    case Opcode::AShr:
      return element != kI8 && (element != kI64 || operation.opcode != Opcode::AShr) &&
             hasUniformConstant(operation, 1);
    case Opcode::ICmp:
      return element != kI64;
    case Opcode::FCmp:
      return floatMaskFor(header.predicate()).has_value();
    case Opcode::SiToFp:
    case Opcode::FpToSi:
      return types.bits(element) == 32;
    case Opcode::ShuffleVector:
      return operation.type == operation.function.type(operation.function.operand(operation.instruction, 0)) &&
             (types.bits(element) >= 32 ||
              interleavedHalf(shuffleMask(operation.function, operation.instruction)).has_value());
    case Opcode::Call:
      return vectorOpcodeFor(operation.intrinsic, element).has_value() || operation.intrinsic == Intrinsic::FAbs ||
             operation.intrinsic == Intrinsic::Sqrt;
    case Opcode::Add:
    case Opcode::Sub:
    case Opcode::FAdd:
    case Opcode::FSub:
    case Opcode::FMul:
    case Opcode::FDiv:
    case Opcode::FNeg:
    case Opcode::Select:
      return true;
    default:
      return false;
  }
}

OperationAction actionFor(const Operation& operation) {
  const TypeStore& types = operation.function.types();
  const bool takesVector = operation.operandType && types.isVector(operation.operandType);
  const bool isLegal = types.isVector(operation.type) ? hasVector(operation) : !takesVector && hasScalar(operation);
  return isLegal ? OperationAction::Legal : OperationAction::Expand;
}

}  // namespace

LegalityTable legalityFor(const Cpu& cpu) {
  return {
      .platform = Platform::X86,
      .wordBits = 64,
      .legalFloats = typeBit(kFloat) | typeBit(kDouble) | typeBit(kX86Fp80) | typeBit(kFp128),
      .legalVectorElements =
          typeBit(kI8) | typeBit(kI16) | typeBit(kI32) | typeBit(kI64) | typeBit(kFloat) | typeBit(kDouble),
      .widestAtomicBits = 64,
      .variadicListBytes = 24,
      .inlineCopyBytes = 128,
      .copiesWithVectors = cpu.volunteersVectors,
      .hasCarryFlag = true,
      .needsAlignment = false,
      .actionFor = actionFor,
  };
}

}  // namespace passlens::x86
