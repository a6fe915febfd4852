// Runs a kernel on a simulated GPU: blocks one after another, their warps in turns, and the threads of a warp together
// wherever they are at the same instruction.
#pragma once

#include <array>
#include <optional>

#include "targets/ptx/simulate/program.h"

namespace passlens::ptx::simulator {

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
};

enum class FaultKind : uint8_t { OutOfBounds, Misaligned, Deadlock, Trap, Limit, Unsupported };

struct Finding {
  FaultKind kind = FaultKind::Trap;
  std::string message;
  uint32_t line = 0;
  Dimensions block = {};
  Dimensions thread = {};
};

struct BranchCounts {
  uint32_t line = 0;
  uint64_t executions = 0;
  uint64_t divergences = 0;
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
  std::optional<Finding> error;
  // At most one for each instruction.
  std::vector<Finding> warnings;
  std::vector<BranchCounts> divergentBranches;
  std::array<uint64_t, kCounterCount> counts = {};
};

// There is an argument for each parameter, of its size, and a block has 1 to 1,024 threads. The buffers are changed in
// place. It throws nothing, whatever the program, and stays within the launch's limits.
Outcome runKernel(const Program& program, const Routine& kernel, const Launch& launch,
                  std::vector<KernelArgument>& arguments);

}  // namespace passlens::ptx::simulator
