// Scalars of one block that do the same work side by side, as a tree of bundles with a lane for each.
#pragma once

#include "core/analysis/alias.h"
#include "core/passes/vector/vector_builder.h"

namespace passlens::vectorize {

using Scalars = SmallVector<ValueId, 8>;

// Two addresses with one key differ by their offsets.
struct Place {
  SmallVector<uint32_t, 8> key;
  int64_t offset = 0;

  bool sharesKey(const Place& other) const { return std::ranges::equal(key, other.key); }
};

class ScalarTree : FunctionView {
 public:
  using FunctionView::FunctionView;

  void startBlock(BlockId block);
  Place placeOf(ValueId access) const;
  // In the block as it was at the start; 0 for what has been made since.
  uint32_t positionOf(ValueId instruction) const { return positions_.lookup(instruction.index); }
  // The offset of a load that the value comes from, by which like values can be put in order.
  int64_t rankOf(ValueId value) const;

  // Whether the values are more than unlike scalars. `stores` are to become one, where the last of them stands.
  bool grow(const Scalars& values, std::span<const ValueId> stores);
  // What keeps the stores from waiting for the last, or no id. `blocked` is the one that it keeps.
  ValueId findObstacle(ValueId last, ValueId& blocked);
  // What goes with the scalars, once these users of them are gone.
  uint32_t countSavings(std::span<const ValueId> roots) const;
  // All but the loads goes before `user`.
  ValueId build(VectorBuilder& builder, ValueId user);

 private:
  enum class Kind : uint8_t { Gathered, Loaded, Extracted, Computed };

  struct Bundle {
    Kind kind = Kind::Gathered;
    Scalars scalars;
    SmallVector<uint32_t, 3> operands;
    // For loads and extractions, which element each lane takes.
    Lanes lanes;
    // For loads: how many elements are read, from the first's address, where the last stands.
    uint32_t count = 0;
    ValueId first;
    ValueId last;
  };

  uint32_t add(const Scalars& scalars, uint32_t depth);
  bool readLoads(Bundle& bundle);
  bool readExtractions(Bundle& bundle) const;
  bool readOperations(Bundle& bundle, uint32_t depth);
  uint32_t likeness(ValueId previous, ValueId next, uint32_t depth) const;
  ValueId findConflict(ValueId access, ValueId end);
  ValueId buildGathered(VectorBuilder& builder, const Scalars& scalars);
  ValueId buildComputed(VectorBuilder& builder, const Bundle& bundle, std::span<const ValueId> vectors);

  AliasAnalysis alias_{function_};
  BlockId block_;
  IntegerMap<uint32_t> positions_;
  // Each comes after its operands.
  std::vector<Bundle> bundles_;
  Scalars stores_;
};

}  // namespace passlens::vectorize
