#include "core/pipeline/catalog.h"

#include <algorithm>

#include "core/machine/target.h"
#include "core/pipeline/json_writer.h"
#include "core/pipeline/plan.h"
#include "targets/target_list.h"

namespace passlens {
namespace {

bool presetRuns(uint32_t level, const PassInfo& pass) {
  CompileOptions options;
  options.optLevel = level;
  const std::vector<PlannedPass> passes = makePlan(options).passes;
  return std::any_of(passes.begin(), passes.end(), [&](const PlannedPass& planned) { return planned.info == &pass; });
}

template <typename RunsAt>
void writePass(JsonWriter& json, std::string_view name, std::string_view alias, std::string_view help,
               std::string_view kind, std::span<const ParameterInfo> parameters, RunsAt runsAt) {
  json.object().string("name", name);
  if (!alias.empty()) {
    json.string("alias", alias);
  }
  json.string("help", help).string("kind", kind).array("parameters");
  for (const ParameterInfo& parameter : parameters) {
    json.object().string("name", parameter.name).string("help", parameter.help);
    json.number("least", parameter.least).number("most", parameter.most).end();
  }
  json.end().array("levels");
  for (uint32_t level = 0; level <= kHighestLevel; ++level) {
    if (runsAt(level)) {
      json.number({}, level);
    }
  }
  json.end().array("targets");
  for (const TargetInfo& target : targetList()) {
    const std::span<const MachinePass> steps = target.backEnd->passes();
    if (kind != "machine" ||
        std::any_of(steps.begin(), steps.end(), [&](const MachinePass& step) { return step.name == name; })) {
      json.string({}, target.name);
    }
  }
  json.end().end();
}

void writeTarget(JsonWriter& json, const TargetInfo& info) {
  const Target& target = info.target();
  size_t mostRegisters = 0;
  for (const RegisterClass& registerClass : target.classes) {
    mostRegisters = std::max(mostRegisters, registerClass.order.size());
  }
  json.object().string("name", info.name).string("triple", info.triple).string("help", info.help);
  json.object("registers").number("least", info.minimumRegisters).number("most", mostRegisters).end();
  json.array("steps");
  for (const MachinePass& pass : info.backEnd->passes()) {
    json.object().string("name", pass.name).string("help", pass.help).boolean("optional", pass.optional).end();
  }
  json.end().array("opcodes");
  for (const OpcodeInfo& opcode : target.opcodes) {
    if (*opcode.format != '\0') {
      json.object().string("format", opcode.format).string("help", opcode.help).end();
    }
  }
  json.end().end();
}

}  // namespace

std::string catalogAsJson() {
  JsonWriter json;
  json.object().array("passes");
  for (const PassInfo& pass : optimizerPasses()) {
    writePass(json, pass.name, pass.alias, pass.help, pass.run != nullptr ? "function" : "module", pass.parameters,
              [&](uint32_t level) { return presetRuns(level, pass); });
  }
  const std::vector<const MachinePass*> steps = allMachinePasses();
  for (const MachinePass* pass : steps) {
    const auto isNamesake = [&](const MachinePass* other) { return other->name == pass->name; };
    if (pass->optional && *std::find_if(steps.begin(), steps.end(), isNamesake) == pass) {
      writePass(json, pass->name, {}, pass->help, "machine", {},
                [&](uint32_t level) { return level >= pass->leastLevel; });
    }
  }
  json.end().array("targets");
  for (const TargetInfo& target : targetList()) {
    writeTarget(json, target);
  }
  json.end().array("presets");
  for (uint32_t level = 0; level <= kHighestLevel; ++level) {
    json.string({}, presetPipeline(level));
  }
  return json.end().end().take();
}

}  // namespace passlens
