#include "core/pipeline/plan/plan.h"

#include <algorithm>

#include "core/pipeline/plan/cpu_names.h"
#include "core/pipeline/plan/llvm_names.h"
#include "core/pipeline/plan/own_rules.h"
#include "core/pipeline/plan/pass_list.h"
#include "core/pipeline/results/analyses.h"
#include "core/rules/rule_book.h"
#include "core/support/text.h"

namespace passlens {
namespace {

// In the order of `Emit`.
constexpr std::string_view kEmitNames[] = {"asm", "ir", "legal-ir", "mir", "dot", "json"};
constexpr std::string_view kLevelNames[] = {"O0", "O1", "O2", "O3", "Os"};

size_t choose(std::string_view kind, std::string_view word, std::span<const std::string_view> known) {
  const auto found = std::find(known.begin(), known.end(), word);
  if (found == known.end()) {
    failUnknown(kind, word, known);
  }
  return static_cast<size_t>(found - known.begin());
}

template <typename Rows>
std::vector<std::string_view> namesOf(const Rows& rows) {
  std::vector<std::string_view> names;
  for (const auto& row : rows) {
    names.push_back(row.name);
  }
  return names;
}

bool contains(const std::vector<std::string_view>& names, std::string_view name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

const TargetInfo* chooseTarget(std::string_view word, const TargetSet& targets) {
  const std::vector<std::string_view> names = namesOf(targets.targets);
  const TargetInfo* byTriple = contains(names, word) ? nullptr : targets.findByTriple(word);
  // Clang takes a processor where `llc` takes a target.
  if (const TargetInfo* owner =
          byTriple == nullptr && !contains(names, word) ? findOwnerOfCpu(targets, word) : nullptr) {
    throw OptionError{quoted(word) + " is a CPU, and no target; give --target " + std::string(owner->name) + " --cpu " +
                      std::string(word)};
  }
  return byTriple != nullptr ? byTriple : &targets.targets[choose("target", word, names)];
}

std::vector<PassParameter> readParameters(const PassMention& mention, std::span<const ParameterInfo> known) {
  std::vector<PassParameter> parameters;
  for (const auto& [name, text] : mention.arguments) {
    if (isOurDefault(mention.name, name)) {
      continue;
    }
    if (known.empty()) {
      throw OptionError{"the pass " + quoted(mention.name) + " has no parameters, but it is given " + quoted(name)};
    }
    const ParameterInfo& info = known[choose(std::string(mention.name) + " parameter", name, namesOf(known))];
    const std::optional<uint32_t> value = text.empty() && info.most == 1 ? 1 : wholeNumber(text);
    if (!value || *value < info.least || *value > info.most) {
      throw OptionError{"the parameter " + quoted(name) + " of " + quoted(mention.name) + " needs a number from " +
                        std::to_string(info.least) + " to " + std::to_string(info.most)};
    }
    std::erase_if(parameters, [&](const PassParameter& earlier) { return earlier.name == info.name; });
    parameters.push_back({std::string(name), *value});
  }
  return parameters;
}

class PassPlanner {
 public:
  PassPlanner(Plan& plan, std::span<const PassInfo> table) : plan_(plan), table_(table) {}

  void run(const CompileOptions& options) {
    append(options.passes ? *options.passes
                          : presetPipeline(options.optimizeSize ? 's' : static_cast<char>('0' + options.optLevel)));
    std::vector<std::string_view> enabled;
    for (const PassMention& mention : parsePassList(options.enable)) {
      enabled.push_back(knownName(mention));
      enable(mention);
    }
    std::vector<std::string_view> disabled;
    bool disablesRules = false;
    for (const PassMention& mention : parsePassList(options.disable)) {
      disabled.push_back(knownName(mention, ruleNames()));
      disablesRules |= find(mention.name) == nullptr;
      if (contains(enabled, disabled.back())) {
        throw OptionError{"the pass " + quoted(mention.name) + " is both enabled and disabled"};
      }
    }
    if (disablesRules || plan_.ownRules) {
      const std::span<const rules::Rule> own =
          plan_.ownRules ? plan_.ownRules->rules() : std::span<const rules::Rule>();
      plan_.ruleBook = std::make_shared<rules::RuleBook>(own, disabled);
    }
    std::erase_if(plan_.passes, [&](const PlannedPass& pass) { return contains(disabled, pass.info->name); });
    for (const MachinePass* step : allMachinePasses(plan_.targets)) {
      const MachinePass& pass = *step;
      const bool isDisabled = contains(disabled, pass.name);
      if (isDisabled && !pass.optional) {
        throw OptionError{"the back end cannot do without " + quoted(pass.name)};
      }
      if (!pass.optional || (!isDisabled && (options.optLevel >= pass.leastLevel || contains(enabled, pass.name)))) {
        plan_.backEndPasses.push_back(&pass);
      }
    }
    for (const PassMention& mention : parsePassList(options.printAfter)) {
      plan_.printedPasses.push_back(mention.name == "all" ? mention.name : knownName(mention));
    }
  }

 private:
  const PassInfo* find(std::string_view written) const {
    const std::string_view name = presentName(written);
    const auto isNamed = [&](const PassInfo& info) { return info.name == name || info.alias == name; };
    const auto found = std::find_if(table_.begin(), table_.end(), isNamed);
    return found != table_.end() ? &*found : nullptr;
  }

  std::vector<std::string_view> ruleNames() const {
    std::vector<std::string_view> names = rules::builtInNames();
    for (const rules::Rule& rule : plan_.ownRules ? plan_.ownRules->rules() : std::span<const rules::Rule>()) {
      names.push_back(rule.name);
    }
    return names;
  }

  // Our name for an optimizer pass, a machine pass, or one of the others.
  std::string_view knownName(const PassMention& mention, std::span<const std::string_view> others = {}) const {
    if (const PassInfo* info = find(mention.name)) {
      return info->name;
    }
    std::vector<std::string_view> names = namesOf(table_);
    for (const MachinePass* pass : allMachinePasses(plan_.targets)) {
      if (!contains(names, pass->name)) {
        names.push_back(pass->name);
      }
    }
    names.insert(names.end(), others.begin(), others.end());
    if (others.empty() && contains(ruleNames(), mention.name)) {
      throw OptionError{quoted(mention.name) + " is a rule, so it can only be disabled"};
    }
    if (!contains(names, mention.name)) {
      refuseIfLlvms(mention.name);
    }
    choose(others.empty() ? "pass" : "pass or rule", mention.name, names);
    readParameters(mention, {});
    return mention.name;
  }

  // This recurses once, since no preset mentions another.
  void append(std::string_view list) {
    for (const PassMention& mention : parsePassList(list)) {
      if (const PassInfo* info = find(mention.name)) {
        plan_.passes.push_back({info, readParameters(mention, info->parameters)});
      } else if (mention.name == "default") {
        const std::string_view level = mention.arguments.size() == 1 ? mention.arguments[0].name : "";
        if (level == "Oz") {
          throw OptionError{"Passlens has no level 'Oz'; the nearest is 'Os'"};
        }
        append(presetPipeline(kLevelNames[choose("level", level, kLevelNames)][1]));
      } else if (mention.name == "verify") {
        plan_.options.verifyEach = true;
      } else if (const std::optional<std::string_view> shown = analysisPrintedBy(mention)) {
        static const PassInfo kPrint{"print", "", [](Function&, PassContext&) { return false; }};
        plan_.passes.push_back({&kPrint, {}, shown});
      } else if (!isIdleInOpt(mention.name)) {
        throw OptionError{quoted(knownName(mention)) + " is a machine pass, so it can only be enabled or disabled"};
      }
    }
  }

  void enable(const PassMention& mention) {
    const PassInfo* info = find(mention.name);
    if (info == nullptr) {
      return;
    }
    const std::vector<PassParameter> parameters = readParameters(mention, info->parameters);
    bool isPresent = false;
    for (PlannedPass& pass : plan_.passes) {
      isPresent = isPresent || pass.info == info;
      for (const PassParameter& given : pass.info == info ? parameters : std::vector<PassParameter>()) {
        std::erase_if(pass.parameters, [&](const PassParameter& earlier) { return earlier.name == given.name; });
        pass.parameters.push_back(given);
      }
    }
    if (!isPresent) {
      plan_.passes.insert(placeFor(info->name), {info, parameters});
    }
  }

  // Lines the planned passes up with the stages, and gives the first that lies past the pass's own stage.
  std::vector<PlannedPass>::iterator placeFor(std::string_view name) {
    const std::span<const PipelineStage> stages = pipelineStages();
    const auto findStage = [&](auto first, std::string_view wanted) {
      return std::find_if(first, stages.end(), [&](const PipelineStage& stage) {
        return stage.pass.substr(0, stage.pass.find('<')) == wanted;
      });
    };
    const auto home = findStage(stages.begin(), name);
    auto next = stages.begin();
    return std::find_if(plan_.passes.begin(), plan_.passes.end(), [&](const PlannedPass& pass) {
      const auto stage = findStage(next, pass.info->name);
      next = stage != stages.end() ? stage + 1 : next;
      return stage != stages.end() && stage > home;
    });
  }

  Plan& plan_;
  std::span<const PassInfo> table_;
};

}  // namespace

std::vector<const MachinePass*> allMachinePasses(const TargetSet& targets) {
  std::vector<const MachinePass*> passes;
  for (const TargetInfo& target : targets.targets) {
    for (const MachinePass& pass : target.backEnd->passes()) {
      if (std::find(passes.begin(), passes.end(), &pass) == passes.end()) {
        passes.push_back(&pass);
      }
    }
  }
  return passes;
}

const TargetInfo& chooseTargetForSource(const CompileOptions& options, const TargetSet& targets) {
  const auto suits = [&](const TargetInfo& target) {
    return options.language != "cuda" || target.findKernels != nullptr;
  };
  const TargetInfo& usual = *std::ranges::find_if(targets.targets, suits);
  const TargetInfo& chosen = options.target.empty() ? usual : *chooseTarget(options.target, targets);
  if (!suits(chosen)) {
    throw OptionError{"CUDA C is compiled only for the target " + std::string(usual.name)};
  }
  return chosen;
}

bool Plan::printsAfter(std::string_view pass) const {
  return contains(printedPasses, pass) || contains(printedPasses, "all");
}

Plan makePlan(const CompileOptions& options, const TargetSet& targets, std::span<const PassInfo> table) {
  if (options.optLevel > kHighestLevel) {
    throw OptionError{"the optimization level must be 0, 1, 2 or 3"};
  }
  if (options.optimizeSize && options.optLevel != 2) {
    throw OptionError{"-Os is a level of its own, so it cannot go with -O" + std::to_string(options.optLevel)};
  }
  Plan plan{options, targets};
  plan.emit = static_cast<Emit>(choose("kind of output", options.emit, kEmitNames));
  plan.target = options.target.empty() ? nullptr : chooseTarget(options.target, targets);
  plan.ownRules = options.rules.empty() ? nullptr : readCheckedRules(options.rules);
  PassPlanner(plan, table).run(options);
  for (std::string_view rest = options.analysis; !rest.empty();) {
    plan.analyses.push_back(kAnalysisNames[choose("analysis", takeUntil(rest, ','), kAnalysisNames)]);
  }
  for (const TargetInfo& target : targets.targets) {
    if (target.checkOptions != nullptr) {
      target.checkOptions(options);
    }
  }
  return plan;
}

}  // namespace passlens
