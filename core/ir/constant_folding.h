// Computes the result of an operation whose operands are constants.
#pragma once

#include <optional>

#include "core/ir/instruction.h"
#include "core/ir/module.h"
#include "core/support/exact_float.h"

namespace passlens {

// The result of a pure opcode or of an intrinsic that only computes, or no id if it is not known. The operands are the
// instruction's own, so a call's begin with the callee. Undefined behaviour, such as a division by zero, gives poison.
ValueId foldConstant(Function& function, const Instruction& header, std::span<const ValueId> operands);

// The scalar core, which works on the bits of integers and floats.

struct FoldedScalar {
  enum class Kind : uint8_t { Value, Poison, UndefinedBehaviour, Unknown };

  // NOLINTBEGIN(google-explicit-constructor): each is a complete answer.
  FoldedScalar(WideInteger value) : bits(std::move(value)) {}
  FoldedScalar(Kind outcome) : kind(outcome) {}
  // NOLINTEND(google-explicit-constructor)

  Kind kind = Kind::Value;
  WideInteger bits;
  // The second result of a `with.overflow` intrinsic.
  bool overflow = false;
};

// One lane of arithmetic, a comparison, a cast between numbers, or an intrinsic that works lane by lane. No operand is
// poison, and a call's do not include the callee. The types are those of a lane of the first operand and of the result.
FoldedScalar foldScalar(const TypeStore& types, const Instruction& header, TypeId operandType, TypeId resultType,
                        std::span<const WideInteger> operands);
// The operation with which a `vector.reduce` intrinsic combines two lanes; nothing for any other intrinsic.
std::optional<Instruction> reductionStep(Intrinsic intrinsic);
bool compareIntegers(Predicate predicate, const WideInteger& left, const WideInteger& right);

constexpr FloatFormat formatOf(TypeId floatType) {
  return static_cast<FloatFormat>(floatType.index - kHalf.index);
}

}  // namespace passlens
