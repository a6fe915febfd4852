// Looks back from each load, over a bounded number of accesses, for its value on every path.
#pragma once

#include "core/analysis/alias.h"
#include "core/transform/editor.h"
#include "core/transform/ssa_repair.h"

namespace passlens {

// It is shown the blocks in the dominators' preorder, and changes no edge.
class LoadEliminator : Editor {
 public:
  LoadEliminator(Function& function, PassContext& context);

  void enter(BlockId block);
  // Takes a plain load or store, and says whether it removed it.
  bool visit(ValueId access);

 private:
  enum class Finding : uint8_t { Nothing, Value, Clobber };

  // A value that memory holds at the end of a block, as the load or store that shows it.
  struct Source {
    BlockId block;
    ValueId access;
  };

  Finding scan(ValueId& access, ValueId load, const Location& location, uint32_t& budget);
  bool search(BlockId start, ValueId load, ValueId anchor, const Location& location, uint32_t& budget);
  ValueId valueOf(ValueId access, ValueId load);
  bool eliminateLoad(ValueId load, ValueId anchor);
  bool eliminateAcrossPhis(ValueId load, const Location& location);
  std::optional<Location> locationOnEdge(Location location, BlockId from, BlockId to);
  bool startsItsBlock(ValueId load) const;
  ValueId loadAtEnd(BlockId block, ValueId load, const Address& address);

  AliasAnalysis alias_;
  SsaRepair repair_;
  const DominatorTree& dominators_;
  IntegerMap<bool> accessed_;
  bool isAtLoopHeader_ = false;
  // Each block's loads and writes, as a list from its end.
  IdVector<BlockId, ValueId> lastAccess_;
  IdVector<ValueId, ValueId> earlierAccess_;
  IdVector<BlockId, uint32_t> visits_;
  uint32_t visit_ = 0;
  std::vector<Source> sources_;
};

}  // namespace passlens
