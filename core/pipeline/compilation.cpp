#include "core/pipeline/compilation.h"

#include <algorithm>

#include "core/machine/ir/target.h"
#include "core/pipeline/plan/cpu_names.h"
#include "core/pipeline/run/run_checker.h"
#include "core/pipeline/run/run_report.h"
#include "core/pipeline/steps/code_generation.h"
#include "core/pipeline/steps/optimizer.h"
#include "core/pipeline/steps/preparation.h"
#include "core/pipeline/steps/processor.h"
#include "core/pipeline/steps/retargeting.h"
#include "core/text/print/printer.h"
#include "core/verify/verifier.h"

namespace passlens {

Compilation::Compilation(const CompileOptions& options, const TargetSet& targets, NameLookup lookup,
                         CompileResult& result)
    : plan_(makePlan(options, targets)), lookup_(lookup), result_(result), monitor_(plan_, context_.remarks(), result) {
  context_.optLevel = options.optLevel;
  context_.rules = plan_.ruleBook.get();
  context_.verifyEach = plan_.options.verifyEach;
  context_.respectOptnone = options.respectOptnone;
}

void Compilation::compile(const TraceRequest& request, TraceListener* listener) {
  const CompileOptions& options = plan_.options;
  const TargetInfo* target = adoptTarget(*module_, plan_, result_);
  chooseMachines(target);
  if (target != nullptr && options.registers && *options.registers < target->minimumRegisters) {
    throw OptionError{result_.target + " needs at least " + std::to_string(target->minimumRegisters) + " registers"};
  }
  if (!options.function.empty() || (listener != nullptr && !result_.functions.empty())) {
    monitor_.focusOn(findFunction(options.function.empty() ? result_.functions[0].name : options.function));
  }
  if (options.mapLines && monitor_.focus()) {
    monitor_.startLineage(*module_->body(monitor_.focus()));
  }
  if (listener != nullptr && monitor_.focus()) {
    Function* function = module_->body(monitor_.focus());
    result_.tracedFunction = monitor_.nameOf(*module_, function->id());
    monitor_.startTrace(*function, request, *listener);
    monitor_.endStep("input", *module_, function->id(), true, IrSubject(function));
  }
  prepareForPasses();
  countCode("read");
  context_.viewedFunction = monitor_.focus();
  optimize(*module_, plan_, context_, monitor_, machines_.get(), nullptr,
           plan_.needsBackEnd() && target != nullptr && target->backEnd->atomicsDependOnModule);
  monitor_.endOptimizing(*module_);
  countCode("after optimizing");
  if (plan_.needsBackEnd()) {
    generateCode(*module_, *target, plan_, context_, monitor_, result_);
  }
  if (listener == nullptr) {
    print();
    monitor_.charge("print", api::Phase::Print);
  }
}

void Compilation::run(RunRequest request) {
  request.intrinsics = plan_.targets.intrinsics;
  bool isAsTraced = adoptPlatformToRun(*module_, plan_, result_);
  chooseMachines(plan_.target != nullptr ? plan_.target : plan_.targets.findForModule(*module_));
  if (result_.functions.empty()) {
    failInvalid("there is no function to run", 0);
  }
  const bool hasMain = module_->body(module_->findGlobal("main")) != nullptr;
  const GlobalId function = findFunction(!plan_.options.function.empty() ? plan_.options.function
                                         : hasMain                       ? "main"
                                                                         : result_.functions[0].name);
  // The passes must take it that the function is called from outside. A trace may have fitted it to its callers.
  const auto looksAtUsers = [](const PlannedPass& pass) { return pass.info->looksAtUsers; };
  if (module_->globals[function].hasLocalLinkage() && std::ranges::any_of(plan_.passes, looksAtUsers)) {
    isAsTraced = false;
  }
  module_->globals[function].linkage = Linkage::External;
  prepareForPasses();
  if (request.checkEach) {
    const bool isRight = optimizeWithChecks(function, request);
    if (result_.run.checks && !isAsTraced) {
      std::erase_if(*result_.run.checks, [](const api::Check& check) { return check.step != 0; });
    }
    if (!isRight) {
      return;
    }
  } else {
    optimize(*module_, plan_, context_, monitor_, machines_.get());
    monitor_.endOptimizing(*module_);
  }
  const Execution execution = interpret(*module_, function, request.arguments, request.limits, {}, Strictness::Plain,
                                        request.intrinsics, request.surroundings);
  reportRun(*module_, function, execution, monitor_, result_);
}

void Compilation::chooseMachines(const TargetInfo* target) {
  if (namesProcessor(plan_.options)) {
    target = target != nullptr ? target : &plan_.targets.targets.front();
    checkCpuNames(plan_.targets, *target, plan_.options);
    adoptProcessor(*module_, plan_.options);
  }
  if (target != nullptr) {
    context_.machine = &target->target().description;
    machines_ = std::make_unique<FunctionTargets>(target->target());
  }
}

void Compilation::prepareForPasses() {
  if (!plan_.options.respectOptnone && !plan_.passes.empty()) {
    dropOptnone(*module_, result_);
  }
  if (plan_.options.optimizeSize) {
    markForSize(*module_);
  }
}

// Gives false, with the run in the result, if the program itself does not finish or is at fault.
bool Compilation::optimizeWithChecks(GlobalId function, const RunRequest& request) {
  RunChecker checker(*module_, function, request);
  monitor_.noteCheck(*module_, {}, 0, checker.expected());
  monitor_.charge("check", api::Phase::Verify);
  if (!checker.expected().isFinished()) {
    reportRun(*module_, function, checker.expected(), monitor_, result_);
    return false;
  }
  try {
    optimize(*module_, plan_, context_, monitor_, machines_.get(), &checker);
    monitor_.endOptimizing(*module_);
  } catch (const ProgramFault& fault) {
    reportRun(*module_, function, fault.execution, monitor_, result_);
    return false;
  }
  // A pass may give an uninitialized result some value, and the last run then has nothing to say of it.
  for (const Diagnostic& warning : checker.expected().warnings) {
    if (warning.line != 0) {
      result_.diagnostics.push_back(warning);
    }
  }
  if (!checker.note().empty()) {
    result_.run.hasOpenOutcome = true;
    result_.diagnostics.push_back({Severity::Note, checker.note()});
  }
  return true;
}

void Compilation::read(std::string_view source, KeptModule* kept) {
  const ParseOptions options{plan_.options.strict};
  module_ = kept != nullptr ? kept->take(source, options, result_.diagnostics)
                            : parseModule(source, options, result_.diagnostics);
  monitor_.charge("parse", api::Phase::Parse);
  if (kept == nullptr) {
    verifyModule(*module_);
  }
  monitor_.learnNames(*module_);
  if (result_.functions.empty()) {
    warnOfNoDefinitions(result_, plan_.options.language == "c" || plan_.options.language == "cuda");
  }
  monitor_.charge("verify", api::Phase::Verify);
}

GlobalId Compilation::findFunction(std::string_view name) const {
  std::vector<GlobalId> functions;
  std::vector<std::string_view> symbols;
  for (const GlobalId id : module_->globals.ids()) {
    if (module_->body(id) != nullptr) {
      functions.push_back(id);
      symbols.push_back(monitor_.nameOf(*module_, id));
    }
  }
  return functions[findSymbol("function", name, symbols, lookup_)];
}

std::vector<const Function*> Compilation::functionsInFocus() const {
  std::vector<const Function*> functions;
  for (const GlobalId id : module_->globals.ids()) {
    if (module_->body(id) != nullptr && monitor_.isInFocus(id)) {
      functions.push_back(module_->body(id));
    }
  }
  return functions;
}

void Compilation::countCode(const std::string& moment) {
  if (!plan_.options.stats) {
    return;
  }
  for (const Function* function : functionsInFocus()) {
    monitor_.count("functions " + moment, 1);
    monitor_.count("blocks " + moment, function->blockCount());
    monitor_.count("instructions " + moment, function->instructionCount());
  }
}

void Compilation::print() {
  if (plan_.emit == Emit::Ir || plan_.emit == Emit::LegalIr) {
    result_.output = monitor_.focus() ? IrSubject(module_->body(monitor_.focus())).text() : printModule(*module_);
  } else if (plan_.emit == Emit::Dot || plan_.emit == Emit::Json) {
    std::vector<api::Snapshot> snapshots;
    for (const Function* function : functionsInFocus()) {
      snapshots.push_back(snapshotOf(*function));
      snapshots.back().function = monitor_.nameOf(*module_, function->id());
    }
    result_.output =
        plan_.emit == Emit::Dot ? snapshotsAsDot(snapshots) : snapshotsAsJson(snapshots, result_.sourceMap);
  }
}

}  // namespace passlens
