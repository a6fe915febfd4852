#include "core/pipeline/catalog.h"

#include <algorithm>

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
void writePass(JsonWriter& json, std::string_view name, std::string_view help, std::string_view kind,
               std::span<const ParameterInfo> parameters, RunsAt runsAt) {
  json.object().string("name", name).string("help", help).string("kind", kind).array("parameters");
  for (const ParameterInfo& parameter : parameters) {
    json.object().string("name", parameter.name).string("help", parameter.help).end();
  }
  json.end().array("levels");
  for (uint32_t level = 0; level <= kHighestLevel; ++level) {
    if (runsAt(level)) {
      json.number({}, level);
    }
  }
  json.end().end();
}

}  // namespace

std::string catalogAsJson() {
  JsonWriter json;
  json.object().array("passes");
  for (const PassInfo& pass : optimizerPasses()) {
    writePass(json, pass.name, pass.help, pass.run != nullptr ? "function" : "module", pass.parameters,
              [&](uint32_t level) { return presetRuns(level, pass); });
  }
  for (const MachinePass& pass : machinePasses()) {
    if (pass.optional) {
      writePass(json, pass.name, pass.help, "machine", {}, [&](uint32_t level) { return level >= pass.leastLevel; });
    }
  }
  json.end().array("targets");
  for (const TargetInfo& target : targetList()) {
    json.object().string("name", target.name).string("triple", target.triple).string("help", target.help).end();
  }
  return json.end().end().take();
}

}  // namespace passlens
