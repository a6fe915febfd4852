// The blocks around vector loops. The preheader counts the trips and goes on to the checks for overlap; each vector
// loop then runs as many whole steps as are left; and the scalar loop starts where they stopped, if a trip remains.
#pragma once

#include "core/passes/vector/widener.h"
#include "core/transform/loop_editor.h"

namespace passlens::vectorize {

class LoopSkeleton : public LoopEditor {
 public:
  using LoopEditor::LoopEditor;

 protected:
  // For a Widener.
  std::vector<ValueId> startValues() const;
  uint32_t countChecks() const;
  // The vector loops, the widest first.
  void build(std::span<const Shape> shapes);

  LoopPlan plan_;

 private:
  // What the next loop starts with: a Widener's values, and last the number of trips that are done.
  struct Arrival {
    BlockId from;
    std::vector<ValueId> values;
  };

  ValueId emitLimit();
  ValueId emitOverlap(std::span<const Meeting> meetings, uint32_t trips, const Polynomial& lastTrip);
  ValueId emitWraps(const WrapAssumption& assumption, const Polynomial& lastTrip);
  ValueId emitChecks(uint32_t trips, ValueId limit);
  std::vector<std::vector<Meeting>> meetingsByStreams() const;
  Polynomial polynomialOf(ValueId count, uint32_t width) const;
  BlockId appendBlock(std::string_view name);
  void leaveIf(ValueId condition, BlockId target, std::string_view nextName);
  void skipIf(ValueId condition, uint32_t rarity, std::string_view nextName);
  MetadataId numberNode(uint32_t value);
  std::vector<ValueId> join(BlockId block, std::span<const Arrival> arrivals);
  void addVectorLoop(Shape shape, ValueId end, std::vector<ValueId>& values);
  void finishResults(ValueId limit, const std::vector<ValueId>& values);
  void markAsVectorized(BlockId latch);

  // `preheader_` is the last block so far, and jumps to this one, which starts the scalar loop.
  BlockId scalarEntrance_;
};

}  // namespace passlens::vectorize
