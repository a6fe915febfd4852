// Finds whether an innermost loop can run several trips at once, and how.
#pragma once

#include "core/analysis/dependence.h"
#include "core/passes/vector/costs.h"
#include "core/passes/vector/loop_plan.h"

namespace passlens::vectorize {

class LoopPlanner : FunctionView {
 public:
  LoopPlanner(Function& function, const Recurrences& recurrences, AliasAnalysis& alias, LoopPlan& plan)
      : FunctionView(function), recurrences_(recurrences), loop_(recurrences.loop()), alias_(alias), plan_(plan) {}

  // `parallelGroups` are the access groups that a hint declares free of dependences between trips.
  bool run(std::span<const BlockId> blocks, std::span<const MetadataId> parallelGroups);
  const Obstacle& obstacle() const { return obstacle_; }

 private:
  // It bounds the depth of the recursion on operands, and the square of the accesses.
  static constexpr uint32_t kLargestLoop = 400;

  bool refuse(const char* text, ValueId first = {}, ValueId second = {}, uint64_t count = 0) {
    obstacle_ = {text, first, second, count};
    return false;
  }
  bool isInvariant(ValueId value) const { return recurrences_.isInvariant(value); }
  bool isConditional(BlockId block) const { return plan_.isConditional.lookup(block.index); }

  // loop_planner.cpp
  bool checkInstructions(std::span<const BlockId> blocks);
  bool checkInstruction(ValueId instruction);
  void orderBlocks();
  bool readExits();
  bool refuseExit(ValueId branch);
  void findResults();
  void addEdgeSources(Node& node, BlockId from) const;
  void addAddressSources(Node& node, ValueId address) const;
  Node makeNode(ValueId value) const;
  bool schedule();
  bool place(ValueId value);

  // loop_carried.cpp
  bool readPhis();
  bool readChain(Carried& carried);
  bool readLink(Carried& carried, ValueId link, std::span<const ValueId> chain);
  const ReductionKind* extremeOf(ValueId select) const;

  // loop_accesses.cpp
  bool readAccesses();
  void findStream(Access& access);
  bool isAlwaysReadable(const Access& access) const;
  void formGroups(bool joinsMembers);
  void formGroup(uint32_t first, bool joinsMembers);
  bool checkDependences(std::span<const MetadataId> parallelGroups);
  bool checkPair(Dependences& dependences, uint32_t first, uint32_t second);
  bool refuseUnknown(const Access& irregular, const Access& other);
  ValueId findClobberedLoad(ValueId value, ValueId& store) const;

  const Recurrences& recurrences_;
  const LoopShape& loop_;
  AliasAnalysis& alias_;
  LoopPlan& plan_;
  Obstacle obstacle_;
  // The instructions between carried phis and their next values, which hold no single trip's value in a lane.
  std::vector<ValueId> links_;
  // Why each phi that is taken for a Previous is no reduction.
  std::vector<std::pair<ValueId, Obstacle>> failedChains_;
  std::vector<ValueId> open_;
  // Stores, each with a later load that must read its bytes before they are overwritten by a later trip.
  std::vector<std::pair<ValueId, ValueId>> earlyLoads_;
  // The last obstacle came only from moving an access, as to its group.
  bool blamesMoves_ = false;
};

}  // namespace passlens::vectorize
