#include "core/pipeline/pass_table.h"

namespace passlens {

std::span<const PassInfo> optimizerPasses() {
  // In the order in which they are listed to users.
  static const std::vector<PassInfo> passes = {};
  return passes;
}

std::string_view presetPipeline(uint32_t level) {
  constexpr std::string_view kPresets[kHighestLevel + 1] = {"", "", ""};
  return kPresets[level];
}

}  // namespace passlens
