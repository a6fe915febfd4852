#include "core/pipeline/pass_table.h"

#include "core/passes/passes.h"

namespace passlens {

std::span<const PassInfo> optimizerPasses() {
  // In the order in which they are listed to users.
  static const std::vector<PassInfo> passes = {
      {"mem2reg", "Turns stack slots that are only loaded and stored into SSA values", promoteMemory},
      {"sroa", "Splits structs and arrays on the stack into pieces, and turns those into SSA values", splitAggregates},
      {"reg2mem", "Moves every phi, and every value used outside its block, to a stack slot", demoteRegisters},
      {"instcombine", "Rewrites small patterns of instructions as simpler ones", combineInstructions},
      {"simplifycfg", "Removes needless blocks and edges, and turns small branches into selects", simplifyFlow},
      {"sccp", "Finds the values that are constant on every path that can run", propagateConstants},
      {"gvn", "Removes computations and loads whose results are already at hand", numberValues},
      {"dse", "Removes stores that nothing can read", eliminateDeadStores},
      {"dce", "Removes instructions whose results are never needed", eliminateDeadCode},
      {"inline",
       "Replaces calls with the bodies of small or once-called functions",
       inlineCalls,
       nullptr,
       {{"threshold", "The most instructions of a function that is inlined", 0, 100000}}},
      {"function-attrs", "Notes what memory a function touches and whether it unwinds, for its callers",
       inferAttributes},
      {"tailcallelim", "Turns tail recursion into loops, and marks other tail calls", eliminateTailCalls},
      {"globaldce", "Removes the functions and variables that nothing uses", nullptr, eliminateDeadGlobals},
      {"loop-simplify", "Gives each loop a preheader, one latch and exits of its own", simplifyLoops},
      {"lcssa", "Makes every value leave its loop through a phi", closeLoops},
      {"licm", "Moves what does not change out of loops, and keeps memory in registers across them", hoistInvariants},
  };
  return passes;
}

std::string_view presetPipeline(uint32_t level) {
  constexpr std::string_view kPresets[kHighestLevel + 1] = {
      "",
      "sroa,simplifycfg,inline,sroa,instcombine,simplifycfg,gvn,dce,function-attrs,"
      "globaldce",
      "sroa,simplifycfg,inline,sroa,instcombine,simplifycfg,tailcallelim,gvn,licm,"
      "sroa,instcombine,gvn,dse,dce,simplifycfg,function-attrs,globaldce"};
  return kPresets[level];
}

}  // namespace passlens
