// Which register units are taken at each position. One query answers for all registers at once, and positions are
// summed up in chunks, so that a long interval costs little more than a short one.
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

  void summarize(uint32_t chunk);

  std::vector<RegisterUnits> positions_;
  std::vector<Chunk> chunks_;
};

}  // namespace passlens
