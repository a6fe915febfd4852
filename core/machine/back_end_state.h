// What the steps of one kind of back end work on, and how that kind writes its assembly.
#pragma once

#include "core/machine/allocate/live_intervals.h"
#include "core/machine/back_end.h"
#include "core/machine/function_targets.h"
#include "core/machine/lower/requests.h"

namespace passlens {

struct BackEndState {
  BackEndState(Module& theModule, const Target& theTarget, const CompileOptions& theOptions, PassContext& theContext)
      : module(theModule),
        baseline(theTarget),
        options(theOptions),
        context(theContext),
        targets(theTarget),
        requests(theModule, theContext) {}
  BackEndState(const BackEndState&) = delete;
  BackEndState& operator=(const BackEndState&) = delete;
  virtual ~BackEndState() = default;

  // These write to `text`. A listing shows unfinished code, an instruction at a time.
  virtual void startListing() {}
  virtual void listInstruction(const MachineInstruction& instruction) = 0;
  virtual void writeFunction() = 0;
  // What stands before the functions, and what after them.
  virtual void writeSurroundings(AssemblyText& opening, AssemblyText& closing, bool withData) = 0;
  virtual std::vector<api::Interval> viewIntervals() { return {}; }
  // Adds what the options `frames` and `cycles` ask for, of the finished function.
  virtual void describe(std::string_view /*name*/, api::Report& /*report*/) {}
  // A listing must have been started.
  api::SnapshotInstruction viewInstruction(const MachineInstruction& instruction);

  // Joins the two sides of copies, by `intervals`, and remarks on it.
  bool coalesce();

  Module& module;
  const Target& baseline;
  const CompileOptions& options;
  PassContext& context;
  FunctionTargets targets;
  RequestChecker requests;

  Function* function = nullptr;
  // The baseline as the function's attributes narrow it.
  const Target* target = nullptr;
  const CodeRules* rules = nullptr;
  MachineFunction code;
  LiveIntervals intervals;

  AssemblyText text;
  IdVector<GlobalId, Assembly> printed;
  AllocationStatistics statistics;
};

template <typename State>
std::unique_ptr<BackEndState> startBackEnd(Module& module, const Target& target, const CompileOptions& options,
                                           PassContext& context) {
  return std::make_unique<State>(module, target, options, context);
}

// A kind's steps are run only on the state that it started.
template <typename State, bool (*kStep)(State&)>
bool runStep(BackEndState& state) {
  return kStep(static_cast<State&>(state));
}

bool runLowering(BackEndState& state);
bool runLegalizer(BackEndState& state);

// Every kind starts with these two.
constexpr MachinePass kLowerPass = {
    "lower",    "Rewrites switches, addresses, constant expressions and allocas as plainer IR.", CodeForm::Ir, false, 0,
    runLowering};
constexpr MachinePass kLegalizePass = {
    "legalize",
    "Rewrites every type and operation that the target has no register or instruction for.",
    CodeForm::LegalIr,
    false,
    0,
    runLegalizer};

}  // namespace passlens
