// Takes one function at a time through a target's steps, and shows it on the way.
#pragma once

#include "core/machine/emit/assembly_text.h"
#include "core/machine/ir/target_info.h"
#include "schema_results.h"

namespace passlens {

struct AllocationStatistics {
  uint32_t spills = 0;
  uint32_t reloads = 0;
  uint32_t copies = 0;
  // The same, each counted as often as its block is thought to run.
  double weightedSpills = 0;
  double weightedReloads = 0;
  double weightedCopies = 0;
};

struct Assembly {
  std::string text;
  // For each line of the text, the input line that it came from, or 0.
  std::vector<uint32_t> inputLines;
  // Those of a function whose provenance is logged.
  std::vector<PrintedInstruction> instructions;
  AllocationStatistics statistics;
};

// The module must have the target's data layout. Steps may add runtime helpers to it, as new functions that must be
// compiled in their turn. If a step throws, the function leaves nothing in the assembly, and the next can be started.
class BackEnd {
 public:
  // The options must outlive it.
  BackEnd(Module& module, const TargetInfo& target, const CompileOptions& options, PassContext& context);
  BackEnd(const BackEnd&) = delete;
  BackEnd& operator=(const BackEnd&) = delete;
  ~BackEnd();

  // The steps change the function's IR too.
  void startFunction(Function& function);
  // Returns whether it changed anything. Under `verifyEach` it checks the machine code.
  bool run(const MachinePass& pass);
  // These three are for a function in machine form. The snapshot lacks the function's name.
  uint32_t instructionCount() const;
  uint32_t blockCount() const;
  api::Snapshot snapshot() const;
  // After the last step, adds the function's frame and the estimates for its loops, as the options ask.
  void describe(std::string_view name, api::Report& report);
  // After the last step. Functions may come in any order, and stand in the assembly in the module's.
  void printFunction();
  // Adds the module's data, unless only the printed functions are wanted.
  Assembly finish(bool withData = true);

 private:
  std::unique_ptr<BackEndState> state_;
};

}  // namespace passlens
