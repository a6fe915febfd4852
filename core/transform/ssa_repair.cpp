// Every live block starts as a possible phi. Those that merge only one value forward to it, and the rest are made.
#include "core/transform/ssa_repair.h"

#include "core/ir/builder.h"

namespace passlens {

void SsaRepair::startVariable(ValueId model, ValueId initial) {
  if (entries_.size() < function_.blockLimit()) {
    entries_.grownTo(BlockId(function_.blockLimit()));
  }
  ++variable_;
  model_ = model;
  initial_ = initial;
  open_.clear();
  phis_.clear();
}

SsaRepair::Entry& SsaRepair::touch(BlockId block) {
  Entry& entry = entries_[block];
  if (entry.variable != variable_) {
    entry = {variable_};
  }
  return entry;
}

void SsaRepair::need(BlockId block) {
  const auto enter = [&](BlockId next) {
    if (!std::exchange(touch(next).isLive, true)) {
      stack_.emplace_back(next, function_[next].firstUse);
    }
  };
  enter(block);
  while (!stack_.empty()) {
    const auto [current, edge] = stack_.back();
    if (!edge) {
      open_.push_back(current);
      stack_.pop_back();
      continue;
    }
    stack_.back().second = function_[edge].next;
    if (const BlockId source = blockOf(function_[edge].user); !touch(source).atEnd) {
      enter(source);
    }
  }
}

ValueId SsaRepair::resolve(ValueId value) {
  ValueId root = value;
  while (isBlockValue(root) && entries_[asBlock(root)].atStart) {
    root = entries_[asBlock(root)].atStart;
  }
  while (value != root) {
    value = std::exchange(entries_[asBlock(value)].atStart, root);
  }
  return root;
}

void SsaRepair::forwardIfTrivial(BlockId block) {
  ValueId only;
  for (const BlockId source : function_.predecessors(block)) {
    const ValueId value = valueAtEnd(source);
    if (value != asValue(block) && value != only) {
      if (only) {
        return;
      }
      only = value;
    }
  }
  entries_[block].atStart = only ? only : initial_;
}

void SsaRepair::solve() {
  blocksWalked_ += open_.size();
  // A nest of loops resolves from the inside out, so every other round goes backward. What is left gets a phi that may
  // be needless.
  constexpr uint32_t kMostRounds = 16;
  size_t before = open_.size() + 1;
  for (uint32_t round = 0; round < kMostRounds && open_.size() < before; ++round) {
    before = open_.size();
    for (size_t step = 0; step < before; ++step) {
      forwardIfTrivial(open_[round % 2 == 0 ? step : before - 1 - step]);
    }
    std::erase_if(open_, [&](BlockId block) { return static_cast<bool>(entries_[block].atStart); });
  }
  Builder builder(function_);
  builder.setOrigin(model_);
  for (const BlockId block : open_) {
    phis_.push_back(builder.phi(block, typeOf(initial_)));
    function_[phis_.back()].name = function_[model_].name;
    entries_[block].atStart = phis_.back();
  }
  for (const ValueId phi : phis_) {
    for (const BlockId source : function_.predecessors(blockOf(phi))) {
      function_.addIncoming(phi, valueAtEnd(source), source);
    }
  }
}

}  // namespace passlens
