#include "core/pipeline/pass_table.h"

#include "core/passes/passes.h"

namespace passlens {

std::span<const PassInfo> optimizerPasses() {
  // In the order in which they are listed to users.
  static const std::vector<PassInfo> passes = {
      {"mem2reg", "Turns stack slots that are only loaded and stored into SSA values", promoteMemory},
      {"instcombine", "Rewrites small patterns of instructions as simpler ones", combineInstructions},
      {"simplifycfg", "Removes needless blocks and edges, and turns small branches into selects", simplifyFlow},
      {"dce", "Removes instructions whose results are never needed", eliminateDeadCode},
  };
  return passes;
}

std::string_view presetPipeline(uint32_t level) {
  constexpr std::string_view kPresets[kHighestLevel + 1] = {
      "", "mem2reg,instcombine,simplifycfg,dce", "mem2reg,simplifycfg,instcombine,simplifycfg,instcombine,dce"};
  return kPresets[level];
}

}  // namespace passlens
