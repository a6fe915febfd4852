#include "core/pipeline/plan/catalog.h"

#include <algorithm>

#include "core/machine/ir/target.h"
#include "core/pipeline/plan/plan.h"

namespace passlens {
namespace {

bool hasStep(const TargetInfo& target, std::string_view name) {
  const std::span<const MachinePass> steps = target.backEnd->passes();
  return std::any_of(steps.begin(), steps.end(), [&](const MachinePass& step) { return step.name == name; });
}

api::PassInfo describePass(const PassInfo& pass, const TargetSet& targets) {
  api::PassInfo info{.name = std::string(pass.name),
                     .help = std::string(pass.help),
                     .kind = pass.run != nullptr ? api::PassKind::Function : api::PassKind::Module};
  if (!pass.alias.empty()) {
    info.alias = pass.alias;
  }
  for (const ParameterInfo& parameter : pass.parameters) {
    info.parameters.push_back(
        {std::string(parameter.name), std::string(parameter.help), parameter.least, parameter.most});
  }
  for (uint32_t level = 0; level <= kHighestLevel; ++level) {
    const std::vector<PlannedPass> passes = makePlan({.optLevel = level}, targets).passes;
    if (std::any_of(passes.begin(), passes.end(), [&](const PlannedPass& planned) { return planned.info == &pass; })) {
      info.levels.push_back(level);
    }
  }
  for (const TargetInfo& target : targets.targets) {
    info.targets.emplace_back(target.name);
  }
  return info;
}

api::PassInfo describeStep(const MachinePass& step, const TargetSet& targets) {
  api::PassInfo info{.name = std::string(step.name), .help = std::string(step.help), .kind = api::PassKind::Machine};
  for (uint32_t level = step.leastLevel; level <= kHighestLevel; ++level) {
    info.levels.push_back(level);
  }
  for (const TargetInfo& target : targets.targets) {
    if (hasStep(target, step.name)) {
      info.targets.emplace_back(target.name);
    }
  }
  return info;
}

api::TargetInfo describeTarget(const TargetInfo& info) {
  api::TargetInfo shown{
      std::string(info.name), std::string(info.triple), std::string(info.help), {info.minimumRegisters}};
  for (const RegisterClass& registerClass : info.target().classes) {
    shown.registers.most = std::max(shown.registers.most, static_cast<uint32_t>(registerClass.order.size()));
  }
  for (const CpuChoice& cpu : info.cpus) {
    shown.cpus.push_back({std::string(cpu.name), std::string(cpu.help)});
  }
  for (const MachinePass& pass : info.backEnd->passes()) {
    shown.steps.push_back({std::string(pass.name), std::string(pass.help), pass.optional});
  }
  for (const OpcodeInfo& opcode : info.target().opcodes) {
    if (!opcode.format.empty()) {
      shown.opcodes.push_back({std::string(opcode.format), opcode.help});
    }
  }
  return shown;
}

}  // namespace

api::Catalog makeCatalog(const TargetSet& targets) {
  api::Catalog catalog;
  for (const PassInfo& pass : optimizerPasses()) {
    catalog.passes.push_back(describePass(pass, targets));
  }
  const std::vector<const MachinePass*> steps = allMachinePasses(targets);
  for (const MachinePass* step : steps) {
    const auto isNamesake = [&](const MachinePass* other) { return other->name == step->name; };
    if (step->optional && *std::find_if(steps.begin(), steps.end(), isNamesake) == step) {
      catalog.passes.push_back(describeStep(*step, targets));
    }
  }
  for (const TargetInfo& target : targets.targets) {
    catalog.targets.push_back(describeTarget(target));
  }
  for (uint32_t level = 0; level <= kHighestLevel; ++level) {
    catalog.presets.emplace_back(presetPipeline(static_cast<char>('0' + level)));
  }
  return catalog;
}

}  // namespace passlens
