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
      {"instsimplify", "Replaces instructions that equal a constant or a value at hand", simplifyInstructions},
      {"reassociate", "Reorders sums and products, so that terms cancel or leave a loop", reassociate},
      {"early-cse", "Removes the plainest repeated computations and loads, quickly", eliminateCommonExpressions},
      {"correlated-propagation", "Uses what branches say of values to decide comparisons, such as bounds checks",
       propagateCorrelations},
      {"simplifycfg", "Removes needless blocks and edges, and turns small branches into selects", simplifyFlow},
      {"sccp", "Finds the values that are constant on every path that can run", propagateConstants},
      {"gvn", "Removes computations and loads whose results are already at hand", numberValues},
      {"gvn-hoist", "Moves what every successor of a branch does to before the branch", hoistCommonCode},
      {"gvn-sink", "Moves what the predecessors of a block all do last into that block", sinkCommonCode},
      {"dse", "Removes stores that nothing can read, or that change nothing", eliminateDeadStores},
      {"memcpyopt", "Shortens the way of copied bytes through temporaries, and makes memsets of runs of stores",
       optimizeCopies},
      {"dce", "Removes instructions whose results are never needed", eliminateDeadCode},
      {"adce", "Removes the instructions, and the branches, on which nothing depends", eliminateDeadBranches},
      {"bdce", "Removes the work on bits that nothing looks at", eliminateDeadBits},
      {"drop-unnecessary-assumes", "Removes assumptions and alias scopes, once no pass is left to use them",
       dropAssumptions},
      {.name = "inline",
       .help = "Replaces calls with the bodies of small or once-called functions",
       .run = inlineCalls,
       .parameters = {{"threshold", "The most instructions of a function that is inlined", 0, 100000},
                      {"devirtualized", "Looks only at the calls that were indirect when the pass last ran"}},
       .servesCallers = true},
      {.name = "function-attrs",
       .help = "Notes what memory a function touches and whether it unwinds, for its callers",
       .run = inferAttributes,
       .servesCallers = true},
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
      {"loop-vectorize",
       "Runs several trips of an innermost loop at once, in the lanes of vectors",
       vectorizeLoops,
       nullptr,
       {{"width", "How many lanes every loop gets, whatever they cost", 1, 64},
        {"interleave", "How many vectors a trip of the vector loop works on", 1, 8}}},
      {"loop-load-elim", "Hands a stored value to the next trip's load in a register", forwardStoresAcrossTrips},
      {"slp-vectorizer", "Joins like operations of straight code into vectors, from neighbouring stores and from sums",
       vectorizeStraightCode},
      {"loop-reduce", "Replaces multiplications of a loop's counter with additions, and simplifies its addresses",
       reduceStrength},
  };
  return passes;
}

std::span<const PipelineStage> pipelineStages() {
  // clang-format off
  static constexpr PipelineStage kStages[] = {
      // Out of memory, and across functions. A session does all this for every function, so it must stay short.
      {"inferattrs", "23s"}, {"mem2reg", ""}, {"sroa", "123s"}, {"simplifycfg", "123s"},
      {"globalopt", "23s"}, {"ipsccp", "23s"}, {"argpromotion", "23s"}, {"deadargelim", "23s"},
      // Just enough to inline well, since most functions end here, and their code is seen again in each caller.
      {"inline", "123s"}, {"sroa", "123s"}, {"early-cse", "23s"}, {"instsimplify", ""}, {"instcombine", "123s"},
      {"jump-threading", "23s"}, {"simplifycfg", "123s"}, {"tailcallelim", "23s"}, {"function-attrs", "123s"},
      {"globaldce", "123s"},
      // Scalars.
      {"loop-simplify", ""}, {"lcssa", ""}, {"loop-rotate", "23s"}, {"gvn", "123s"}, {"inline<devirtualized>", "23s"},
      {"memcpyopt", "23s"}, {"sroa", "23s"}, {"sccp", "23s"}, {"correlated-propagation", "3"}, {"instcombine", "23s"},
      {"jump-threading", "23s"}, {"simplifycfg", "3"}, {"reassociate", "23s"},
      // Loops.
      {"loop-rotate", "3"}, {"licm", "23s"}, {"loop-peel", "23"}, {"loop-unswitch", "23"}, {"loop-versioning", "3"},
      {"indvars", "23s"}, {"loop-idiom", "23s"}, {"loop-deletion", "23s"}, {"loop-unroll", "23s"},
      // What all that has laid bare.
      {"sroa", "23s"}, {"gvn", "23s"}, {"licm", "3"}, {"indvars", "23s"}, {"bdce", "3s"},
      {"correlated-propagation", "23s"}, {"instcombine", "23s"}, {"jump-threading", "23s"}, {"simplifycfg", "3s"},
      {"gvn-hoist", "23s"}, {"gvn", "3"}, {"memcpyopt", "3s"}, {"dse", "23s"}, {"adce", "3s"}, {"dce", "1"},
      {"gvn-sink", "23s"}, {"simplifycfg", "23s"}, {"lower-constant-intrinsics", "123s"}, {"globaldce", "123s"},
      // For the back end. Other passes understand these loops less well.
      {"loop-vectorize", "23s"}, {"loop-load-elim", "23"}, {"slp-vectorizer", "23s"},
      {"loop-unroll<runtime=20>", "3"}, {"instcombine", "3"}, {"gvn", "3"}, {"simplifycfg", "3"},
      {"drop-unnecessary-assumes", "23s"}, {"loop-reduce", "23s"}, {"early-cse", "23s"}, {"instcombine", "23s"},
      {"dce", "23s"}, {"simplifycfg", "23s"}, {"tail-duplicate", "3"}, {"reg2mem", ""},
  };
  // clang-format on
  return kStages;
}

std::string presetPipeline(char level) {
  std::string list;
  for (const PipelineStage& stage : pipelineStages()) {
    if (stage.levels.find(level) != std::string_view::npos) {
      list.append(list.empty() ? "" : ",").append(stage.pass);
    }
  }
  return list;
}

}  // namespace passlens
