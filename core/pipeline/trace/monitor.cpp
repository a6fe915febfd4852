#include "core/pipeline/trace/monitor.h"

#include <algorithm>
#include <ctime>

#include "core/pipeline/results/analyses.h"
#include "core/pipeline/results/outline.h"
#include "core/text/print/printer.h"
#include "core/verify/verifier.h"

namespace passlens {
namespace {

// There are a few dozen names at most.
template <typename Entry>
Entry& entryNamed(std::vector<Entry>& entries, std::string_view name) {
  for (Entry& entry : entries) {
    if (entry.name == name) {
      return entry;
    }
  }
  return entries.emplace_back(Entry{std::string(name)});
}

// The legalizer ends each action with marks that derive an instruction from itself: as cloned for each one that it
// made, and then as rewritten for the one that it worked on.
void addProvenance(api::Step& step, const Derivations& log) {
  std::vector<uint32_t> made;
  for (const Derivation& derivation : log) {
    if (derivation.from != derivation.to) {
      step.derivations.push_back(derivation);
    } else if (derivation.kind == DerivationKind::Cloned) {
      made.push_back(derivation.from);
    } else if (derivation.kind == DerivationKind::Rewritten) {
      step.actions.push_back(
          {derivation.from, static_cast<uint32_t>(step.derivations.size()), std::exchange(made, {})});
    }
  }
}

}  // namespace

std::string IrSubject::text() const {
  return function_ != nullptr ? printFunction(*function_) : "";
}

CompileError blame(CompileError error, std::string_view pass, std::string_view function) {
  if (error.status != Status::Unsupported) {
    error.status = Status::Internal;
    const std::string place = function.empty() ? "" : " on @" + std::string(function);
    error.diagnostic.message = "the pass " + quoted(pass) + " went wrong" + place + ": " + error.diagnostic.message;
  }
  return error;
}

uint64_t Monitor::now() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (static_cast<uint64_t>(time.tv_sec) * 1000000000) + static_cast<uint64_t>(time.tv_nsec);
}

void Monitor::learnNames(const Module& module) {
  names_ = nameFunctions(module);
  for (const GlobalId id : module.globals.ids()) {
    if (module.body(id) != nullptr) {
      result_.functions.push_back({names_[id], module.globals[id].line});
    }
  }
}

std::string_view Monitor::nameOf(const Module& module, GlobalId function) const {
  if (names_.contains(function)) {
    return names_[function];
  }
  return function ? module.name(function) : "";
}

void Monitor::startStep(std::string_view pass, const Module& module, GlobalId function) {
  // A step that threw has left its remarks behind.
  if (!remarks_.list.empty()) {
    finishStep();
  }
  remarks_.wantsEvents = function && isInFocus(function) && std::ranges::any_of(plan_.analyses, isOfEvents);
  remarks_.enabled =
      remarks_.wantsEvents || ((plan_.options.remarks || isTracing()) && (!function || isInFocus(function)));
  remarks_.events.clear();
  rewrittenCode_.clear();
  keptInstructions_ = 0;
  remarks_.pass = pass;
  remarks_.function = nameOf(module, function);
}

void Monitor::startTrace(Function& function, const TraceRequest& request, TraceListener& listener) {
  focus_ = function.id();
  function.provenance = &provenance_;
  request_ = request;
  listener_ = &listener;
  if (std::ranges::count(plan_.analyses, kAnalysisNames[static_cast<uint8_t>(EventKind::Rewrite)]) != 0) {
    remarks_.onRewrite = [this, &function] { keepRewrittenCode(function); };
  }
}

void Monitor::keepRewrittenCode(const Function& function) {
  constexpr uint64_t kMostKept = 50'000;
  keptInstructions_ += function.instructionCount();
  if (keptInstructions_ <= kMostKept && stepCount_ >= request_.firstRendered) {
    rewrittenCode_.push_back(snapshotOf(function));
  }
}

void Monitor::startLineage(Function& function) {
  function.provenance = &provenance_;
  lineage_.emplace(function, result_.lineage.emplace());
}

void Monitor::noteAssembly(const Assembly& assembly, const Target& target) {
  if (lineage_) {
    lineage_->noteAssembly(assembly, target, provenance_.omissions);
  }
}

void Monitor::charge(std::string_view name, api::Phase phase) {
  if (!isTiming()) {
    return;
  }
  const uint64_t time = now();
  lastCost_ = time - std::exchange(lastCharge_, time);
  if (plan_.options.timePasses) {
    api::Timing& timing = entryNamed(result_.timings, name);
    timing.phase = phase;
    timing.milliseconds.nanoseconds += lastCost_;
  }
}

void Monitor::verify(const Module& module, const Function* function) {
  if (!plan_.options.verifyEach) {
    return;
  }
  if (function != nullptr) {
    verifyStructure(*function);
    verifyFunction(*function);
  } else {
    verifyModule(module);
  }
  const uint64_t passCost = lastCost_;
  charge("verify", api::Phase::Verify);
  lastCost_ = passCost;
}

void Monitor::count(std::string_view name, uint64_t amount) {
  if (plan_.options.stats) {
    entryNamed(result_.stats, name).value += amount;
  }
}

