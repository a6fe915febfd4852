// Removes blocks and edges that do nothing, and turns small branches into selects and switches into tables.
#pragma once

#include "core/support/bit_set.h"
#include "core/transform/editor.h"

namespace passlens {

class FlowSimplifier : Editor {
 public:
  using Editor::Editor;
  bool run();

 private:
  bool simplify(BlockId block);
  bool merge(BlockId block);
  bool mergeUpward(BlockId block);
  bool simplifyCalls(BlockId block);
  bool onlyResumes(BlockId pad) const;
  bool skipEmptyBlock(BlockId block);
  bool simplifyBranch(ValueId branch);
  bool isDeadEnd(BlockId block) const { return is(function_[block].first, Opcode::Unreachable); }

  // selects.cpp
  bool hoistCommonStart(ValueId branch);
  bool makeSelects(ValueId branch);
  bool joinReturns(ValueId branch);
  bool mergeStores(ValueId branch);
  bool joinConditions(ValueId branch);
  // What it costs to run the block's instructions always; very much if that is not safe.
  uint32_t speculationCost(BlockId block) const;
  void hoistBody(BlockId block, ValueId before);

  // cases.cpp
  bool gatherCases(ValueId branch);
  bool switchOnChain(ValueId branch);
  bool collectCases(ValueId test, bool truth, ValueId& subject, std::vector<uint64_t>& cases) const;

  // switches.cpp
  bool simplifySwitch(ValueId branch);
  bool branchOnOrder(ValueId branch);
  bool branchOnSelect(ValueId branch);
  ValueId computeEntry(Builder& builder, std::span<const ValueId> entries, ValueId position) const;
  bool makeTable(ValueId branch);

  BitSet loopHeaders_;
  int64_t movesLeft_ = 0;
};

}  // namespace passlens
