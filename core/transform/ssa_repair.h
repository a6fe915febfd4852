// Puts a variable with several definitions into SSA form. It walks back from the uses, so it needs no dominator tree,
// works in any graph, and takes time in proportion to the blocks where the variable is live.
#pragma once

#include "core/analysis/function_view.h"

namespace passlens {

// One object serves variable after variable.
class SsaRepair : FunctionView {
 public:
  using FunctionView::FunctionView;

  // New phis take their name and line from `model`. `initial` is the value where no definition reaches.
  void startVariable(ValueId model, ValueId initial);
  // The value at the end of a block. All of these come before any question.
  void define(BlockId block, ValueId value) { touch(block).atEnd = value; }
  // Announces a block that will be asked about.
  void need(BlockId block);
  // Makes the phis, after which the two questions below can be asked of the needed blocks.
  void solve();
  ValueId valueAtStart(BlockId block) { return resolve(asValue(block)); }
  std::span<const ValueId> newPhis() const { return phis_; }
  // The live blocks of all variables so far.
  uint64_t blocksWalked() const { return blocksWalked_; }

 private:
  // A block as a value stands for the variable at that block's start.
  struct Entry {
    uint32_t variable = 0;
    bool isLive = false;
    ValueId atStart;
    ValueId atEnd;
  };

  Entry& touch(BlockId block);
  ValueId resolve(ValueId value);
  ValueId valueAtEnd(BlockId block) { return resolve(entries_[block].atEnd ? entries_[block].atEnd : asValue(block)); }
  void forwardIfTrivial(BlockId block);

  IdVector<BlockId, Entry> entries_;
  uint32_t variable_ = 0;
  uint64_t blocksWalked_ = 0;
  ValueId model_;
  ValueId initial_;
  // The live blocks, each after its predecessors where cycles allow.
  std::vector<BlockId> open_;
  std::vector<std::pair<BlockId, UseId>> stack_;
  std::vector<ValueId> phis_;
};

}  // namespace passlens
