#include <algorithm>

#include "core/description/processor_intrinsics.h"
#include "core/machine/lower/lowering.h"

namespace passlens {

namespace {

void refuseType(const Function& function, TypeId type, const Target& target, uint32_t line) {
  if (type.index >= kHalf.index && type.index <= kPointer.index) {
    return;
  }
  const TypeStore& types = function.types();
  if (type == kToken || type == kMetadata) {
    failUnsupported("token and metadata values are not compiled: they serve funclets, coroutines and collectors", line);
  }
  if (type != kVoid && type != kLabel && !function.layout().hasFixedSize(type)) {
    failUnsupported("scalable vectors, target extension types and other types without a fixed size are not compiled",
                    line);
  }
  const Type& scalar = types[types.scalar(type)];
  const std::span<const uint32_t> segments = target.segmentSpaces;
  if (scalar.kind == TypeKind::Pointer &&
      (function.layout().pointerBits(scalar.addressSpace) != target.wordBytes * 8 ||
       std::find(segments.begin(), segments.end(), scalar.addressSpace) != segments.end())) {
    failUnsupported("pointers of address space " + std::to_string(scalar.addressSpace) + " are not compiled", line);
  }
}

void refuseUnknownIntrinsic(const Function& function, ValueId call, const Target& target) {
  const ProcessorIntrinsic* row = target.intrinsics != nullptr ? target.intrinsics->find(function, call) : nullptr;
  const std::string subject =
      "the intrinsic @" + std::string(function.module().name(function.module().asGlobal(function.callee(call))));
  if (row == nullptr) {
    failUnsupported(subject + " is not compiled", function[call].line);
  }
  const uint64_t needed = row->features != 0 ? row->features : target.intrinsics->usualFeatures;
  if (const uint64_t missing = needed & ~target.cpu.features; missing != 0) {
    failUnsupported(subject + " needs the feature \"+" + std::string(target.intrinsics->nameOfFeature(missing)) +
                        "\", which this function's processor lacks",
                    function[call].line);
  }
}

}  // namespace

void refuseUnsupported(const Function& function, ValueId instruction, const Target& target) {
  const Instruction& header = function[instruction];
  switch (header.opcode) {
    case Opcode::CatchSwitch:
    case Opcode::CatchReturn:
    case Opcode::CleanupReturn:
    case Opcode::CatchPad:
    case Opcode::CleanupPad:
      failUnsupported(
          "'" + std::string(opcodeName(header.opcode)) + "' is not compiled: funclets are Windows' exceptions",
          header.line);
    case Opcode::CallBranch:
      failUnsupported("'callbr' is not compiled: it jumps out of inline assembly", header.line);
    case Opcode::Alloca:
    case Opcode::GetElementPtr:
      if (!function.layout().hasFixedSize(header.sourceType())) {
        refuseType(function, header.sourceType(), target, header.line);
      }
      break;
    default:
      break;
  }
  if (function.intrinsic(instruction) == Intrinsic::Unknown && !target.selectsOpaqueCalls) {
    refuseUnknownIntrinsic(function, instruction, target);
  }
  refuseType(function, header.type, target, header.line);
  if (intrinsicInfo(function.intrinsic(instruction)).effect == IntrinsicEffect::Hint) {
    return;
  }
  for (const ValueId operand : function.operands(instruction)) {
    if (isConstant(operand)) {
      refuseType(function, function.type(operand), target, header.line);
    }
  }
  if (header.opcode == Opcode::Argument) {
    refuseType(function, function.resultType(), target, header.line);
  }
}

}  // namespace passlens
