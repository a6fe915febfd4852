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
  groups_.clear();
  for (size_t count = chunks_.size(); count > size_t{8} * kGroupSize; count = groups_.back().size()) {
    groups_.emplace_back((count + kGroupSize - 1) / kGroupSize);
  }
}

void Occupancy::reset(std::span<const RegisterUnits> taken) {
  reset(static_cast<uint32_t>(taken.size()));
  std::copy(taken.begin(), taken.end(), positions_.begin());
  for (uint32_t chunk = 0; chunk < chunks_.size(); ++chunk) {
    summarize(chunk);
  }
  regroup(0, static_cast<uint32_t>(positions_.size()));
}

void Occupancy::regroup(uint32_t start, uint32_t end) {
  uint32_t first = start / kChunkSize;
  uint32_t last = (end - 1) / kChunkSize;
  for (size_t level = 0; level < groups_.size(); ++level) {
    const size_t count = level == 0 ? chunks_.size() : groups_[level - 1].size();
    first /= kGroupSize;
    last /= kGroupSize;
    for (uint32_t group = first; group <= last; ++group) {
      RegisterUnits units = 0;
      for (uint32_t index = group * kGroupSize; index < (group + 1) * kGroupSize && index < count; ++index) {
        units |= takenIn(level, index);
      }
      groups_[level][group] = units;
    }
  }
}

void Occupancy::summarize(uint32_t chunk) {
  RegisterUnits somewhere = 0;
  for (uint32_t position = chunk * kChunkSize; position < (chunk + 1) * kChunkSize; ++position) {
    somewhere |= positions_[position];
  }
  chunks_[chunk].somewhere = somewhere;
}

RegisterUnits Occupancy::takenInChunks(uint32_t first, uint32_t end) const {
  RegisterUnits units = 0;
  for (size_t level = 0; first < end; ++level) {
    for (; first < end && (first % kGroupSize != 0 || level == groups_.size()); ++first) {
      units |= takenIn(level, first);
    }
    for (; first < end && end % kGroupSize != 0; --end) {
      units |= takenIn(level, end - 1);
    }
    first /= kGroupSize;
    end /= kGroupSize;
  }
  return units;
}

// Adds to the units that are known to be taken.
RegisterUnits Occupancy::takenInChunk(uint32_t start, uint32_t end, RegisterUnits known) const {
  const Chunk& chunk = chunks_[start / kChunkSize];
  known |= chunk.throughout;
  if ((chunk.somewhere & ~known) != 0) {
    for (uint32_t position = start; position < end; ++position) {
      known |= positions_[position];
    }
  }
  return known;
}

RegisterUnits Occupancy::taken(std::span<const Segment> segments) const {
  RegisterUnits units = 0;
  for (const auto& [start, end, value] : segments) {
    const uint32_t first = (start + kChunkSize - 1) / kChunkSize;
    const uint32_t last = end / kChunkSize;
    if (first < last) {
      units |= takenInChunks(first, last);
    }
    if (const uint32_t headEnd = std::min(end, first * kChunkSize); start < headEnd) {
      units = takenInChunk(start, headEnd, units);
    }
    if (first <= last && last * kChunkSize < end) {
      units = takenInChunk(last * kChunkSize, end, units);
    }
  }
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
  uint32_t span = kChunkSize;
  for (std::vector<RegisterUnits>& level : groups_) {
    span *= kGroupSize;
    for (const Segment& segment : segments) {
      for (uint32_t group = segment.start / span; group * span < segment.end; ++group) {
        level[group] |= units;
      }
    }
  }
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
  for (const Segment& segment : groups_.empty() ? segments.first(0) : segments) {
    regroup(segment.start, segment.end);
  }
}

}  // namespace passlens
