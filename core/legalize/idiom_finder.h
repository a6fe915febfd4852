// What the recognizers of vector idioms share.
#pragma once

#include "core/analysis/facts.h"
#include "core/description/machine_description.h"
#include "core/transform/editor.h"

namespace passlens::legalize {

// Both operands of an operation are extensions from lanes of this many bits.
struct Narrowing {
  uint32_t bits = 0;
  bool isSigned = false;

  explicit operator bool() const { return bits != 0; }
};

class IdiomFinder : protected Editor {
 public:
  IdiomFinder(Function& function, const MachineDescription& machine, PassContext& context)
      : Editor(function, context), machine_(machine), builder_(function) {}

 protected:
  bool isInRegisters(TypeId type) const {
    return types_.isVector(type) && types_.lanes(type) > 1 &&
           (machine_.legalVectorElements & typeBit(types_.element(type))) != 0;
  }
  bool takes(OperationKind kind, uint32_t bits) const { return machine_.selections.takes(kind, types_.integer(bits)); }
  uint32_t laneBits(ValueId vector) const { return types_.bits(types_.scalar(typeOf(vector))); }
  uint32_t lanesOf(ValueId vector) const { return types_.lanes(typeOf(vector)); }
  TypeId shaped(ValueId vector, uint32_t bits) const {
    return types_.withElement(typeOf(vector), types_.integer(bits));
  }
  // The number in every lane of a constant, sign-extended.
  std::optional<int64_t> uniformNumber(ValueId vector) const;
  // The scalar that a shuffle has put in every lane.
  ValueId splatScalar(ValueId vector) const;
  Facts factsOfLanes(ValueId vector) const;
  bool fits(ValueId vector, uint32_t bits, bool isSigned) const;
  // The narrowest lanes that both values come from at no cost.
  Narrowing narrowingOf(ValueId left, ValueId right) const;
  // The lanes that such a value comes from.
  ValueId narrowed(ValueId vector, uint32_t bits);
  ValueId callOnNarrowed(Intrinsic intrinsic, TypeId type, ValueId left, ValueId right, uint32_t bits);
  // The instructions that die with `root` have their work done by its replacement.
  void replace(ValueId root, ValueId replacement, std::string_view idiom);

  const MachineDescription& machine_;
  Builder builder_;
  bool changed_ = false;
};

// vector_totals.cpp: where only the sum of a vector's lanes matters, instructions that add neighbours may serve.
bool regroupTotals(Function& function, const MachineDescription& machine, PassContext& context,
                   std::span<const ValueId> reductions);

}  // namespace passlens::legalize
