// What a pass gets besides its function: analyses, its parameters and a place for remarks.
// A function pass is `bool pass(Function&, PassContext&)`, a module pass `bool pass(Module&, PassContext&)`, and each
// returns whether it changed anything.
#pragma once

#include <optional>

#include "core/analysis/block_frequency.h"
#include "core/analysis/dominators.h"
#include "core/ir/function.h"
#include "core/transform/remarks.h"

namespace passlens {

namespace rules {
class RuleBook;
}

struct MachineDescription;

struct PassParameter {
  std::string name;
  uint32_t value = 0;
};

// What the inliner has learned of a function. None of it depends on the function's callers.
struct InliningFacts {
  // How many times over its most copied code has been inlined, while that was large.
  uint32_t generation = 0;
  // Its place among the functions that the inliner has worked on, from 1.
  uint32_t turn = 0;
  // It has left calls of `alwaysinline` functions for its own callers to inline.
  bool postponesCalls = false;
  bool hasMetIndirectCall = false;
  // What last kept it from being inlined, and is the first thing to look at again.
  ValueId obstacle;
};

// A variable that has been given the memory of another, and is itself gone from the code.
struct SlotGuest {
  uint32_t hostSerial = 0;
  StringId name;
  uint32_t line = 0;
};

// One context serves function after function, so that its buffers are reused.
class PassContext {
 public:
  // The driver calls this whenever it turns to another function.
  void setFunction(Function& function);
  Function& function() const { return *function_; }

  // Each is recomputed, in place, if a block or an edge has changed since it was last asked for. A pass that makes
  // many edits keeps the reference and works from that snapshot, so that it pays once.
  const FlowGraph& graph();
  const DominatorTree& dominators();
  const LoopForest& loops();
  const BlockFrequency& frequency();

  Remarks& remarks() { return remarks_; }
  // A parameter that the pass list gave, as in `loop-unroll<count=4>`.
  std::optional<uint32_t> parameter(std::string_view name) const;

  // The inliner fills these in.
  IdVector<GlobalId, InliningFacts> inliningFacts;
  int64_t forcedGrowthLeft = 0;
  uint32_t inliningTurns = 0;
  // By function and input line: the inliner has met a call there whose callee it did not know.
  IntegerMap<bool> indirectCalls;

  // The driver takes these.
  std::vector<Diagnostic> warnings;
  std::vector<SlotGuest> slotGuests;

  // The driver sets these.
  std::span<const PassParameter> parameters;
  // How many operands named each global before any pass ran, or after the last one that looked at users.
  IdVector<GlobalId, uint32_t> referenceCounts;
  // Null stands for all the built-in rules, and no others.
  const rules::RuleBook* rules = nullptr;
  uint32_t optLevel = 2;
  // That of the function's own processor; in a module pass, the target's baseline.
  const MachineDescription* machine = &kNoMachine;
  // The one function that is asked for, if any. It is kept, though nothing may need it.
  GlobalId viewedFunction;
  bool verifyEach = false;
  bool respectOptnone = false;

 private:
  static const MachineDescription kNoMachine;

  // Whether the analysis with this stamp must be rebuilt; stamps it as fresh.
  bool refresh(uint64_t& stamp) const;

  Function* function_ = nullptr;
  uint32_t generation_ = 0;
  Remarks remarks_;
  FlowGraph graph_;
  DominatorTree dominators_;
  LoopForest loops_;
  BlockFrequency frequency_;
  uint64_t graphStamp_ = 0;
  uint64_t dominatorsStamp_ = 0;
  uint64_t loopsStamp_ = 0;
  uint64_t frequencyStamp_ = 0;
};

}  // namespace passlens
