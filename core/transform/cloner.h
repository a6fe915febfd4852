// Copies any set of blocks. Three sets of edges say how the copy is wired in, so peeling, unrolling, versioning and
// tail duplication differ only in their sets. The region may be irreducible, have any number of entries and exits,
// hold exception edges, and compute values that are used outside it.
#pragma once

#include "core/analysis/loop_nest.h"
#include "core/transform/editor.h"
#include "core/transform/ssa_repair.h"

namespace passlens {

// All the edges from one block to another.
struct Edge {
  BlockId from;
  BlockId to;
};

struct CloningPlan {
  std::span<const BlockId> region;
  // Edges from outside that now enter the first copy.
  std::vector<Edge> entering;
  // Edges within the region that, in the original, now lead into the first copy.
  std::vector<Edge> intoCopy;
  // Edges within the region that, in the last copy, lead back to the original.
  std::vector<Edge> backToOriginal;
  // The copies form a chain: in each but the last, the edges of those two sets lead into the next.
  uint32_t copies = 1;
  // For the copies' names.
  std::string_view suffix = ".copy";
};

// `reason` continues a remark, and its "{}" stands for `subject`.
struct CloningObstacle {
  const char* reason = nullptr;
  ValueId subject;

  explicit operator bool() const { return reason != nullptr; }
};

// Why the region may not be copied. `uniformBlocks` are those in whose every copy the same threads will meet as would
// have met in the original; only they may hold convergent calls.
CloningObstacle findCloningObstacle(Function& function, std::span<const BlockId> region,
                                    std::span<const BlockId> uniformBlocks = {});

// One object serves clone after clone, each in time that depends on the region and on how far its values live.
class Cloner : Editor {
 public:
  // The nest, if there is one, is told what was touched; its owner chooses when to repair it.
  Cloner(Function& function, PassContext& context, LoopNest* nest = nullptr)
      : Editor(function, context), nest_(nest), repair_(function) {}

  void clone(const CloningPlan& plan);
  // Many clones whose values all live far would take quadratic time. Once the repairs so far are out of proportion to
  // the function, a pass that was not told to go on stops, with this as its reason.
  bool isOverworked() const {
    return context_.parameters.empty() && entriesRead_ + repair_.blocksWalked() > allowance_;
  }
  static constexpr const char* kOverworked = "the copies so far have needed too much repair";

  // The maps of the latest clone. Version 0 is the original. What is not of the region maps to itself, and a phi that
  // became redundant maps to its replacement.
  BlockId blockIn(uint32_t version, BlockId original) const;
  ValueId valueIn(uint32_t version, ValueId original) const;

 private:
  bool isInRegion(BlockId block) const { return blockNumbers_.lookup(block) != 0; }
  void number(const CloningPlan& plan);
  void classifyEdges(const CloningPlan& plan);
  uint32_t versionReached(uint32_t version, BlockId from, BlockId to) const;
  void copyBlocks(std::string_view suffix);
  void copyDebugRecords(uint32_t version, ValueId original);
  void rewireEdges(const CloningPlan& plan);
  void distributeEntries(ValueId phi);
  void repairUses(ValueId original);
  void removeRedundantPhis();

  LoopNest* nest_;
  SsaRepair repair_;
  uint64_t allowance_ = 20000 + (uint64_t{16} * function_.instructionCount());
  uint64_t entriesRead_ = 0;
  uint32_t copies_ = 0;
  uint32_t regionSize_ = 0;
  uint32_t valueCount_ = 0;
  // Version after version, each in the order of the originals.
  std::vector<BlockId> blocks_;
  std::vector<ValueId> values_;
  // An original's position in those, plus one.
  IdVector<BlockId, uint32_t> blockNumbers_;
  IdVector<ValueId, uint32_t> valueNumbers_;
  IntegerMap<uint8_t> edgeSets_;
  std::vector<ValueId> phis_;
  IntegerMap<ValueId> replacements_;
};

}  // namespace passlens
