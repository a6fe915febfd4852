// Runs a function before the first pass and again after each, and blames the first pass that changes what it does.
#pragma once

#include "core/interpret/interpreter.h"

namespace passlens {

struct RunRequest {
  std::vector<std::string> arguments;
  RunLimits limits;
  bool checkEach = false;
};

class RunChecker {
 public:
  // Makes the first run.
  RunChecker(Module& module, GlobalId function, const RunRequest& request);

  const Execution& expected() const { return expected_; }
  // After a pass has changed a function, or the whole module for no id. Throws CompileError if it went wrong.
  // The run that it returns is empty if the function is never called.
  Execution check(GlobalId changed);

 private:
  void noteReached(const Execution& execution);

  Module& module_;
  GlobalId function_;
  RunRequest request_;
  Execution expected_;
  IdVector<GlobalId, uint8_t> isReached_;
};

}  // namespace passlens
