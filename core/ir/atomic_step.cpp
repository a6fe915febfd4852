#include "core/ir/atomic_step.h"

#include "core/ir/builder.h"

namespace passlens {

ValueId buildUpdatedValue(Builder& builder, AtomicOperation operation, ValueId old, ValueId operand) {
  const TypeId type = builder.function().type(old);
  if (const std::optional<Instruction> step = atomicStep(operation)) {
    const ValueId result = step->opcode == Opcode::Call
                               ? builder.intrinsic(static_cast<Intrinsic>(step->variant), type, {old, operand})
                               : builder.binary(step->opcode, old, operand);
    return operation == AtomicOperation::Nand ? builder.bitwiseNot(result) : result;
  }
  switch (operation) {
    case AtomicOperation::Exchange:
      return operand;
    case AtomicOperation::UIncrementWrap: {
      const ValueId wraps = builder.compare(Predicate::Uge, old, operand);
      return builder.select(wraps, builder.function().constants().zero(type), builder.binary(Opcode::Add, old, 1));
    }
    case AtomicOperation::UDecrementWrap: {
      const ValueId less = builder.binary(Opcode::Sub, old, 1);
      return builder.select(builder.compare(Predicate::Uge, less, operand), operand, less);
    }
    default: {
      const ValueId fits = builder.compare(Predicate::Uge, old, operand);
      return builder.select(fits, builder.binary(Opcode::Sub, old, operand), old);
    }
  }
}

}  // namespace passlens
