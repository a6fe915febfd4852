// The options, checked and resolved: which passes run, with which parameters, and what is emitted.
#pragma once

#include <memory>
#include <vector>

#include "core/machine/ir/target_info.h"
#include "core/pipeline/plan/pass_table.h"
#include "core/schema/options.h"

namespace passlens {

namespace rules {
class RuleSet;
}

enum class Emit : uint8_t { Assembly, Ir, LegalIr, MachineIr, Dot, Json };

struct PlannedPass {
  const PassInfo* info = nullptr;
  std::vector<PassParameter> parameters;
  // For `print`, which changes nothing: the analysis that it shows, or no name for the code.
  std::optional<std::string_view> shows;
};

struct Plan {
  // As they were given, but that the pass `verify` sets `verifyEach`.
  CompileOptions options;
  const TargetSet& targets;
  Emit emit = Emit::Assembly;
  // Null if the options name none.
  const TargetInfo* target = nullptr;
  std::vector<PlannedPass> passes;
  // Of every target, since the module may choose it.
  std::vector<const MachinePass*> backEndPasses;
  std::vector<std::string_view> printedPasses;
  std::vector<std::string_view> analyses;
  // Null unless the options add rules or disable some.
  std::shared_ptr<const rules::RuleSet> ownRules;
  std::shared_ptr<const rules::RuleBook> ruleBook;

  bool needsBackEnd() const { return emit == Emit::Assembly || emit == Emit::LegalIr || emit == Emit::MachineIr; }
  bool printsAfter(std::string_view pass) const;
};

// Throws OptionError. The plan refers to the options' text, the targets and the table.
Plan makePlan(const CompileOptions& options, const TargetSet& targets,
              std::span<const PassInfo> table = optimizerPasses());

// The target that a front end must make its IR for. Throws OptionError.
const TargetInfo& chooseTargetForSource(const CompileOptions& options, const TargetSet& targets);

// The steps of all targets. Steps of different targets may share a name.
std::vector<const MachinePass*> allMachinePasses(const TargetSet& targets);

}  // namespace passlens
