// Runs a function of a module, with a small C library, and says how it ended.
#pragma once

#include <string>
#include <vector>

#include "core/ir/module.h"

namespace passlens {

struct RunLimits {
  uint32_t steps = 100'000'000;
  uint32_t memoryBytes = 256U << 20;
};

enum class Ending : uint8_t { Returned, Exited, Trapped, UndefinedBehaviour, Limit, Unsupported, BadArguments };

struct BlockCount {
  GlobalId function;
  BlockId block;
  uint32_t count;
};

struct Execution {
  Ending ending = Ending::Returned;
  // For the endings that are faults.
  std::string message;
  uint32_t line = 0;
  // The numbers in the result, as text, or the exit status.
  std::vector<std::string> value;
  std::string output;
  uint32_t steps = 0;
  // Every block of each function that ran.
  std::vector<BlockCount> blocks;

  bool isFinished() const { return ending <= Ending::Exited; }
};

// A number is an argument's text; a vector or an aggregate is its numbers with commas between; a pointer is `null` or
// else a string to point to. A `main` that takes `argc` and `argv` gets the arguments as a command line.
Execution interpret(Module& module, GlobalId function, const std::vector<std::string>& arguments,
                    const RunLimits& limits);

}  // namespace passlens
