#include "core/machine/emit/relocatable.h"

#include <algorithm>

#include "core/support/diagnostics.h"

namespace passlens {

namespace {

int64_t evaluateIndices(Module& module, ValueId address, uint32_t line) {
  TypeId type = module.constants.contents(address).sourceType;
  const std::span<const ValueId> operands = module.constants.operands(address);
  int64_t offset = 0;
  for (size_t position = 1; position < operands.size(); ++position) {
    const Relocatable index = evaluateRelocatable(module, operands[position], line);
    if (index.added || index.subtracted) {
      refuseInitializer(line);
    }
    const auto number = static_cast<uint64_t>(index.offset);
    offset = wrappingAdd(offset, static_cast<int64_t>(position == 1 ? module.layout.allocationSize(type) * number
                                                                    : module.layout.partOffset(type, number)));
    type = position == 1 ? type : module.types.part(type, number);
  }
  return offset;
}

}  // namespace

Relocatable evaluateRelocatable(Module& module, ValueId constant, uint32_t line) {
  const std::span<const ValueId> operands = module.constants.operands(constant);
  if (module.types.isAnyVector(module.constants.type(constant))) {
    refuseInitializer(line);
  }
  switch (module.constants.kind(constant)) {
    case ConstantKind::Integer:
    case ConstantKind::Float: {
      const WideInteger bits = module.constants.bits(constant);
      return {.offset = bits.width() <= 64 ? bits.signedLow64() : static_cast<int64_t>(bits.low64())};
    }
    case ConstantKind::Zero:
    case ConstantKind::Undef:
    case ConstantKind::Poison:
      return {};
    case ConstantKind::Global:
    case ConstantKind::BlockAddress:
      return {.added = constant};
    case ConstantKind::DsoLocalEquivalent:
    case ConstantKind::NoCfi:
      return evaluateRelocatable(module, operands[0], line);
    case ConstantKind::Expression:
      break;
    default:
      refuseInitializer(line);
  }
  const Opcode opcode = module.constants.contents(constant).opcode;
  Relocatable result = evaluateRelocatable(module, operands[0], line);
  if (opcode == Opcode::GetElementPtr) {
    result.offset = wrappingAdd(result.offset, evaluateIndices(module, constant, line));
  } else if (opcode == Opcode::Add || opcode == Opcode::Sub) {
    Relocatable right = evaluateRelocatable(module, operands[1], line);
    right = opcode == Opcode::Sub ? Relocatable{right.subtracted, right.added, wrappingNegate(right.offset)} : right;
    if ((result.added && right.added) || (result.subtracted && right.subtracted)) {
      refuseInitializer(line);
    }
    result = {result.added ? result.added : right.added, result.subtracted ? result.subtracted : right.subtracted,
              wrappingAdd(result.offset, right.offset)};
  } else if (!isCast(opcode)) {
    refuseInitializer(line);
  } else if (!result.added && !result.subtracted) {
    const auto from = static_cast<uint32_t>(module.layout.sizeInBits(module.constants.type(operands[0])));
    const auto to =
        static_cast<uint32_t>(std::min<uint64_t>(module.layout.sizeInBits(module.constants.type(constant)), 64));
    result.offset = signExtend(static_cast<uint64_t>(result.offset) & lowMask(from), to);
  }
  return result.added == result.subtracted ? Relocatable{.offset = result.offset} : result;
}

void refuseInitializer(uint32_t line) {
  failUnsupported("no linker can compute this initializer", line);
}

}  // namespace passlens
