// Finds a constant or an existing value that an instruction equals. It makes no instruction, so any pass may ask.
#pragma once

#include "core/analysis/value_facts.h"
#include "core/transform/pass_context.h"

namespace passlens {

// False for the many instructions of which a glance shows that there is none.
inline bool maySimplify(const Function& function, ValueId instruction) {
  const Instruction& header = function[instruction];
  if (header.opcode == Opcode::Load) {
    return isConstant(function.operand(instruction, 0));
  }
  if (header.opcode == Opcode::GetElementPtr) {
    // Only a constant address folds, or one that stays where it is.
    const ValueId last = function.operand(instruction, header.operandCount - 1);
    return header.operandCount == 1 ||
           (isConstant(last) && (header.operandCount > 2 || header.sourceType() != kI8 ||
                                 isConstant(function.operand(instruction, 0)) || function.constants().isZero(last)));
  }
  return isPure(header.opcode) || header.opcode == Opcode::Phi ||
         (header.opcode == Opcode::Call && function.intrinsic(instruction) != Intrinsic::None &&
          !isLifetimeMarker(function.intrinsic(instruction)));
}

// No id if there is none, and never the instruction itself.
ValueId simplifyInstruction(Function& function, PassContext& context, ValueId instruction);
// Whether two instructions do the same to the same operands, whatever their flags.
bool isSameOperation(const Function& function, ValueId left, ValueId right);

}  // namespace passlens
