// Applies the rules, and the rewrites that are written in C++, until none is left to apply. It changes no edge.
// The usual forms: constants stand on the right, comparisons with a constant are strict, and a getelementptr adds
// either one scaled index or, last in its chain, a constant number of bytes.
#pragma once

#include "core/support/bit_set.h"
#include "core/transform/rule_editor.h"

namespace passlens {

class Combiner : RuleEditor {
 public:
  Combiner(Function& function, PassContext& context)
      : RuleEditor(function, context), builder_(function), facts_(function) {}

  bool run();

 private:
  using Method = ValueId (Combiner::*)(ValueId value);
  struct Attempt {
    Rewrite rewrite;
    Method method;
  };

  void enqueue(ValueId value);
  void noteAbsorbed(std::span<const ValueId> oldOperands, ValueId heir) const;
  bool needsVisit(ValueId value);
  void visit(ValueId value);
  void visitAloud(ValueId value);
  void discard(ValueId value);

  // Each of the rest returns what replaces the instruction; or the instruction, if it was changed in place; or no id.
  ValueId rewrite(ValueId value);
  ValueId combine(ValueId value);
  ValueId firstOf(ValueId value, std::initializer_list<Attempt> attempts);
  ValueId moveConstantRight(ValueId value);

  // choices.cpp
  ValueId foldIntoChoice(ValueId value);
  bool canComputeOnEdge(ValueId value, ValueId phi, uint32_t entry);
  bool canStandBefore(ValueId arm, BlockId join) const;
  ValueId chooseOnEdges(ValueId select);
  ValueId sinkThroughPhi(ValueId phi);
  ValueId findTwinPhi(ValueId phi);

  // aggregates.cpp
  ValueId splitAggregate(ValueId value);
  ValueId findSourceOfParts(std::span<const ValueId> parts, TypeId type, BlockId source) const;
  ValueId rebuildAggregate(ValueId value);
  ValueId rebuildVector(ValueId value);

  // numbers.cpp
  ValueId combineLanes(ValueId value);
  ValueId computeInType(ValueId cast);
  bool canComputeIn(ValueId value, TypeId type, uint32_t depth, uint32_t& saved);
  ValueId emitIn(ValueId value, TypeId type);
  ValueId boundProduct(ValueId part);
  ValueId loadAsType(ValueId cast);
  ValueId chainBitcasts(ValueId cast);
  ValueId asFloat(ValueId wide) const;
  ValueId narrowFloat(ValueId cast);
  ValueId compareAsFloats(ValueId value);
  ValueId narrowExactOperation(ValueId value);
  ValueId multiplyByReciprocal(ValueId division);

  // bytes.cpp
  ValueId combineBytes(ValueId value);
  ValueId undoSwap(ValueId call);
  ValueId compareSwapped(ValueId value);

  // reversal.cpp
  ValueId findReversal(ValueId value);

  // conditions.cpp
  ValueId useImplication(ValueId value);
  ValueId joinRanges(ValueId value);
  ValueId originOfSteps(ValueId pointer);
  ValueId compareAddresses(ValueId value);

  // memory.cpp
  ValueId subtractAddresses(ValueId value);
  ValueId combineElementPointer(ValueId value);
  ValueId combineIndex(ValueId value, ValueId base, ValueId index, TypeId element);
  ValueId dropIfIdle(ValueId value);
  ValueId answerIntrinsic(ValueId value);
  ValueId combineBulkAccess(ValueId value);
  ValueId combineCall(ValueId value);

  ValueId emit(Opcode kind, ValueId left, ValueId right, uint32_t flags = 0) {
    return builder_.binary(kind, left, right, flags);
  }
  ValueId emit(Opcode kind, ValueId left, uint64_t right, uint32_t flags = 0) {
    return emit(kind, left, numberLike(left, right), flags);
  }
  ValueId withOperand(ValueId value, uint32_t index, ValueId replacement);

  Builder builder_;
  ValueFacts facts_;
  std::vector<ValueId> pending_;
  // Those that are pending, or that the sweep has yet to reach, or that are unreachable.
  BitSet waiting_;
  // What a user's rule has made, which a built-in one might only undo.
  BitSet pinned_;
  // For how many more users in a row a change at or above the instruction may matter.
  IdVector<ValueId, uint8_t> reaches_;
  uint32_t count_ = 0;
};

}  // namespace passlens
