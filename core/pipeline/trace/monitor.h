// Watches the steps of a compile for those who asked: timings, dumps, remarks and the trace. When nobody has, a step
// costs it a few tests.
#pragma once

#include "core/interpret/interpreter.h"
#include "core/pipeline/plan/plan.h"
#include "core/pipeline/results/lineage.h"
#include "core/pipeline/results/result.h"
#include "core/pipeline/results/snapshot.h"
#include "core/pipeline/trace/trace_request.h"

namespace passlens {

// A function as a step has left it. Nothing is rendered unless it is asked for.
class StepSubject {
 public:
  virtual bool isMachine() const = 0;
  virtual uint32_t instructionCount() const = 0;
  virtual uint32_t blockCount() const = 0;
  virtual api::Snapshot snapshot() const = 0;
  virtual std::string text() const = 0;
  // Null for machine code.
  virtual Function* function() const { return nullptr; }

 protected:
  ~StepSubject() = default;
};

// Null stands for a function that a pass has deleted.
class IrSubject final : public StepSubject {
 public:
  explicit IrSubject(Function* function) : function_(function) {}

  bool isMachine() const override { return false; }
  uint32_t instructionCount() const override { return function_ != nullptr ? function_->instructionCount() : 0; }
  uint32_t blockCount() const override { return function_ != nullptr ? function_->blockCount() : 0; }
  api::Snapshot snapshot() const override { return function_ != nullptr ? snapshotOf(*function_) : api::Snapshot(); }
  std::string text() const override;
  Function* function() const override { return function_; }

 private:
  Function* function_;
};

// The input was valid, so a failure in a pass, or of the verifier after it, is that pass's fault unless it is a
// refusal.
CompileError blame(CompileError error, std::string_view pass, std::string_view function);

// Thrown to end a replay that has rendered all that it was to.
struct ReplayFinished {};

class Monitor {
 public:
  Monitor(const Plan& plan, Remarks& remarks, CompileResult& result)
      : plan_(plan), remarks_(remarks), result_(result) {}

  // Output, dumps and remarks are then about this function alone.
  void focusOn(GlobalId function) { focus_ = function; }
  GlobalId focus() const { return focus_; }
  bool isInFocus(GlobalId function) const { return !focus_ || function == focus_; }
  // Also puts the function in focus.
  void startTrace(Function& function, const TraceRequest& request, TraceListener& listener);
  // Fills the result's lineage, for the function in focus.
  void startLineage(Function& function);
  bool isTracing() const { return listener_ != nullptr; }
  void noteAssembly(const Assembly& assembly, const Target& target);

  // Lists the module's functions in the result. A function with no name is known by its number.
  void learnNames(const Module& module);
  std::string_view nameOf(const Module& module, GlobalId function) const;

  // Charges the time since the last charge, less the monitor's own.
  void charge(std::string_view name, api::Phase phase);
  void count(std::string_view name, uint64_t amount);
  // Tells the remarks whose they are. No id stands for the whole module.
  void startStep(std::string_view pass, const Module& module, GlobalId function);
  // Under --verify-each, checks a function, or the module for null.
  void verify(const Module& module, const Function* function);
  // Call it after charging the step's time.
  void endStep(std::string_view pass, const Module& module, GlobalId function, bool changed,
               const StepSubject& subject);
  // What the pass `print` asks for: an analysis, or for no name the code.
  void show(std::string_view analysis, std::string_view lastPass, Function& function);
  // Where no pass is printed, the analyses are of the optimized functions.
  void endOptimizing(const Module& module);
  void endModuleStep(std::string_view pass, const Module& module, bool changed);
  // Keeps the block counts of a run that agreed with the first: those of one function, or of all for no id.
  void noteCheck(const Module& module, GlobalId changed, uint32_t step, const Execution& execution);

 private:
  bool isTiming() const { return plan_.options.timePasses || isTracing(); }
  static uint64_t now();
  void traceStep(std::string_view pass, std::string_view function, bool changed, const StepSubject& subject);
  // Of those that are asked for: the events of the step, the rest, or both.
  std::vector<api::Analysis> analyse(Function& function, std::string_view pass, bool wantsEvents,
                                     bool wantsOthers) const;
  void analyseFunctions(const Module& module, std::string_view pass);
  void report(std::vector<api::Analysis> analyses);
  void keepRewrittenCode(const Function& function);
  void finishStep();

  const Plan& plan_;
  Remarks& remarks_;
  CompileResult& result_;
  GlobalId focus_;
  IdVector<GlobalId, std::string> names_;
  // Node loads its clock on first use, which a command that shows no times need not wait for.
  uint64_t lastCharge_ = plan_.options.timePasses ? now() : 0;
  uint64_t lastCost_ = 0;
  ProvenanceLog provenance_;
  std::optional<LineageRecorder> lineage_;
  TraceRequest request_;
  TraceListener* listener_ = nullptr;
  uint32_t stepCount_ = 0;
  uint64_t bytesRendered_ = 0;
  // After each rewrite of this step.
  std::vector<api::Snapshot> rewrittenCode_;
  uint64_t keptInstructions_ = 0;
};

}  // namespace passlens
