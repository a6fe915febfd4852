#include "core/pipeline/plan/pass_table.h"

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
      {"gvn-hoist", "Moves what every successor of a branch does to before the branch", hoistCommonCode},
      {"gvn-sink", "Moves what the predecessors of a block all do last into that block", sinkCommonCode},
      {"dse", "Removes stores that nothing can read, or that change nothing", eliminateDeadStores},
      {"memcpyopt", "Shortens the way of copied bytes through temporaries, and makes memsets of runs of stores",
       optimizeCopies},
      {"dce", "Removes instructions whose results are never needed", eliminateDeadCode},
      {"inline",
       "Replaces calls with the bodies of small or once-called functions",
       inlineCalls,
       nullptr,
       {{"threshold", "The most instructions of a function that is inlined", 0, 100000},
        {"devirtualized", "Looks only at the calls that were indirect when the pass last ran"}}},
      {"function-attrs", "Notes what memory a function touches and whether it unwinds, for its callers",
       inferAttributes},
      {"inferattrs", "Notes what the C library's functions read, write and keep", nullptr, inferLibraryAttributes},
      {.name = "ipsccp",
       .help = "Carries constant arguments and results across calls",
       .runOnModule = propagateAcrossCalls,
       .looksAtUsers = true},
      {.name = "globalopt",
       .help = "Makes constants of local variables that never change, and removes writes that are never read",
       .runOnModule = optimizeGlobals,
       .looksAtUsers = true},
      {.name = "deadargelim",
       .help = "Removes the parameters and results of local functions that nothing needs",
       .runOnModule = eliminateDeadArguments,
       .looksAtUsers = true},
      {.name = "argpromotion",
       .help = "Passes local functions the values that they only load through a pointer",
       .runOnModule = promoteArguments,
       .looksAtUsers = true},
      {"lower-constant-intrinsics", "Answers llvm.is.constant and llvm.objectsize, and removes what that makes dead",
       nullptr, lowerConstantIntrinsics},
      {"tailcallelim", "Turns tail recursion into loops, and marks other tail calls", eliminateTailCalls},
      {"globaldce", "Removes the functions and variables that nothing uses", nullptr, eliminateDeadGlobals},
      {"jump-threading",
       "Copies a block for the predecessors that decide its branch",
       threadJumps,
       nullptr,
       {{"threshold", "The most instructions of a block that is copied", 0, 10000}}},
      {"tail-duplicate",
       "Copies small blocks into the predecessors that jump to them",
       duplicateTails,
       nullptr,
       {{"threshold", "The most instructions of a block that is copied", 0, 10000}}},
      {"loop-simplify", "Gives each loop a preheader, one latch and exits of its own", simplifyLoops},
      {"lcssa", "Makes every value leave its loop through a phi", closeLoops},
      {"loop-rotate",
       "Moves a loop's test from its top to its bottom",
       rotateLoops,
       nullptr,
       {{"threshold", "The most instructions of a header that is copied", 0, 10000}}},
      {"licm", "Moves what does not change out of loops, and keeps memory in registers across them", hoistInvariants},
      {"loop-peel",
       "Copies a loop's first iterations in front of it",
       peelLoops,
       nullptr,
       {{"count", "How many iterations to peel off every loop", 1, 1024}}},
      {"loop-unroll",
       "Repeats a loop's body, or replaces the loop with all its iterations",
       unrollLoops,
       nullptr,
       {{"count", "How many copies of the body every loop gets", 1, 1024},
        {"runtime", "The most instructions of a loop that is unrolled without a constant count", 0, 10000}}},
      {"loop-unswitch",
       "Makes two loops of one, to test an unchanging condition only once",
       unswitchLoops,
       nullptr,
       {{"threshold", "The most instructions of a loop that is copied", 0, 100000}},
       "simple-loop-unswitch"},
      {"loop-versioning",
       "Copies a loop for when its pointers do not overlap, and hoists loads from the copy",
       versionLoops,
       nullptr,
       {{"threshold", "The most instructions of a loop that is copied", 0, 100000}}},
      {"indvars", "Widens loop counters, computes their final values, and removes loops that do nothing",
       simplifyCounters},
      {"loop-idiom", "Replaces loops with memset, memcpy, memmove, strlen or a count of bits", recognizeIdioms},
      {"loop-deletion", "Removes loops that have no effect and are sure to end", deleteLoops},
      {"loop-reduce", "Replaces multiplications of a loop's counter with additions, and simplifies its addresses",
       reduceStrength},
  };
  return passes;
}

std::string_view presetPipeline(uint32_t level) {
  constexpr std::string_view kPresets[kHighestLevel + 1] = {
      "",
      "sroa,simplifycfg,inline,sroa,instcombine,simplifycfg,gvn,dce,function-attrs,"
      "lower-constant-intrinsics,globaldce",
      "inferattrs,sroa,simplifycfg,globalopt,ipsccp,argpromotion,deadargelim,"
      "inline,sroa,instcombine,simplifycfg,jump-threading,tailcallelim,loop-rotate,"
      "gvn,inline<devirtualized>,licm,loop-unswitch,indvars,loop-idiom,loop-deletion,loop-unroll,"
      "sroa,instcombine,gvn-hoist,gvn,memcpyopt,dse,"
      "dce,gvn-sink,simplifycfg,function-attrs,lower-constant-intrinsics,globaldce,loop-reduce,dce"};
  return kPresets[level];
}

}  // namespace passlens
