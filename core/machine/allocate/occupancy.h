// Which register units are taken at each position. One query answers for all registers at once, and positions are
// summed up in chunks, and those in ever larger groups, so that a long interval costs little more than a short one.
#pragma once

#include "core/machine/allocate/live_intervals.h"

namespace passlens {

class Occupancy {
 public:
  static constexpr uint32_t kChunkSize = 32;

  void reset(uint32_t positionCount);
  void reset(std::span<const RegisterUnits> taken);
  RegisterUnits taken(std::span<const Segment> segments) const;
  void take(std::span<const Segment> segments, RegisterUnits units);
  // The segments must be the ones that were taken.
  void release(std::span<const Segment> segments, RegisterUnits units);

 private:
  struct Chunk {
    // Taken by a segment that spans the chunk; `positions_` does not show these.
    RegisterUnits throughout = 0;
    RegisterUnits somewhere = 0;
  };

  static constexpr uint32_t kGroupSize = 16;

  void summarize(uint32_t chunk);
  // Level 0 is the chunks.
  RegisterUnits takenIn(size_t level, uint32_t index) const {
    return level == 0 ? chunks_[index].throughout | chunks_[index].somewhere : groups_[level - 1][index];
  }
  RegisterUnits takenInChunks(uint32_t first, uint32_t end) const;
  RegisterUnits takenInChunk(uint32_t start, uint32_t end, RegisterUnits known) const;
  void regroup(uint32_t start, uint32_t end);

  std::vector<RegisterUnits> positions_;
  std::vector<Chunk> chunks_;
  // Level after level, what is taken anywhere in each group of the level below. A short function has none.
  std::vector<std::vector<RegisterUnits>> groups_;
};

}  // namespace passlens
