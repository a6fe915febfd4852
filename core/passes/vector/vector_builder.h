// Makes vector instructions, and adds up what they cost. A trial makes none, and gives constants of the right types in
// their place. So the code that is priced is the code that is built.
#pragma once

#include "core/analysis/function_view.h"
#include "core/ir/builder.h"
#include "core/passes/vector/costs.h"

namespace passlens::vectorize {

using Lanes = SmallVector<int32_t, 32>;

// `count` lanes from `first`, `stride` apart.
Lanes laneSequence(int32_t first, int32_t stride, uint32_t count);

class VectorBuilder : FunctionView {
 public:
  VectorBuilder(Function& function, const MachineDescription& machine, bool isTrial)
      : FunctionView(function), costs(function.types(), machine), builder_(function), isTrial_(isTrial) {}

  bool isTrial() const { return isTrial_; }
  void setPosition(Position position) { builder_.setPosition(position); }
  // The scalars that the next instructions stand for. The first gives the line.
  void setOrigins(std::span<const ValueId> scalars);
  void setOrigin(ValueId scalar) { setOrigins({&scalar, 1}); }
  // Gives a new instruction the name of a scalar, with a suffix.
  ValueId named(ValueId vector, ValueId scalar);

  // A lanewise operation with the header's opcode, predicate or intrinsic, and flags. A cast has the header's type.
  ValueId apply(const Instruction& header, std::span<const ValueId> operands);
  ValueId apply(const Instruction& header, std::initializer_list<ValueId> operands) {
    return apply(header, {operands.begin(), operands.size()});
  }
  ValueId binary(Opcode opcode, ValueId left, ValueId right) { return apply({.opcode = opcode}, {left, right}); }
  ValueId compare(Predicate predicate, ValueId left, ValueId right);
  ValueId select(ValueId mask, ValueId whenSet, ValueId otherwise);
  // It costs nothing, since a comparison or a select takes it in.
  ValueId invert(ValueId mask);
  ValueId resize(ValueId value, uint32_t bits, bool isSigned);

  ValueId splat(ValueId scalar, uint32_t lanes);
  ValueId extract(ValueId vector, uint32_t lane);
  ValueId insert(ValueId vector, ValueId scalar, uint32_t lane);
  // No id for the second stands for poison.
  ValueId shuffle(ValueId first, ValueId second, std::span<const int32_t> lanes);
  // One member of the interleaved vectors that a load gave, and the reverse.
  ValueId deinterleave(ValueId all, uint32_t member, uint32_t factor);
  ValueId interleave(std::span<const ValueId> members);
  // The operation that a reduction repeats, and what that leaves any value as it is with; or no id if the operation
  // does so with the value itself.
  static Instruction stepOf(Intrinsic reduction, uint32_t flags);
  ValueId identityOf(Intrinsic reduction, TypeId type, uint32_t flags) const;
  ValueId reduce(Intrinsic reduction, ValueId vector, uint32_t flags);

  ValueId phi(BlockId block, TypeId type);
  // Scalar work that an addressing mode mostly does.
  ValueId address(const Instruction& header, std::span<const ValueId> operands);
  ValueId offset(ValueId pointer, int64_t bytes);
  // With no id for the mask, every lane.
  ValueId load(TypeId type, ValueId pointer, uint64_t alignment, ValueId mask = {});
  void store(ValueId value, ValueId pointer, uint64_t alignment, ValueId mask = {});

  VectorCosts costs;
  uint32_t cost = 0;

 private:
  Spread spreadOf(ValueId operand) const;
  template <typename Build>
  ValueId make(TypeId type, uint32_t price, Build build) {
    cost += price;
    return isTrial_ ? constants_.undef(type) : derived(build());
  }
  ValueId derived(ValueId instruction);

  Builder builder_;
  SmallVector<ValueId, 8> origins_;
  // In it, `undef` stands for any value, and `poison` for one that is the same in all lanes.
  bool isTrial_;
};

}  // namespace passlens::vectorize
