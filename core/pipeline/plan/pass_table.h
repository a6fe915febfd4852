// The optimizer's passes and its levels. The pass list's names, the help text and the page's toggles all come from
// here.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/transform/pass_context.h"

namespace passlens {

// A whole number within limits. Written without `=`, it is 1.
struct ParameterInfo {
  std::string_view name;
  std::string_view help;
  uint32_t least = 0;
  uint32_t most = 1;
};

// A pass says whether it changed anything. It has one of `run` and `runOnModule`.
struct PassInfo {
  std::string_view name;
  std::string_view help;
  bool (*run)(Function&, PassContext&) = nullptr;
  bool (*runOnModule)(Module&, PassContext&) = nullptr;
  std::vector<ParameterInfo> parameters;
  // What `opt` calls it, where that differs.
  std::string_view alias;
  // What it does to a function or a variable depends on the functions that use it.
  bool looksAtUsers = false;
  // Through it, a function's code depends on what this pass and those before it have made of its callees.
  bool servesCallers = false;
};

std::span<const PassInfo> optimizerPasses();

// One place in the order that all the levels share.
struct PipelineStage {
  // As in a pass list.
  std::string_view pass;
  // The last letters of the levels that run it, such as "23s". With none, it is only where `--enable` puts the pass.
  std::string_view levels;
};

std::span<const PipelineStage> pipelineStages();

constexpr uint32_t kHighestLevel = 3;
// A level's pipeline, as a pass list. `level` is a digit, or 's'.
std::string presetPipeline(char level);

}  // namespace passlens
