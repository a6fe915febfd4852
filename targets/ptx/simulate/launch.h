// Runs a kernel on a simulated GPU: blocks one after another, their warps in turns, and the threads of a warp together
// wherever they are at the same instruction.
#pragma once

#include <array>
#include <bit>
#include <optional>

#include "targets/ptx/simulate/program.h"

namespace passlens::ptx::simulator {

constexpr uint32_t kWarpSize = 32;

// A bit for each thread of a warp.
using Lanes = uint32_t;

template <typename Visit>
void forEachLane(Lanes lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) {
    visit(static_cast<uint32_t>(std::countr_zero(lanes)));
  }
}

using Dimensions = std::array<uint32_t, 3>;

struct KernelArgument {
  // The parameter's own bytes, or else those of a buffer whose address it gets.
  std::string bytes;
  bool isBuffer = false;
};

struct Launch {
  Dimensions grid = {1, 1, 1};
  Dimensions block = {1, 1, 1};
  uint32_t sharedBytes = 0;
  uint32_t stepLimit = 20'000'000;
  uint32_t memoryLimit = 1U << 28;
  // The warp whose executions are the samples, counted from 1 through the whole grid. With 0, each is the worst one.
  uint32_t sampledWarp = 0;
  // Not 0 to leave the order of accesses unchecked.
  uint32_t allowsRaces = 0;
  // In instructions of its threads and bytes that they print; 0 for none. An endless kernel is a block that does not
  // end, and meets this long before a large grid meets the step limit.
  uint32_t blockLimit = 0;
};

enum class FaultKind : uint8_t { OutOfBounds, Misaligned, Deadlock, Trap, Race, Limit, Unsupported };

// A thread at a statement.
struct Whereabouts {
  uint32_t line = 0;
  Dimensions block = {};
  Dimensions thread = {};
};

struct Finding : Whereabouts {
  FaultKind kind = FaultKind::Trap;
  std::string message;
  // For accesses that nothing orders: the earlier one. The message then ends where that thread is to be named.
  std::optional<Whereabouts> other;
};

// One execution of a statement by a warp, which is counted from 0 through the whole grid. It has no lanes if none is
// kept.
struct Sample {
  uint32_t warp = 0;
  Lanes lanes = 0;
};

enum class AccessKind : uint8_t { Load, Store, Atomic };

// A statement's accesses to global or to shared memory. wasm/api/launch-types.ts says what each field means.
struct AccessCounts {
  uint32_t line = 0;
  Space space = kGlobal;
  AccessKind kind = AccessKind::Load;
  uint32_t bytes = 0;
  uint64_t requests = 0;
  uint64_t transactions = 0;
  uint64_t leastTransactions = 0;
  Sample sample;
  uint32_t sampleWaste = 0;
  std::array<uint64_t, kWarpSize> addresses = {};
};

struct BranchCounts {
  uint32_t line = 0;
  uint64_t executions = 0;
  uint64_t divergences = 0;
  // An execution that split, and those of its lanes that did not go on to the next statement.
  Sample sample;
  Lanes leaving = 0;
};

// wasm/api/launch-types.ts says what each means.
enum Counter : uint8_t {
  kWarpInstructions,
  kThreadInstructions,
  kGlobalAccesses,
  kSharedAccesses,
  kLocalAccesses,
  kGenericAccesses,
  kBarriers,
  kCounterCount
};

struct Outcome {
  std::string printed;
  // The first race, which does not stop the launch, and then whatever did.
  std::vector<Finding> errors;
  // At most one for each instruction.
  std::vector<Finding> warnings;
  std::vector<BranchCounts> divergentBranches;
  // In the order of their first requests.
  std::vector<AccessCounts> accesses;
  std::array<uint64_t, kCounterCount> counts = {};
};

// There is an argument for each parameter, of its size, and a block has 1 to 1,024 threads. The buffers are changed in
// place. It throws nothing, whatever the program, and stays within the launch's limits.
Outcome runKernel(const Program& program, const Routine& kernel, const Launch& launch,
                  std::vector<KernelArgument>& arguments);

}  // namespace passlens::ptx::simulator
