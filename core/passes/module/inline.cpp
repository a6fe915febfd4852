// Inlines small functions, and local ones that have one caller. Callees have been optimized already, so their cost is
// what they will really add, and the calls that they bring along are looked at again only if they have become direct.
//
// Down a chain of calls, each function would take in all below it, and cost the square of the chain's length. So large
// code is handed up only so many times. An `alwaysinline` function that is itself to be inlined then leaves its call
// for the final caller, which takes in the chain from the top.
#include "core/analysis/addresses.h"
#include "core/description/growth_costs.h"
#include "core/passes/module/inline_cost.h"
#include "core/passes/passes.h"
#include "core/transform/editor.h"
#include "core/transform/inlining.h"

namespace passlens {
namespace {

class Inliner : Editor {
 public:
  using Editor::Editor;

  bool run() {
    if (context_.inliningFacts.empty()) {
      startModule();
    }
    std::vector<ValueId> calls = findCalls(context_.parameter("devirtualized").value_or(0) != 0);
    if (calls.empty()) {
      return false;
    }
    uint32_t& turn = factsOf(function_).turn;
    turn = turn != 0 ? turn : ++context_.inliningTurns;
    const LoopForest& loops = context_.loops();
    bool changed = false;
    // From the last, so that splitting a block moves each instruction once.
    for (size_t index = calls.size(); index-- > 0;) {
      changed |= inlineWhole(calls[index], loops.depth(blockOf(calls[index])) != 0);
    }
    // A function that is handed itself would go on for ever.
    constexpr uint32_t kMostRounds = 3;
    for (uint32_t round = 0; round < kMostRounds; ++round) {
      calls = std::exchange(directCalls_, {});
      for (size_t index = calls.size(); index-- > 0;) {
        inlineWhole(calls[index], true);
      }
    }
    if (changed) {
      tidyFlow();
      findCalls(false);
    }
    return changed;
  }

 private:
  static constexpr uint32_t kLargeCallee = 40;
  static constexpr uint32_t kLargestSoleCallee = 3000;
  static constexpr uint32_t kLargestCaller = 12000;
  static constexpr uint32_t kLargestForcedCaller = 400000;
  static constexpr uint32_t kMostGenerations = 12;
  // What `alwaysinline` may add to a module: so many instructions, and so many times its own.
  static constexpr int64_t kForcedGrowth = 1'000'000;
  static constexpr int64_t kForcedFactor = 10;
  // The caller would hold these through its other calls, of which a recursion can have any number open.
  static constexpr uint64_t kLargestCalleeFrame = 1024;

  // On the way it notes the indirect calls, by line, since a copy of one keeps that.
  std::vector<ValueId> findCalls(bool wereIndirect) {
    std::vector<ValueId> calls;
    for (const BlockId block : function_.blocks()) {
      for (const ValueId instruction : function_.instructions(block)) {
        if (!isCall(opcode(instruction))) {
          continue;
        }
        const uint64_t place = pairKey(function_.id().index, lineOf(instruction));
        if (isLocal(leftOf(instruction))) {
          context_.indirectCalls[place] = true;
          factsOf(function_).hasMetIndirectCall = true;
        } else if (module_.body(function_.calledFunction(instruction)) != nullptr &&
                   (!wereIndirect || context_.indirectCalls.lookup(place))) {
          calls.push_back(instruction);
        }
      }
    }
    return calls;
  }

  static bool isRecursive(const Function& callee) {
    constexpr uint32_t kLargestSearched = 1000;
    if (callee.instructionCount() > kLargestSearched) {
      return false;
    }
    for (const BlockId block : callee.blocks()) {
      for (const ValueId instruction : callee.instructions(block)) {
        if (isCall(callee.opcode(instruction)) && callee.calledFunction(instruction) == callee.id()) {
          return true;
        }
      }
    }
    return false;
  }

  static uint64_t frameBytesOf(Function& callee) {
    uint64_t bytes = 0;
    for (const ValueId instruction : callee.instructions(callee.entry())) {
      bytes += callee.opcode(instruction) == Opcode::Alloca ? objectSize(callee, instruction).value_or(0) : 0;
    }
    return bytes;
  }

  void startModule() {
    context_.inliningFacts.assign(module_.globals.size());
    context_.forcedGrowthLeft = kForcedGrowth;
    for (const GlobalId id : module_.globals.ids()) {
      if (const Function* body = module_.body(id)) {
        context_.forcedGrowthLeft += kForcedFactor * body->instructionCount();
      }
    }
  }

  InliningFacts& factsOf(const Function& function) const { return context_.inliningFacts.grownTo(function.id()); }
  bool isWorn(const Function& callee) const { return factsOf(callee).generation >= kMostGenerations; }

  // All its calls will take it in, and then nothing needs it.
  bool willVanish() const {
    return function_.hasAttribute(Attribute::AlwaysInline) && function_.global().isOptional() &&
           !function_.global().isInterposable();
  }

