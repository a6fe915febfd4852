// The operations that a machine has. One table says both what is legal and which instruction does it, so the legalizer
// cannot leave selection anything that it lacks.
#pragma once

#include <span>
#include <vector>

#include "core/ir/function.h"

namespace passlens {

// A bit for each of the types that every module has.
using TypeSet = uint32_t;

constexpr TypeSet typeBit(TypeId type) {
  return type.index < 32 ? 1U << type.index : 0;
}

// Pointers of every address space too.
constexpr TypeSet kAnyType = ~0U;

// The width of the narrowest vector register, on every machine that has any.
constexpr uint32_t kNarrowVectorBits = 128;

// An instruction whose types are all legal.
struct Operation {
  Operation(const Function& owner, ValueId subject);

  const Instruction& header() const { return function[instruction]; }
  ValueId operand(uint32_t index) const { return function.operand(instruction, index); }

  const Function& function;
  ValueId instruction;
  // That of its first operand that is not a callee, a condition or an address.
  TypeId operandType;
  // That of its result; for a comparison, an overflow intrinsic or one that makes no vector of a vector, that of its
  // operands.
  TypeId type;
};

// An opcode, or else an intrinsic.
class OperationKind {
 public:
  static constexpr uint32_t kCount = kOpcodeCount + std::size(kIntrinsicFamilies);

  // NOLINTBEGIN(google-explicit-constructor): a row starts with either.
  constexpr OperationKind(Opcode opcode) : index(static_cast<uint8_t>(opcode)) {}
  constexpr OperationKind(Intrinsic intrinsic) : index(kOpcodeCount + static_cast<uint8_t>(intrinsic)) {}
  // NOLINTEND(google-explicit-constructor)

  uint32_t index;
};

struct Selection {
  // The target's selector has code of its own for it.
  static constexpr uint16_t kByHand = 0;

  OperationKind kind;
  // The scalars that it takes, and the elements of the vectors.
  TypeSet scalars = 0;
  TypeSet lanes = 0;
  uint16_t instruction = kByHand;
  // The target's own: how the instruction takes its operands.
  uint8_t form = 0;
  // The processor must have them all.
  uint64_t features = 0;
  // For what the types do not say, such as a predicate or a mask.
  bool (*accepts)(const Operation& operation) = nullptr;
  // Where an instruction carries its own.
  std::string_view spelling;
  // For the vectorizers: how many simple instructions it takes on one register.
  uint8_t cost = 1;
};

// It is asked about arithmetic on floats and vectors, divisions, comparisons of floats and vectors, conversions,
// selects, shuffles, atomic updates and arithmetic intrinsics. Every machine has the other operations on words.
class SelectionTable {
 public:
  SelectionTable() = default;
  // The rows serve vectors wider than `kNarrowVectorBits` only where the element is among `wideLanes`.
  SelectionTable(std::span<const Selection> rows, uint64_t features, TypeSet wideLanes = 0);

  // The first row that fits. Null if the operation is not legal.
  const Selection* find(const Operation& operation) const;

  // Whether a row takes some vectors of this element, in the narrowest registers or in wider ones.
  bool takes(OperationKind kind, TypeId element) const { return findOnLanes(kind, element, false) != nullptr; }
  // The first such row; if asked, the first that takes them whatever the operands are.
  const Selection* findOnLanes(OperationKind kind, TypeId element, bool isUnconditional) const;
  bool takesWide(OperationKind kind, TypeId element) const {
    return (wideLanes_ & typeBit(element)) != 0 && takes(kind, element);
  }

 private:
  TypeSet wideLanes_ = 0;
  // By kind, and where each kind's start.
  std::vector<const Selection*> rows_;
  std::vector<uint16_t> starts_ = std::vector<uint16_t>(OperationKind::kCount + 1);
};

}  // namespace passlens
