// What one request of a warp costs.
#pragma once

#include "targets/ptx/simulate/launch.h"

namespace passlens::ptx::simulator {

struct Request {
  Lanes lanes = 0;
  std::array<uint64_t, kWarpSize> addresses = {};
};

struct Cost {
  uint32_t transactions = 0;
  // What the same bytes would take if they lay well.
  uint32_t least = 0;
};

// Each lane's address is a multiple of `bytes`.
Cost countSectors(const Request& request, uint32_t bytes);
// Lanes that load or store one word share a round, but each atomic takes its own.
Cost countRounds(const Request& request, uint32_t bytes, bool isAtomic);

}  // namespace passlens::ptx::simulator