void Monitor::endStep(std::string_view pass, const Module& module, GlobalId function, bool changed,
                      const StepSubject& subject) {
  if (!isInFocus(function)) {
    return;
  }
  const bool isDumped = plan_.printsAfter(pass);
  if (isDumped) {
    result_.dumps.push_back({std::string(pass), std::string(nameOf(module, function)), subject.text()});
  }
  if (!plan_.analyses.empty() && subject.function() != nullptr && !isTracing()) {
    report(analyse(*subject.function(), pass, isDumped || plan_.printedPasses.empty(), isDumped));
  }
  if (lineage_ && changed && !subject.isMachine() && module.body(function) != nullptr) {
    lineage_->noteArrivals(*module.body(function));
  }
  if (isTracing()) {
    traceStep(pass, nameOf(module, function), changed, subject);
  } else if (lineage_) {
    lineage_->noteStep(provenance_.derivations);
  }
  if (isDumped || isTracing() || lineage_ || !remarks_.list.empty()) {
    finishStep();
  }
}

std::vector<api::Analysis> Monitor::analyse(Function& function, std::string_view pass, bool wantsEvents,
                                            bool wantsOthers) const {
  std::vector<api::Analysis> analyses;
  for (const std::string_view name : plan_.analyses) {
    if (isOfEvents(name) ? wantsEvents : wantsOthers) {
      std::vector<api::AnalysisFact> facts = findFacts(name, function, remarks_.events, rewrittenCode_);
      if (!facts.empty() || !isOfEvents(name)) {
        analyses.push_back({std::string(name), std::string(nameOf(function.module(), function.id())), std::string(pass),
                            std::move(facts)});
      }
    }
  }
  return analyses;
}

void Monitor::show(std::string_view analysis, std::string_view lastPass, Function& function) {
  if (!isInFocus(function.id())) {
    return;
  }
  const std::string name(nameOf(function.module(), function.id()));
  if (analysis.empty()) {
    result_.dumps.push_back({std::string(lastPass), name, printFunction(function)});
  } else {
    result_.analyses.push_back({std::string(analysis), name, std::string(lastPass), findFacts(analysis, function)});
  }
}

void Monitor::report(std::vector<api::Analysis> analyses) {
  std::move(analyses.begin(), analyses.end(), std::back_inserter(result_.analyses));
}

void Monitor::endOptimizing(const Module& module) {
  if (plan_.printedPasses.empty()) {
    analyseFunctions(module, plan_.passes.empty() ? "input" : plan_.passes.back().info->name);
  }
}

void Monitor::analyseFunctions(const Module& module, std::string_view pass) {
  if (plan_.analyses.empty() || isTracing()) {
    return;
  }
  for (const GlobalId id : module.globals.ids()) {
    if (module.body(id) != nullptr && isInFocus(id)) {
      report(analyse(*module.body(id), pass, false, true));
    }
  }
}

void Monitor::endModuleStep(std::string_view pass, const Module& module, bool changed) {
  if (focus_) {
    endStep(pass, module, focus_, changed, IrSubject(module.body(focus_)));
    return;
  }
  if (plan_.printsAfter(pass)) {
    result_.dumps.push_back({std::string(pass), "", printModule(module)});
    analyseFunctions(module, pass);
  }
  finishStep();
}

void Monitor::noteCheck(const Module& module, GlobalId changed, uint32_t step, const Execution& execution) {
  GlobalId current;
  std::vector<api::Check>& checks = result_.run.checks ? *result_.run.checks : result_.run.checks.emplace();
  for (const auto& [function, block, count] : execution.blocks) {
    if (changed && function != changed) {
      continue;
    }
    if (std::exchange(current, function) != function) {
      checks.push_back({step, std::string(nameOf(module, function))});
    }
    checks.back().blocks.push_back({(*module.body(function))[block].serial, count});
  }
}

void Monitor::finishStep() {
  if (plan_.options.remarks) {
    for (Remark& remark : remarks_.list) {
      result_.remarks.push_back(std::move(remark));
    }
  }
  remarks_.list.clear();
  provenance_.derivations.clear();
  lastCharge_ = isTiming() ? now() : 0;
}

void Monitor::traceStep(std::string_view pass, std::string_view function, bool changed, const StepSubject& subject) {
  const uint32_t index = stepCount_++;
  api::Step step{.index = index,
                 .name = std::string(pass),
                 .kind = subject.isMachine() ? api::CodeKind::Machine : api::CodeKind::Ir,
                 .changed = changed,
                 .instructions = subject.instructionCount(),
                 .blocks = subject.blockCount(),
                 .milliseconds = {lastCost_},
                 .remarks = remarks_.list};
  addProvenance(step, provenance_.derivations);

  std::string rendered;
  const bool hasBudget = bytesRendered_ < request_.byteBudget;
  if (index == request_.firstRendered ||
      (index > request_.firstRendered && (changed || !remarks_.events.empty()) && hasBudget)) {
    api::Snapshot snapshot = subject.snapshot();
    snapshot.function = function;
    if (!plan_.analyses.empty() && subject.function() != nullptr) {
      snapshot.analyses = analyse(*subject.function(), pass, true, true);
    }
    rendered = asJson(snapshot, result_.sourceMap);
    bytesRendered_ += rendered.size();
  }
  listener_->onStep(asJson(step, result_.sourceMap), rendered);
  if (request_.isReplay && index >= request_.firstRendered && bytesRendered_ >= request_.byteBudget) {
    throw ReplayFinished{};
  }
}

}  // namespace passlens
