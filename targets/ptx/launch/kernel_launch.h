// Runs a kernel, given as IR or as PTX, on the simulator. wasm/api/launch-types.ts describes the same for JavaScript.
#pragma once

#include "core/pipeline/session.h"
#include "targets/ptx/simulate/launch.h"

namespace passlens {

struct LaunchResult {
  // If the kernel ran, its output is the buffers, one after another, and then what was printed.
  CompileResult report;
  // JSON, of all that a launch has beyond a compile's report.
  std::string details;
};

// Each argument is a packed piece: 'b' for a buffer, 's' for a struct, or 'n' for a number's text. The options name the
// kernel. It throws nothing.
LaunchResult launchKernel(Session& session, Input input, const CompileOptions& options,
                          const ptx::simulator::Launch& launch, std::string arguments);

// An array of the report and the details.
std::string launchAsJson(const LaunchResult& result);

}  // namespace passlens
