// Function passes that stand together run on one function at a time, while it is in the cache. Callees go first, so
// that inlining is a function pass which only ever copies optimized code.
#include "core/pipeline/steps/optimizer.h"

#include <algorithm>

#include "core/analysis/call_order.h"
#include "core/machine/function_targets.h"
#include "core/pipeline/run/run_checker.h"
#include "core/pipeline/steps/dependencies.h"

namespace passlens {
namespace {

// Side tables are as long as the stores, so these are compacted once a third of them is waste.
bool isWasteful(const Function& function) {
  constexpr uint32_t kSlack = 64;
  const uint32_t live = function.instructionCount() + function.argumentCount();
  return function.valueLimit() > live + (live / 2) + kSlack ||
         function.blockLimit() > (function.blockCount() * 2) + kSlack;
}

class Optimizer {
 public:
  Optimizer(Module& module, const Plan& plan, PassContext& context, Monitor& monitor, FunctionTargets* targets,
            RunChecker* checker)
      : module_(module), plan_(plan), context_(context), monitor_(monitor), targets_(targets), checker_(checker) {}

  // The order is that of the input, and the counts are taken only where all functions have had the same passes, so
  // that no function's code depends on which others are optimized.
  void run(bool atomicsDependOnModule) {
    if (plan_.passes.empty()) {
      return;
    }
    const std::vector<GlobalId> order = calleesFirst(module_, context_.referenceCounts);
    std::span<const PlannedPass> early = plan_.passes;
    while (!early.empty() && !early.back().info->looksAtUsers) {
      early = early.first(early.size() - 1);
    }
    std::optional<BitSet> needed = findNeeded(atomicsDependOnModule);
    if (needed && !early.empty() && anyDependsOnUsers(module_, *needed)) {
      runPasses(early, order, std::nullopt);
      needed = findNeeded(atomicsDependOnModule);
    } else {
      runPasses(early, order, needed);
    }
    const std::span<const PlannedPass> rest = std::span(plan_.passes).subspan(early.size());
    const size_t sharedCount = countShared(rest);
    runPasses(rest.first(sharedCount), order, needed);
    if (needed && !atomicsDependOnModule && !mayDevirtualize()) {
      needed = BitSet();
      needed->insert(context_.viewedFunction);
    }
    runPasses(rest.subspan(sharedCount), order, needed);
    context_.parameters = {};
  }

 private:
  // The functions that must be optimized for the viewed one's sake. Nothing stands for all.
  std::optional<BitSet> findNeeded(bool atomicsDependOnModule) const {
    if (!context_.viewedFunction) {
      return std::nullopt;
    }
    BitSet needed = findDependencies(module_, context_.viewedFunction);
    return atomicsDependOnModule && anyHasAtomics(module_, needed) ? std::nullopt : std::optional(std::move(needed));
  }

  // How many passes must run on a function's callees for its sake, if it has no indirect calls.
  static size_t countShared(std::span<const PlannedPass> passes) {
    const auto isOnlyForIndirectCalls = [](const PassParameter& parameter) {
      return parameter.name == "devirtualized" && parameter.value != 0;
    };
    size_t count = passes.size();
    while (count != 0 && (!passes[count - 1].info->servesCallers ||
                          std::ranges::any_of(passes[count - 1].parameters, isOnlyForIndirectCalls))) {
      --count;
    }
    // A callee gets all the function passes that stand together before its caller gets any.
    while (count != 0 && count < passes.size() && passes[count].info->run != nullptr) {
      ++count;
    }
    return count;
  }

  bool mayDevirtualize() const {
    const GlobalId viewed = context_.viewedFunction;
    return context_.inliningFacts.lookup(viewed).hasMetIndirectCall || hasIndirectCalls(module_, viewed);
  }

  void runPasses(std::span<const PlannedPass> rest, std::span<const GlobalId> order,
                 const std::optional<BitSet>& only) {
    while (!rest.empty()) {
      size_t count = 0;
      while (count < rest.size() && rest[count].info->run != nullptr) {
        ++count;
      }
      if (count == 0) {
        runOnModule(rest[count++]);
      } else {
        const MachineDescription* baseline = context_.machine;
        for (const GlobalId function : order) {
          if (!only || only->contains(function)) {
            runOnFunction(function, rest.first(count));
          }
        }
        context_.machine = baseline;
        if (checker_ != nullptr) {
          checker_->checkChanges(monitor_);
        }
      }
      rest = rest.subspan(count);
    }
  }

