#include "core/machine/select/patterns.h"

namespace passlens {

bool isLegalFloatOrVector(const LegalityTable& table, const TypeStore& types, TypeId type) {
  if (!types.isVector(type)) {
    return (table.legalFloats & typeBit(type)) != 0;
  }
  return (table.legalVectorElements & typeBit(types.element(type))) != 0 &&
         types.bits(types.element(type)) * types[type].length == 128;
}

bool hasUniformConstant(const Operation& operation, uint32_t operand) {
  ConstantStore& constants = operation.function.constants();
  return constants.isSmallInteger(constants.splatValue(operation.function.operand(operation.instruction, operand)));
}

ShuffleMask shuffleMask(const Function& function, ValueId shuffle) {
  ConstantStore& constants = function.constants();
  ShuffleMask mask;
  for (uint32_t lane = 0; lane < function.types().lanes(function.type(shuffle)); ++lane) {
    const ValueId choice = constants.part(function.operand(shuffle, 2), lane);
    mask.push_back(constants.isSmallInteger(choice) ? static_cast<int32_t>(constants.unsignedValue(choice)) : -1);
  }
  return mask;
}

std::optional<uint32_t> interleavedHalf(const ShuffleMask& mask) {
  for (uint32_t half = 0; half < 2; ++half) {
    if (matchesMask(mask,
                    [&](uint32_t lane) { return (half * mask.size() / 2) + (lane / 2) + (lane % 2 * mask.size()); })) {
      return half;
    }
  }
  return std::nullopt;
}

}  // namespace passlens
