#include "core/pipeline/run/run_checker.h"

#include <algorithm>

#include "core/interpret/comparison.h"
#include "core/pipeline/trace/monitor.h"

namespace passlens {
namespace {

// A deeper call graph has neighbouring heights checked together, which bounds the number of runs.
constexpr uint32_t kMostLevels = 16;
// Versions are checked and dropped early when they hold this much, or twice the program if that is more.
constexpr uint64_t kMostKeptInstructions = 500'000;

// A right pass may make a program take more steps or more stack.
uint32_t withHeadroom(uint64_t limit) {
  return static_cast<uint32_t>(std::min<uint64_t>(limit * 4, UINT32_MAX));
}

}  // namespace

RunChecker::RunChecker(Module& module, GlobalId function, const RunRequest& request)
    : module_(module), original_(module), function_(function), request_(request) {
  expected_.push_back(interpret(module, function, request.arguments, request.limits, {}, Strictness::Plain,
                                request.intrinsics, request.surroundings));
  request_.limits = {withHeadroom(request.limits.steps), withHeadroom(request.limits.memoryBytes)};
  noteReached(expected());
  for (const GlobalId id : module.globals.ids()) {
    programInstructions_ += module.body(id) != nullptr ? module.body(id)->instructionCount() : 0;
  }
}

void RunChecker::noteReached(const Execution& execution) {
  for (const BlockCount& block : execution.blocks) {
    isReached_.grownTo(block.function) = 1;
  }
}

void RunChecker::startFunction(const Function& function) {
  uint32_t height = 0;
  for (const BlockId block : function.blocks()) {
    for (const ValueId instruction : function.instructions(block)) {
      for (const ValueId operand : function.operands(instruction)) {
        height = std::max(height, heights_.lookup(module_.asGlobal(operand)));
      }
    }
  }
  heights_.grownTo(function.id()) = height + 1;
  if (!histories_.empty() && histories_.back().versions.size() == 1) {
    histories_.pop_back();
  }
  if (isReached_.lookup(function.id()) != 0) {
    histories_.push_back({function.id()});
    histories_.back().versions.push_back({{}, Function(function, module_)});
  }
}

void RunChecker::noteChange(const Function& function, const CheckedPass& pass, Monitor& monitor) {
  if (histories_.empty() || histories_.back().function != function.id()) {
    return;
  }
  histories_.back().versions.push_back({pass, Function(function, module_)});
  histories_.back().versions.back().body.compact();
  keptInstructions_ += function.instructionCount();
  if (keptInstructions_ > std::max(kMostKeptInstructions, programInstructions_ * 2)) {
    checkChanges(monitor);
    startFunction(function);
  }
}

// The module's bodies change places with the versions, and are back at the end.
void RunChecker::checkChanges(Monitor& monitor) {
  uint32_t least = UINT32_MAX;
  uint32_t most = 0;
  for (History& history : histories_) {
    std::swap(*module_.body(history.function), history.versions[0].body);
    least = std::min(least, heights_[history.function]);
    most = std::max(most, heights_[history.function]);
  }
  std::vector<History*> levels[kMostLevels];
  for (History& history : histories_) {
    levels[uint64_t{heights_[history.function] - least} * kMostLevels / (most - least + 1)].push_back(&history);
  }
  for (const std::vector<History*>& level : levels) {
    checkLevel(level, monitor);
  }
  histories_.clear();
  heights_.clear();
  keptInstructions_ = 0;
}

void RunChecker::checkLevel(std::span<History* const> histories, Monitor& monitor) {
  struct Change {
    CheckedPass pass;
    std::vector<Function*> versions;
  };
  std::vector<Change> changes;
  for (History* history : histories) {
    for (Version& version : std::span(history->versions).subspan(1)) {
      changes.resize(std::max<size_t>(changes.size(), version.pass.step + 1));
      changes[version.pass.step].pass = version.pass;
      changes[version.pass.step].versions.push_back(&version.body);
    }
  }
  for (const Change& change : changes) {
    if (!change.versions.empty()) {
      checkPass(change.pass, change.versions, monitor);
    }
  }
  for (History* history : histories) {
    std::swap(*module_.body(history->function), history->versions[0].body);
  }
}

void RunChecker::checkModule(const CheckedPass& pass, Monitor& monitor) {
  checkPass(pass, {}, monitor);
}

// Puts the versions into the module. If the program then goes wrong, halving finds the first that is to blame.
void RunChecker::checkPass(const CheckedPass& pass, std::span<Function* const> versions, Monitor& monitor) {
  size_t installed = 0;
  const auto runWithFirst = [&](size_t count) {
    for (size_t index = std::min(count, installed); index < std::max(count, installed); ++index) {
      std::swap(*module_.body(versions[index]->id()), *versions[index]);
    }
    installed = count;
    return run(module_, request_.limits, {}, monitor);
  };
  Execution found = runWithFirst(versions.size());
  std::optional<std::string> fault = findFault(found, monitor);
  if (!fault || isProgramAtFault(found, pass, *fault)) {
    accept(std::move(found), pass, versions, monitor);
    return;
  }
  size_t wrong = versions.size();
  for (size_t right = 0; wrong - right > 1;) {
    const size_t middle = (right + wrong) / 2;
    Execution trial = runWithFirst(middle);
    if (std::optional<std::string> earlier = findFault(trial, monitor)) {
      wrong = middle;
      fault = std::move(earlier);
      found = std::move(trial);
    } else {
      right = middle;
    }
  }
  const uint32_t line = found.isFinished() ? 0 : found.line;
  throw blame({Status::Internal, {Severity::Error, "it " + *fault, line}}, pass.name,
              monitor.nameOf(module_, versions.empty() ? GlobalId() : versions[wrong - 1]->id()));
}

// Runs the program as it was, and holds it to its promises. Undefined behaviour is thrown. Poison in the outcome is
// none, but leaves the passes free there, so that run is the one to compare with from then on.
bool RunChecker::isProgramAtFault(const Execution& found, const CheckedPass& pass, const std::string& change) {
  const bool showsUndefined =
      found.ending == Ending::UndefinedBehaviour || found.warnings.size() > expected().warnings.size();
  Execution strict = interpret(original_, function_, request_.arguments, request_.limits, {},
                               showsUndefined ? Strictness::Initialization : Strictness::Promises, request_.intrinsics,
                               request_.surroundings);
  if (strict.ending == Ending::UndefinedBehaviour) {
    strict.message += "; the pass " + quoted(pass.name) + " then " + change;
    strict.blocks.clear();
    throw ProgramFault{std::move(strict)};
  }
  if (!strict.isFinished() || !strict.showsPoison || findChange(module_, {&strict, 1}, {&found, 1})) {
    return false;
  }
  expected_.front() = std::move(strict);
  return true;
}

Execution RunChecker::run(Module& module, const RunLimits& limits, interpreter::Variation variation, Monitor& monitor) {
  Execution execution = interpret(module, function_, request_.arguments, limits, variation, Strictness::Plain,
                                  request_.intrinsics, request_.surroundings);
  monitor.count("runs to check the passes", 1);
  monitor.count("instructions run to check the passes", execution.steps);
  monitor.charge("check", api::Phase::Verify);
  return execution;
}

// An outcome that differs from the first run's may still be one that the program allows. Variations of the program as
// it was and as it is tell which. The latter vary only what the former did, so a pass cannot open up a result itself.
std::optional<std::string> RunChecker::findFault(const Execution& found, Monitor& monitor) {
  if (found.ending == Ending::Unsupported) {
    failUnsupported(found.message, found.line);
  }
  if (!findChange(module_, {&expected(), 1}, {&found, 1}) ||
      (allowed_ && !findChange(module_, {&*allowed_, 1}, {&found, 1}))) {
    return std::nullopt;
  }
  // A variation may well never end.
  const uint64_t steps = std::max(expected().steps, found.isFinished() ? found.steps : 0);
  const RunLimits limits{withHeadroom(steps + 100'000), request_.limits.memoryBytes};
  while (expected_.size() <= interpreter::kVariationCount) {
    expected_.push_back(run(original_, limits, {static_cast<uint32_t>(expected_.size())}, monitor));
    choices_ |= expected_.back().choices;
  }
  std::vector<Execution> after{found};
  std::optional<std::string> change = findChange(module_, expected_, after);
  while (change && after.size() <= interpreter::kStrictVariationCount) {
    after.push_back(run(module_, limits, {static_cast<uint32_t>(after.size()), choices_}, monitor));
    change = findChange(module_, expected_, after);
  }
  return change;
}

void RunChecker::accept(Execution found, const CheckedPass& pass, std::span<Function* const> versions,
                        Monitor& monitor) {
  noteReached(found);
  if (!versions.empty()) {
    IdVector<GlobalId, uint8_t> isChanged(module_.globals.size());
    for (const Function* version : versions) {
      isChanged[version->id()] = 1;
    }
    std::erase_if(found.blocks, [&](const BlockCount& block) { return isChanged[block.function] == 0; });
  }
  monitor.noteCheck(module_, {}, pass.step, found);
  const std::optional<std::string> change = findChange(module_, {&expected(), 1}, {&found, 1});
  if (change && note_.empty()) {
    note_ = "the pass " + quoted(pass.name) + " " + *change + ", as it may: that depends on " +
            interpreter::describeChoices(choices_);
  }
  if (change && found.isFinished()) {
    allowed_ = std::move(found);
  }
}

}  // namespace passlens
