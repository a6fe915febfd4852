// Runs a function before the first pass and again after each, and blames the first pass that changes what it does.
//
// Function passes take one function at a time, and a run after each would cost the square of the program. So the
// checker keeps each version of each function, and then checks a pass on many functions in one run: those that are as
// high in the call graph as each other, which therefore do not inline each other.
#pragma once

#include "core/ir/function.h"
#include "core/pipeline/run/run_request.h"

namespace passlens {

class Monitor;

// A pass, and its place in the pipeline, from 1.
struct CheckedPass {
  std::string_view name;
  uint32_t step;
};

// Thrown where a pass brings to light a fault of the program's own.
struct ProgramFault {
  Execution execution;
};

class RunChecker {
 public:
  // Makes the first run.
  RunChecker(Module& module, GlobalId function, const RunRequest& request);

  const Execution& expected() const { return expected_.front(); }
  // Of the first pass that changed the outcome in a way that the program leaves open; empty if none did.
  const std::string& note() const { return note_; }

  // Functions come after their callees. All but the first of these may throw: a CompileError names the pass.
  void startFunction(const Function& function);
  void noteChange(const Function& function, const CheckedPass& pass, Monitor& monitor);
  void checkChanges(Monitor& monitor);
  void checkModule(const CheckedPass& pass, Monitor& monitor);

 private:
  struct Version {
    CheckedPass pass;
    Function body;
  };

  // The first version is from before any pass.
  struct History {
    GlobalId function;
    std::vector<Version> versions;
  };

  void checkLevel(std::span<History* const> histories, Monitor& monitor);
  void checkPass(const CheckedPass& pass, std::span<Function* const> versions, Monitor& monitor);
  bool isProgramAtFault(const Execution& found, const CheckedPass& pass, const std::string& change);
  Execution run(Module& module, const RunLimits& limits, interpreter::Variation variation, Monitor& monitor);
  std::optional<std::string> findFault(const Execution& found, Monitor& monitor);
  void accept(Execution found, const CheckedPass& pass, std::span<Function* const> versions, Monitor& monitor);
  void noteReached(const Execution& execution);

  Module& module_;
  Module original_;
  GlobalId function_;
  RunRequest request_;
  // The first run; and its variations, once some pass has changed the outcome.
  std::vector<Execution> expected_;
  interpreter::ChoiceKinds choices_ = 0;
  // The last outcome that differed from the first run's, and was allowed to.
  std::optional<Execution> allowed_;
  std::string note_;
  IdVector<GlobalId, uint8_t> isReached_;
  IdVector<GlobalId, uint32_t> heights_;
  std::vector<History> histories_;
  uint64_t keptInstructions_ = 0;
  uint64_t programInstructions_ = 0;
};

}  // namespace passlens
