// Turns accesses through a select or a phi of pointers into accesses of each pointer, so that a slot among them can
// leave memory. `std::max` of two locals is the usual case.
#pragma once

#include "core/transform/editor.h"

namespace passlens {

class ChoiceUnfolder : Editor {
 public:
  using Editor::Editor;

  // Whether all that uses the choice is a few plain loads and stores, at constant offsets.
  bool canUnfold(ValueId choice);
  // It may add blocks. Of a phi's pointers it takes out one that points into the slot, and leaves a phi of the others.
  void unfold(ValueId choice, ValueId slot);

 private:
  struct Access {
    ValueId instruction;
    int64_t offset;
  };

  bool collectAccesses(ValueId choice);
  bool walksThroughMemory(ValueId phi) const;
  ValueId solePointer(ValueId phi) const;
  ValueId asSelect(ValueId phi, ValueId slot);
  void unfoldAccess(const Access& access, ValueId select);
  void branchAround(ValueId access, ValueId condition, ValueId whenTrue, ValueId whenFalse);

  SmallVector<Access> accesses_;
  // Address arithmetic, each after its operand.
  SmallVector<ValueId> steps_;
  // Splitting a block takes time in proportion to its length.
  uint32_t branchesLeft_ = 64;
};

}  // namespace passlens