  // The most that a copy may cost, in simple instructions.
  int32_t allowanceFor(ValueId call, const Function& callee, bool isInLoop) const {
    constexpr int32_t kForSize = 10;
    constexpr int32_t kUsual = 45;
    constexpr int32_t kWithHint = 65;
    if (function_.hasAttribute(Attribute::MinSize) || is(terminator(blockOf(call)), Opcode::Unreachable)) {
      return 0;
    }
    if (function_.hasAttribute(Attribute::OptimizeSize) || function_.callAttribute(call, Attribute::Cold) != nullptr) {
      return kForSize;
    }
    const int32_t base = callee.hasAttribute(Attribute::InlineHint) ? kWithHint : kUsual;
    // A straight line of code joins the caller's own, and a call in a loop is paid for again and again.
    const int32_t allowance = base + (callee.blockCount() == 1 ? base / 2 : 0) + (isInLoop ? kUsual / 2 : 0);
    const int32_t forSpeed = context_.optLevel < 3 ? 0 : isInLoop ? kUsual : kUsual / 3;
    return (allowance + forSpeed) * growthCostsOf(*context_.machine).inlining;
  }

  bool isWorthInlining(ValueId call, Function& callee, bool isInLoop) const {
    const uint32_t size = callee.instructionCount() - callee.blockCount();
    if (const std::optional<uint32_t> given = context_.parameter("threshold")) {
      return size <= *given || declined(lineOf(call), "{} is not inlined: it has # instructions", leftOf(call),
                                        callee.instructionCount());
    }
    const bool isLastCall =
        context_.referenceCounts.lookup(callee.id()) == inlinedCounts_.lookup(callee.id().index) + 1;
    if (callee.global().hasLocalLinkage() && isLastCall && !isWorn(callee) && size <= kLargestSoleCallee) {
      return true;
    }
    const int32_t allowance = allowanceFor(call, callee, isInLoop);
    if (estimateInliningCost(function_, call, callee, allowance) <= allowance) {
      return true;
    }
    context_.remarks().declined(lineOf(call), [&] {
      if (isRecursive(callee)) {
        return describe(leftOf(call)) + " is not inlined: it calls itself";
      }
      return describe(leftOf(call)) + " is not inlined: its " + std::to_string(callee.instructionCount()) +
             " instructions" + (isWorn(callee) ? ", from a long chain of inlined calls," : "") +
             " would cost more than the " + std::to_string(allowance) + " that this call may add";
    });
    return false;
  }

  bool inlineWhole(ValueId call, bool isInLoop) {
    const bool changed = consider(call, isInLoop);
    while (!postponedCalls_.empty()) {
      const ValueId next = postponedCalls_.back();
      postponedCalls_.pop_back();
      consider(next, isInLoop);
    }
    return changed;
  }

  bool consider(ValueId call, bool isInLoop) {
    Function& callee = *module_.body(function_.calledFunction(call));
    const ValueId subject = leftOf(call);
    const bool isForced = function_.callAttribute(call, Attribute::AlwaysInline) != nullptr;
    if (function_.instructionCount() + callee.instructionCount() > (isForced ? kLargestForcedCaller : kLargestCaller)) {
      return declined(lineOf(call), "{} is not inlined: the caller would grow too large", subject);
    }
    if (!isForced && !isWorthInlining(call, callee, isInLoop)) {
      return false;
    }
    if (const uint64_t bytes = isForced ? 0 : frameBytesOf(callee); bytes > kLargestCalleeFrame) {
      return declined(lineOf(call), "{} is not inlined: its # bytes of stack would stay in the caller's frame", subject,
                      bytes);
    }
    if (const char* obstacle = findInliningObstacle(function_, context_, call, callee)) {
      return declined(lineOf(call), obstacle, subject);
    }
    if (isForced && isWorn(callee) && willVanish()) {
      factsOf(function_).postponesCalls = true;
      return declined(lineOf(call), "{} ends a long chain, and is inlined only where this function is", subject);
    }
    context_.forcedGrowthLeft -= isForced ? callee.instructionCount() : 0;
    if (context_.forcedGrowthLeft < 0) {
      failUnsupported("'alwaysinline' is past the limit on growth by inlining: " + std::to_string(kForcedGrowth) +
                          " instructions, and " + std::to_string(kForcedFactor) + " times the module's own",
                      lineOf(call));
    }
    applied(lineOf(call), "inlined {}", subject);
    copyIn(call, callee);
    return true;
  }

  void copyIn(ValueId call, const Function& callee) {
    const InliningFacts facts = factsOf(callee);
    ++inlinedCounts_[callee.id().index];
    if (callee.instructionCount() > kLargeCallee) {
      factsOf(function_).generation = std::max(factsOf(function_).generation, facts.generation + 1);
    }
    const CopiedCalls copied = inlineCall(function_, context_, call, callee);
    directCalls_.insert(directCalls_.end(), copied.direct.begin(), copied.direct.end());
    // Only what had its turn before the callee, so that a recursion ends.
    for (const ValueId postponed : copied.postponed) {
      const Function& next = *module_.body(function_.calledFunction(postponed));
      if (isWorn(next) && factsOf(next).turn < facts.turn) {
        postponedCalls_.push_back(postponed);
      }
    }
  }

  std::vector<ValueId> directCalls_;
  std::vector<ValueId> postponedCalls_;
  // By callee. What other callers have inlined does not count, so that no function's code depends on its neighbours'.
  IntegerMap<uint32_t> inlinedCounts_;
};

}  // namespace

bool inlineCalls(Function& function, PassContext& context) {
  return Inliner(function, context).run();
}

}  // namespace passlens
