// The whole compiler in one call. Errors are values: none of these functions throws.
#pragma once

#include "core/pipeline/options.h"
#include "core/pipeline/result.h"
#include "core/pipeline/run_checker.h"

namespace passlens {

CompileResult compile(std::string_view source, const CompileOptions& options);

// Optimizes, and then interprets the function that the options name, or else `main`, or else the first. The output is
// the buffers among the arguments, and then what the program printed.
CompileResult runProgram(std::string_view source, const CompileOptions& options, const RunRequest& request);

// Compiling is deterministic, so the compiler keeps no trace: a step that the host lacks is rebuilt by a replay.
struct TraceRequest {
  // This step comes with a snapshot, and so does each later one that changes the function, until the budget is spent.
  uint32_t firstRendered = 0;
  uint32_t byteBudget = 0;
  // A replay ends when its budget is spent.
  bool isReplay = false;
};

class TraceListener {
 public:
  // Both are JSON. The snapshot is empty for a step that is not rendered.
  virtual void onStep(const std::string& step, const std::string& snapshot) = 0;

 protected:
  ~TraceListener() = default;
};

// Follows the function that the options name, or else the first, and tells of each step as it ends.
// The output is that function's machine code, if the options ask for any.
CompileResult trace(std::string_view source, const CompileOptions& options, const TraceRequest& request,
                    TraceListener& listener);

}  // namespace passlens
