// What the optimizer may spend on a machine, in code and in registers. Sizes are in simple instructions.
#pragma once

#include "core/description/machine_description.h"

namespace passlens {

struct GrowthCosts {
  // The most code that may take a loop's place, and the most where that makes registers of a slot or reads a table.
  uint32_t unrolledSize = 260;
  uint32_t foldedSize = 260;
  // What the loop passes may add to a function, however small it is.
  uint32_t loopGrowth = 1000;
  // The longest body of which copies pay at any level, because their loads wait together.
  uint32_t overlappedBody = 0;
  // For how many trips a counter that halves or doubles is followed, to learn its loop's count.
  uint32_t followedTrips = 0;
  // A counter as wide as an address costs no more than a narrow one.
  bool widensCounters = true;
  // The factor on the inliner's thresholds.
  int32_t inlining = 1;
};

// A machine with no C library is an accelerator. It has registers to spare, runs each thread in order, and keeps its
// stack in memory that is as far away as any.
inline GrowthCosts growthCostsOf(const MachineDescription& machine) {
  if (machine.library.hasCLibrary) {
    return {};
  }
  return {.unrolledSize = 600,
          .foldedSize = 2000,
          .loopGrowth = 6000,
          .overlappedBody = 48,
          .followedTrips = 64,
          .widensCounters = false,
          .inlining = 10};
}

}  // namespace passlens
