// The optimizer's passes and its levels. The pass list's names, the help text and the page's toggles all come from
// here.
#pragma once

#include <span>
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
};

std::span<const PassInfo> optimizerPasses();

constexpr uint32_t kHighestLevel = 2;

// A level's pipeline, as a pass list.
std::string_view presetPipeline(uint32_t level);

}  // namespace passlens
