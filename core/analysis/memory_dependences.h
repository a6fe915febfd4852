// Which write a read or a write last depends on. All of memory is one variable in SSA form: each instruction that may
// write makes a new state of it, and a join at which different states meet makes a merge. One walker goes back through
// the states, past the writes that miss a place, and past a merge if every path from the join's dominator misses it.
//
// It lasts through edits that change no edge, and that move or make no write, except as `noteReplacement` says.
#pragma once

#include <string>

#include "core/analysis/alias.h"
#include "core/analysis/dominators.h"

namespace passlens {

using MemoryState = Id<struct MemoryStateTag>;

class MemoryDependences : FunctionView {
 public:
  // Memory as the function finds it.
  static constexpr MemoryState kOnEntry{0};

  MemoryDependences(Function& function, const FlowGraph& graph, const DominatorTree& dominators);

  AliasAnalysis& alias() { return alias_; }

  // Of any instruction that may read or write. No id for another, or in an unreachable block.
  MemoryState before(ValueId access) const { return before_.lookup(access); }
  MemoryState atStart(BlockId block) const { return ends_[block].first; }
  MemoryState atEnd(BlockId block) const { return ends_[block].second; }
  // No id for a merge, or on entry.
  ValueId writeOf(MemoryState state) const { return states_[state].write; }
  // No id on entry.
  BlockId blockOf(MemoryState state) const { return states_[state].block; }
  // Of two states that both dominate some point.
  bool isNewer(MemoryState state, MemoryState other) const { return states_[state].depth > states_[other].depth; }

  // The newest state, from `start` back to `oldest`, that may have changed the place: a write that may hit it, or a
  // merge with such a write on some path. A walk that grows too long ends where it is.
  MemoryState lastChange(MemoryState start, const Location& location, MemoryState oldest = kOnEntry);
  // Likewise for all that a call reads.
  MemoryState lastChangeForCall(MemoryState start, ValueId call, MemoryState oldest = kOnEntry);
  bool isUnchanged(MemoryState from, MemoryState to, const Location& location) {
    return !isNewer(lastChange(to, location, from), from);
  }
  // Whether a trip of the loop may change what a load or a call reads.
  bool changesInLoop(BlockId header, ValueId reader);
  // The write that stopped the last walk; no id if it was too long.
  ValueId obstacle() const { return obstacle_; }
  // How many states it looked at.
  uint32_t stepsTaken() const { return allowance_ - budget_; }
  // The bytes hold nothing yet: they are of a slot that nothing has written since its life began.
  bool isFresh(MemoryState change, const Location& location) const;
  // Why the last walk ended in this state, as "depends on the store to %p on line 7".
  std::string explain(MemoryState change) const;

  // A new access takes the place of an old one, or, if it only reads, stands where memory has this state.
  void noteReplacement(ValueId old, ValueId fresh);
  void noteRead(ValueId read, MemoryState state) { before_.grownTo(read) = state; }

 private:
  struct State {
    ValueId write;
    BlockId block;
    // Before the write, or at the end of the join's dominator.
    MemoryState earlier;
    uint32_t depth = 0;
    uint32_t visit = 0;
  };

  // What a walk asks about: a place, or else what a call reads.
  struct Query {
    const Location* location = nullptr;
    ValueId call;
  };

  MemoryState add(ValueId write, BlockId block, MemoryState earlier);
  MemoryState walk(MemoryState start, Query query, MemoryState oldest);
  bool isHit(ValueId write, const Query& query);
  bool isCallHit(ValueId write, const Query& query);
  bool isHitOnWayTo(MemoryState merge, Query query);

  const FlowGraph& graph_;
  const DominatorTree& dominators_;
  AliasAnalysis alias_;
  IdVector<MemoryState, State> states_;
  IdVector<ValueId, MemoryState> before_;
  IntegerMap<MemoryState> stateOfCopy_;
  IdVector<BlockId, std::pair<MemoryState, MemoryState>> ends_;
  std::vector<MemoryState> pending_;
  uint32_t visit_ = 0;
  uint32_t allowance_ = 0;
  uint32_t budget_ = 0;
  ValueId obstacle_;
};

}  // namespace passlens
