// One call's way from text to output: read, verify, optimize, and then generate code and print, or interpret.
#pragma once

#include "core/machine/function_targets.h"
#include "core/pipeline/kept_module.h"
#include "core/pipeline/run/run_request.h"
#include "core/pipeline/trace/monitor.h"

namespace passlens {

// Its methods throw CompileError and OptionError.
class Compilation {
 public:
  Compilation(const CompileOptions& options, const TargetSet& targets, NameLookup lookup, CompileResult& result);

  // From the kept module, if there is one to use.
  void read(std::string_view source, KeptModule* kept);
  // With a listener, it is a trace.
  void compile(const TraceRequest& request, TraceListener* listener);
  void run(RunRequest request);

 private:
  void chooseMachines(const TargetInfo* target);
  void prepareForPasses();
  bool optimizeWithChecks(GlobalId function, const RunRequest& request);
  GlobalId findFunction(std::string_view name) const;
  std::vector<const Function*> functionsInFocus() const;
  void countCode(const std::string& moment);
  void print();

  const Plan plan_;
  NameLookup lookup_;
  CompileResult& result_;
  PassContext context_;
  Monitor monitor_;
  std::unique_ptr<Module> module_;
  std::unique_ptr<FunctionTargets> machines_;
};

}  // namespace passlens
