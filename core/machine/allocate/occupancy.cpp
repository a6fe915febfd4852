#include "core/machine/allocate/occupancy.h"

#include <algorithm>

namespace passlens {

namespace {

// Calls `whole(chunk)` or `part(chunk, start, end)` for each chunk that the segments touch.
template <typename Whole, typename Part>
void forEachChunk(std::span<const Segment> segments, Whole whole, Part part) {
  for (const Segment& segment : segments) {
    for (uint32_t start = segment.start; start < segment.end;) {
      const uint32_t chunk = start / Occupancy::kChunkSize;
      const uint32_t end = std::min(segment.end, (chunk + 1) * Occupancy::kChunkSize);
      if (end - start == Occupancy::kChunkSize) {
        whole(chunk);
      } else {
        part(chunk, start, end);
      }
      start = end;
    }
  }
}

}  // namespace

void Occupancy::reset(uint32_t positionCount) {
  chunks_.assign((positionCount / kChunkSize) + 1, {});
  positions_.assign(chunks_.size() * kChunkSize, 0);
}

void Occupancy::reset(std::span<const RegisterUnits> taken) {
  reset(static_cast<uint32_t>(taken.size()));
  std::copy(taken.begin(), taken.end(), positions_.begin());
  for (uint32_t chunk = 0; chunk < chunks_.size(); ++chunk) {
    summarize(chunk);
  }
}

void Occupancy::summarize(uint32_t chunk) {
  RegisterUnits somewhere = 0;
  for (uint32_t position = chunk * kChunkSize; position < (chunk + 1) * kChunkSize; ++position) {
    somewhere |= positions_[position];
  }
  chunks_[chunk].somewhere = somewhere;
}

RegisterUnits Occupancy::taken(std::span<const Segment> segments) const {
  RegisterUnits units = 0;
  forEachChunk(
      segments, [&](uint32_t chunk) { units |= chunks_[chunk].throughout | chunks_[chunk].somewhere; },
      [&](uint32_t chunk, uint32_t start, uint32_t end) {
        units |= chunks_[chunk].throughout;
        if ((chunks_[chunk].somewhere & ~units) != 0) {
          for (uint32_t position = start; position < end; ++position) {
            units |= positions_[position];
          }
        }
      });
  return units;
}

void Occupancy::take(std::span<const Segment> segments, RegisterUnits units) {
  forEachChunk(
      segments, [&](uint32_t chunk) { chunks_[chunk].throughout |= units; },
      [&](uint32_t chunk, uint32_t start, uint32_t end) {
        chunks_[chunk].somewhere |= units;
        for (uint32_t position = start; position < end; ++position) {
          positions_[position] |= units;
        }
      });
}

void Occupancy::release(std::span<const Segment> segments, RegisterUnits units) {
  forEachChunk(
      segments, [&](uint32_t chunk) { chunks_[chunk].throughout &= ~units; },
      [&](uint32_t chunk, uint32_t start, uint32_t end) {
        for (uint32_t position = start; position < end; ++position) {
          positions_[position] &= ~units;
        }
        summarize(chunk);
      });
}

}  // namespace passlens
