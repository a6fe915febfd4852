// What a host asks of a trace, and how it hears of the steps.
#pragma once

#include <cstdint>
#include <string>

namespace passlens {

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

}  // namespace passlens
