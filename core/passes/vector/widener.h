// Builds the body of a vector loop from a plan, with what comes just before and after it; or only prices it.
#pragma once

#include <functional>

#include "core/passes/vector/loop_plan.h"
#include "core/passes/vector/vector_builder.h"

namespace passlens::vectorize {

// A trip of the vector loop does the work of `lanes` times `parts` scalar trips. Each value is so many vectors.
struct Shape {
  uint32_t lanes = 0;
  uint32_t parts = 1;

  uint32_t trips() const { return lanes * parts; }
};

// Each of the three blocks has its terminator, and the body its counter.
struct Site {
  BlockId before;
  BlockId body;
  BlockId after;
  // How many scalar trips are done on entry, and at the top of the body.
  ValueId firstTrip;
  ValueId trip;
  // Computes an invariant in the block before.
  std::function<ValueId(const Polynomial&, TypeId)> emit;
};

class Widener : FunctionView {
 public:
  // With no site, it is a trial.
  Widener(Function& function, const MachineDescription& machine, const LoopPlan& plan, Shape shape,
          const Site* site = nullptr);

  // The values are one for each carried phi and then one for each result. They come in as they are before the vector
  // loop, and go out as they are after it.
  void run(std::span<ValueId> values);

  uint32_t cost() const { return body_.cost; }
  // The node that costs the most.
  ValueId dearest() const { return dearest_; }

 private:
  using Parts = SmallVector<ValueId, 4>;

  // widener.cpp
  ValueId emit(const Polynomial& invariant, TypeId type);
  Parts repeated(ValueId vector) const { return {shape_.parts, vector}; }
  Parts vectorOf(ValueId value) { return vectorOf(value, widthOf(value)); }
  // The low bits of an integer.
  Parts vectorOf(ValueId value, uint32_t width);
  Parts resized(Parts parts, uint32_t width, bool isSigned);
  Parts maskOf(BlockId block) { return vectors_.lookup(pairKey(asValue(block).index, 0)); }
  Parts maskOfEdge(BlockId from, BlockId to);
  Parts widen(const Node& node);
  Parts widenBlock(BlockId block);
  Parts widenChoice(const Node& node);
  Parts widenOperation(const Node& node);
  Parts widenInduction(const Node& node, const Induction& induction);
  Parts widenCarried(const Carried& carried, ValueId start);
  ValueId finishCarried(const Carried& carried, ValueId start);
  void enter(ValueId phi, ValueId first, ValueId next);

  // widener_accesses.cpp
  ValueId baseOf(uint32_t stream);
  ValueId pointerAt(const Access& access, int64_t offset);
  ValueId laneAddress(const Access& access, uint32_t trip);
  ValueId laneOf(ValueId value, uint32_t trip);
  uint64_t alignmentOf(const Access& access, int64_t offset) const;
  int64_t offsetOf(const Access& access, uint32_t part) const;
  ValueId inMemoryOrder(ValueId vector, const Access& access);
  Parts widenLoad(const Access& access);
  void widenStore(const Access& access);

  const LoopPlan& plan_;
  Shape shape_;
  const Site* site_;
  VectorBuilder before_;
  VectorBuilder body_;
  VectorBuilder after_;
  std::span<const ValueId> starts_;
  // By value and width; 0 is the width at which a node is computed.
  IntegerMap<Parts> vectors_;
  // By carried phi, the vector phis.
  IntegerMap<Parts> phis_;
  // By group, what its loads gave.
  IntegerMap<Parts> wideLoads_;
  // By stream: where it starts, and where it is in the body's first trip.
  IntegerMap<ValueId> bases_;
  IntegerMap<ValueId> pointers_;
  // By value and trip.
  IntegerMap<ValueId> scalars_;
  ValueId dearest_;
};

}  // namespace passlens::vectorize