  void runOnFunction(GlobalId id, std::span<const PlannedPass> passes) {
    Function* function = module_.body(id);
    if (function == nullptr || function->hasAttribute(Attribute::OptimizeNone)) {
      return;
    }
    context_.setFunction(*function);
    if (targets_ != nullptr) {
      context_.machine = &targets_->describe(*function);
    }
    if (checker_ != nullptr) {
      checker_->startFunction(*function);
    }
    // From here on, no pass has found anything to do.
    const PlannedPass* firstIdle = passes.data();
    for (const PlannedPass& pass : passes) {
      const bool isRepeat = std::any_of(firstIdle, &pass, [&](const PlannedPass& idle) {
        return idle.info == pass.info && idle.parameters.empty() && pass.parameters.empty();
      });
      const bool changed = runPass(pass, function, isRepeat);
      firstIdle = changed ? &pass + 1 : firstIdle;
      if (changed && checker_ != nullptr) {
        checker_->noteChange(*function, checked(pass), monitor_);
      }
      monitor_.endStep(pass.info->name, module_, id, changed, IrSubject(function));
      if (pass.shows) {
        monitor_.show(*pass.shows, lastPassBefore(pass), *function);
      }
      if (changed && isWasteful(*function)) {
        function->compact();
        context_.setFunction(*function);
        monitor_.charge("compact", api::Phase::Optimize);
      }
    }
  }

  // A trace shows whether the pass changed its own function, and not whether it changed some other.
  void runOnModule(const PlannedPass& pass) {
    const auto tracedText = [&] {
      return IrSubject(monitor_.isTracing() ? module_.body(monitor_.focus()) : nullptr).text();
    };
    const std::string before = tracedText();
    const bool changed = runPass(pass, nullptr) && (!monitor_.isTracing() || tracedText() != before);
    if (pass.info->looksAtUsers) {
      keepViewedRemarks();
    }
    if (changed && checker_ != nullptr) {
      checker_->checkModule(checked(pass), monitor_);
    }
    monitor_.endModuleStep(pass.info->name, module_, changed);
  }

  std::string_view lastPassBefore(const PlannedPass& pass) const {
    const PlannedPass* earlier = &pass;
    while (earlier->shows && earlier != plan_.passes.data()) {
      --earlier;
    }
    return earlier->shows ? "input" : earlier->info->name;
  }

  void keepViewedRemarks() {
    if (const GlobalId viewed = context_.viewedFunction) {
      std::erase_if(context_.remarks().list,
                    [&](const Remark& remark) { return remark.function != module_.name(viewed); });
    }
  }

  CheckedPass checked(const PlannedPass& pass) const {
    return {pass.info->name, static_cast<uint32_t>(&pass - plan_.passes.data()) + 1};
  }

  bool runPass(const PlannedPass& pass, Function* function, bool isKnownIdle = false) {
    const PassInfo& info = *pass.info;
    const GlobalId id = function != nullptr ? function->id() : GlobalId();
    context_.parameters = pass.parameters;
    monitor_.startStep(info.name, module_, id);
    try {
      const bool changed =
          !isKnownIdle && (function != nullptr ? info.run(*function, context_) : info.runOnModule(module_, context_));
      hasStaleCounts_ = hasStaleCounts_ || (changed && info.looksAtUsers);
      if (hasStaleCounts_ && &pass != &plan_.passes.back() && !(&pass + 1)->info->looksAtUsers) {
        calleesFirst(module_, context_.referenceCounts);
        hasStaleCounts_ = false;
      }
      monitor_.charge(info.name, api::Phase::Optimize);
      monitor_.verify(module_, function);
      if (changed && plan_.options.stats) {
        monitor_.count("runs of " + std::string(info.name) + " that changed something", 1);
      }
      return changed;
    } catch (const CompileError& error) {
      throw blame(error, info.name, monitor_.nameOf(module_, id));
    }
  }

  Module& module_;
  const Plan& plan_;
  PassContext& context_;
  Monitor& monitor_;
  FunctionTargets* targets_;
  RunChecker* checker_;
  bool hasStaleCounts_ = false;
};

}  // namespace

void optimize(Module& module, const Plan& plan, PassContext& context, Monitor& monitor, FunctionTargets* targets,
              RunChecker* checker, bool atomicsDependOnModule) {
  Optimizer(module, plan, context, monitor, targets, checker).run(atomicsDependOnModule);
}

}  // namespace passlens
