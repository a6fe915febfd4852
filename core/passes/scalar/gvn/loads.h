// Finds the value of a load: in the write on which it depends, in an earlier load, or in one of those on every path.
#pragma once

#include "core/analysis/memory_dependences.h"
#include "core/passes/scalar/gvn/edge_code.h"
#include "core/transform/ssa_repair.h"

namespace passlens {

// It is shown the blocks in the dominators' preorder, and changes no edge.
class LoadEliminator : Editor {
 public:
  LoadEliminator(Function& function, PassContext& context, EdgeCode& edgeCode)
      : Editor(function, context), edgeCode_(edgeCode), repair_(function), dominators_(context.dominators()) {}

  void enter(BlockId block);
  // Takes a plain load, store or bulk access, and says whether it removed it.
  bool visit(ValueId access);
  // Whether a call that only reads finds memory as an equal one that dominates it did.
  bool readsTheSame(ValueId earlier, ValueId call);

 private:
  // An instruction that shows what some bytes hold; those wanted start so far into its own.
  struct Source {
    ValueId access;
    uint64_t offset = 0;
    // At whose end that is so.
    BlockId block;

    explicit operator bool() const { return static_cast<bool>(access); }
  };

  struct LoadRecord {
    uint32_t key = 0;
    ValueId earlierInBlock;
    // Among the visited loads of one key.
    ValueId earlierTwin;
  };

  MemoryDependences& memory();
  static uint32_t keyOf(const Address& address);
  bool isTwin(ValueId other, ValueId load, const Location& location);
  Source offerOf(MemoryState change, ValueId load, const Location& location);
  Source findAbove(BlockId block, MemoryState state, ValueId load, const Location& location);
  ValueId lastTwinIn(BlockId block, ValueId load, const Location& location);
  std::optional<Source> findWithin(BlockId block, ValueId load, const Location& location);
  bool search(BlockId start, ValueId load, const Location& location);
  ValueId valueOf(const Source& source, ValueId load);
  bool eliminateAtJoin(ValueId load, const Location& location);
  bool eliminateAcrossPhis(ValueId load, const Location& location);
  std::optional<Location> locationOnEdge(Location location, BlockId from, BlockId to);
  ValueId loadOnEdge(BlockId source, ValueId load, const Address& address);
  void reportJoin(ValueId load, BlockId lacking) const;

  EdgeCode& edgeCode_;
  SsaRepair repair_;
  const DominatorTree& dominators_;
  std::optional<MemoryDependences> memory_;
  bool isAtLoopHeader_ = false;
  // By key, the places that were accessed, with the latest load of each; and the bases of writes that may hold others.
  IntegerMap<ValueId> latestLoad_;
  IntegerMap<uint64_t> widestWrite_;
  IdVector<ValueId, LoadRecord> loads_;
  // A block's loads are listed when it is first searched.
  IdVector<BlockId, std::optional<ValueId>> lastLoad_;
  IdVector<BlockId, uint32_t> visits_;
  uint32_t visit_ = 0;
  uint32_t budget_ = 0;
  std::vector<Source> sources_;
};

}  // namespace passlens
