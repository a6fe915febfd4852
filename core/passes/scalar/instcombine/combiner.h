// Rewrites small patterns of instructions as simpler or more usual ones, until none is left. It changes no edge.
// The usual forms: constants stand on the right, comparisons with a constant are strict, and a getelementptr adds
// either one scaled index or, last in its chain, a constant number of bytes.
#pragma once

#include "core/analysis/known_bits.h"
#include "core/support/bit_set.h"
#include "core/transform/editor.h"

namespace passlens {

class Combiner : Editor {
 public:
  Combiner(Function& function, PassContext& context) : Editor(function, context), builder_(function) {}
  bool run();

 private:
  void enqueue(ValueId value);
  void noteAbsorbed(std::span<const ValueId> oldOperands, ValueId heir) const;
  void visit(ValueId value);
  void discard(ValueId value);

  // Each rule returns what replaces the instruction; or the instruction, if it was changed in place; or no id.
  ValueId combine(ValueId value);
  ValueId foldIntoChoice(ValueId value);

  // arithmetic.cpp
  ValueId combineInteger(ValueId value);
  ValueId combineAdd(ValueId value, ValueId left, ValueId right);
  ValueId combineSubtract(ValueId value, ValueId left, ValueId right);
  ValueId combineMultiply(ValueId value, ValueId left, ValueId right);
  ValueId combineDivision(ValueId value, ValueId left, ValueId right);
  ValueId combineShift(ValueId value, ValueId left, ValueId right);
  ValueId combineFloat(ValueId value, ValueId left, ValueId right);

  // bitwise.cpp
  ValueId combineBitwise(ValueId value, ValueId left, ValueId right);
  ValueId combineMask(ValueId value, ValueId left, uint64_t mask);
  ValueId combineFunnelShift(ValueId up, ValueId down);
  ValueId combineBytes(ValueId value);
  ValueId combineConditions(bool isAnd, ValueId left, ValueId right);
  // An existing value with the same bits where the mask is set, or no id.
  ValueId withSameBits(ValueId value, uint64_t mask);

  // comparisons.cpp
  ValueId combineComparison(ValueId value, ValueId left, ValueId right);
  ValueId compareWithNumber(ValueId value, ValueId left, uint64_t bound);
  ValueId testEquality(Predicate predicate, ValueId left, uint64_t bound);
  ValueId combineSelect(ValueId value, ValueId condition, ValueId whenTrue, ValueId whenFalse);
  ValueId combineExtreme(ValueId condition, ValueId whenTrue, ValueId whenFalse);

  // casts.cpp
  ValueId combineCast(ValueId value, ValueId source, TypeId type);
  ValueId combineTruncation(ValueId value, ValueId source, TypeId type);

  // memory.cpp
  ValueId combineElementPointer(ValueId value);
  ValueId combineIndex(ValueId value, ValueId base, ValueId index, TypeId element);
  ValueId combineCall(ValueId value);
  ValueId combineBulkAccess(ValueId value);

  KnownBits known(ValueId value) const { return knownBits(function_, value); }
  ValueId emit(Opcode kind, ValueId left, ValueId right, uint32_t flags = 0) {
    return builder_.binary(kind, left, right, flags);
  }
  ValueId emit(Opcode kind, ValueId left, uint64_t right, uint32_t flags = 0) {
    return emit(kind, left, numberLike(left, right), flags);
  }
  ValueId compare(Predicate predicate, ValueId left, uint64_t right) {
    return builder_.compare(predicate, left, numberLike(left, right));
  }
  ValueId withOperand(ValueId value, uint32_t index, ValueId replacement);
  ValueId withOperandsSwapped(ValueId value, uint32_t first);
  // What a rule returns for an instruction without a result that is no longer needed.
  ValueId nothing() const { return constants_.poison(kVoid); }

  Builder builder_;
  std::vector<ValueId> pending_;
  // Those that are pending, or that the sweep has yet to reach, or that are unreachable.
  BitSet waiting_;
  uint32_t count_ = 0;
};

}  // namespace passlens
