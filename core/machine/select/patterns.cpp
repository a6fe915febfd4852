#include "core/machine/select/patterns.h"

namespace passlens {

bool hasUniformAmount(const Operation& shift) {
  ConstantStore& constants = shift.function.constants();
  return constants.isSmallInteger(constants.splatValue(shift.operand(1)));
}

bool keepsItsShape(const Operation& shuffle) {
  return shuffle.type == shuffle.operandType;
}

bool doublesItsLanes(const Operation& widening) {
  const TypeStore& types = widening.function.types();
  return types.bits(types.element(widening.type)) == 2 * types.bits(types.element(widening.operandType));
}

bool dependsOnItsOperands(const Operation& comparison) {
  return comparison.header().predicate() != Predicate::FFalse && comparison.header().predicate() != Predicate::FTrue;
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

}  // namespace passlens
