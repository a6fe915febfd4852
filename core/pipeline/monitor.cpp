#include "core/pipeline/monitor.h"

#include <ctime>

#include "core/text/printer.h"
#include "core/verify/verifier.h"

namespace passlens {
namespace {

constexpr const char* kDerivationNames[] = {"cloned", "rewritten", "merged", "lowered", "spilled", "folded"};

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
void writeProvenance(JsonWriter& json, const Derivations& log) {
  json.array("derivations");
  for (const auto& [derivation, from, to] : log) {
    if (from != to) {
      json.object().string("kind", kDerivationNames[static_cast<int>(derivation)]);
      json.number("from", from).number("to", to).end();
    }
  }
  json.end().array("actions");
  uint32_t derivationCount = 0;
  std::vector<uint32_t> made;
  for (const auto& [derivation, from, to] : log) {
    if (from != to) {
      ++derivationCount;
    } else if (derivation == Derivation::Cloned) {
      made.push_back(from);
    } else if (derivation == Derivation::Rewritten) {
      json.object().number("serial", from).number("derivationCount", derivationCount).array("made");
      for (const uint32_t serial : std::exchange(made, {})) {
        json.number({}, serial);
      }
      json.end().end();
    }
  }
  json.end();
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
  // Variables are numbered first, then aliases, then ifuncs, and then functions.
  uint32_t number = 0;
  for (const Global& global : module.globals) {
    number += !global.erased && !global.name && global.kind != GlobalKind::Function ? 1 : 0;
  }
  names_.resize(module.globals.size());
  for (const GlobalId id : module.globals.ids()) {
    const Global& global = module.globals[id];
    if (global.erased || global.kind != GlobalKind::Function) {
      continue;
    }
    names_[id] = global.name ? std::string(module.name(id)) : std::to_string(number++);
    if (module.body(id) != nullptr) {
      result_.functions.push_back({names_[id], global.line});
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
  remarks_.enabled = (plan_.options.remarks || isTracing()) && (!function || isInFocus(function));
  remarks_.pass = pass;
  remarks_.function = nameOf(module, function);
}

void Monitor::startTrace(Function& function, const TraceRequest& request, TraceListener& listener) {
  focus_ = function.id();
  function.provenance = &provenance_;
  request_ = request;
  listener_ = &listener;
}

void Monitor::startLineage(Function& function) {
  function.provenance = &provenance_;
  result_.lineage.emplace(function);
}

void Monitor::charge(std::string_view name, Phase phase) {
  if (!isTiming()) {
    return;
  }
  const uint64_t time = now();
  lastCost_ = time - std::exchange(lastCharge_, time);
  if (plan_.options.timePasses) {
    Timing& timing = entryNamed(result_.timings, name);
    timing.phase = phase;
    timing.nanoseconds += lastCost_;
  }
}

void Monitor::verify(const Module& module, const Function* function) {
  if (!plan_.verifiesEach) {
    return;
  }
  if (function != nullptr) {
    verifyStructure(*function);
    verifyFunction(*function);
  } else {
    verifyModule(module);
  }
  const uint64_t passCost = lastCost_;
  charge("verify", Phase::Verify);
  lastCost_ = passCost;
}

void Monitor::count(std::string_view name, uint64_t amount) {
  if (plan_.options.stats) {
    entryNamed(result_.statistics, name).value += amount;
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
  if (result_.lineage && changed && !subject.isMachine() && module.body(function) != nullptr) {
    result_.lineage->noteArrivals(*module.body(function));
  }
  if (isTracing()) {
    traceStep(pass, nameOf(module, function), changed, subject);
  } else if (result_.lineage) {
    result_.lineage->noteStep(provenance_.derivations);
  }
  if (isDumped || isTracing() || result_.lineage || !remarks_.list.empty()) {
    finishStep();
  }
}

void Monitor::endModuleStep(std::string_view pass, const Module& module, bool changed) {
  if (focus_) {
    endStep(pass, module, focus_, changed, IrSubject(module.body(focus_)));
    return;
  }
  if (plan_.printsAfter(pass)) {
    result_.dumps.push_back({std::string(pass), "", printModule(module)});
  }
  finishStep();
}

void Monitor::noteCheck(const Module& module, GlobalId changed, uint32_t step, const Execution& execution) {
  GlobalId current;
  for (const auto& [function, block, count] : execution.blocks) {
    if (changed && function != changed) {
      continue;
    }
    if (std::exchange(current, function) != function) {
      result_.checks.push_back({step, std::string(nameOf(module, function))});
    }
    result_.checks.back().counts.emplace_back((*module.body(function))[block].serial, count);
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
  JsonWriter step;
  step.object().number("index", index).string("name", pass).string("kind", subject.isMachine() ? "machine" : "ir");
  step.boolean("changed", changed).number("instructions", subject.instructionCount());
  step.number("blocks", subject.blockCount()).milliseconds("milliseconds", lastCost_);
  writeRemarks(step, remarks_.list);
  writeProvenance(step, provenance_.derivations);

  std::string rendered;
  const bool hasBudget = bytesRendered_ < request_.byteBudget;
  if (index == request_.firstRendered || (index > request_.firstRendered && changed && hasBudget)) {
    Snapshot snapshot = subject.snapshot();
    snapshot.function = function;
    JsonWriter json;
    writeSnapshot(json, snapshot);
    rendered = json.take();
    bytesRendered_ += rendered.size();
  }
  listener_->onStep(step.end().take(), rendered);
  if (request_.isReplay && index >= request_.firstRendered && bytesRendered_ >= request_.byteBudget) {
    throw ReplayFinished{};
  }
}

}  // namespace passlens
