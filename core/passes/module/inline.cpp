// Inlines small functions, and local ones that have one caller. Callees have been optimized already, so their size is
// what they will really add, and the calls that they bring along are looked at again only if they have become direct.
//
// Down a chain of calls, each function would take in all below it, and cost the square of the chain's length. So large
// code is handed up only so many times. An `alwaysinline` function that is itself to be inlined then leaves its call
// for the final caller, which takes in the chain from the top.
#include "core/analysis/addresses.h"
#include "core/passes/passes.h"
#include "core/transform/editor.h"
#include "core/transform/inlining.h"

namespace passlens {
namespace {

class Inliner : Editor {
 public:
  using Editor::Editor;

  bool run() {
    std::vector<ValueId> calls;
    for (const BlockId block : function_.blocks()) {
      for (const ValueId instruction : function_.instructions(block)) {
        if (isCall(opcode(instruction)) && module_.body(function_.calledFunction(instruction)) != nullptr) {
          calls.push_back(instruction);
        }
      }
    }
    if (calls.empty()) {
      return false;
    }
    if (context_.inliningFacts.empty()) {
      startModule();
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
    }
    return changed;
  }

 private:
  static constexpr uint32_t kThreshold = 40;
  static constexpr uint32_t kLargestSoleCallee = 3000;
  static constexpr uint32_t kLargestCaller = 12000;
  static constexpr uint32_t kLargestForcedCaller = 400000;
  static constexpr uint32_t kLargestBonus = 400;
  static constexpr uint32_t kMostGenerations = 12;
  // What `alwaysinline` may add to a module: so many instructions, and so many times its own.
  static constexpr int64_t kForcedGrowth = 1'000'000;
  static constexpr int64_t kForcedFactor = 10;
  // The caller would hold these through its other calls, of which a recursion can have any number open.
  static constexpr uint64_t kLargestCalleeFrame = 1024;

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

  // What will fold, or stay in registers, once the callee sees its arguments.
  uint32_t bonusFor(ValueId call, const Function& callee) const {
    uint32_t bonus = 0;
    for (uint32_t index = 0; index < callee.argumentCount(); ++index) {
      const ValueId argument = function_.callArgument(call, index);
      bonus += 1;
      if (!isConstant(argument) && !is(argument, Opcode::Alloca)) {
        continue;
      }
      for (const ValueId user : callee.users(Function::argument(index))) {
        if (bonus >= kLargestBonus) {
          break;
        }
        const Opcode kind = callee.opcode(user);
        const bool decides = kind == Opcode::ICmp || kind == Opcode::Switch || kind == Opcode::Branch ||
                             isDivision(kind) || (isCall(kind) && callee.callee(user) == Function::argument(index));
        bonus += decides && isConstant(argument) ? 10 : 1;
      }
    }
    return bonus;
  }

  uint32_t thresholdFor(ValueId call, const Function& callee, bool isInLoop) const {
    if (const std::optional<uint32_t> given = context_.parameter("threshold")) {
      return *given;
    }
    const bool isLastCall =
        context_.referenceCounts.lookup(callee.id()) == inlinedCounts_.lookup(callee.id().index) + 1;
    if (callee.global().hasLocalLinkage() && isLastCall && !isWorn(callee)) {
      return kLargestSoleCallee;
    }
    if (function_.hasAttribute(Attribute::OptimizeSize) || function_.hasAttribute(Attribute::MinSize) ||
        callee.hasAttribute(Attribute::Cold) || is(terminator(blockOf(call)), Opcode::Unreachable)) {
      return kThreshold / 5;
    }
    return kThreshold + (callee.hasAttribute(Attribute::InlineHint) ? kThreshold / 2 : 0) +
           (isInLoop ? kThreshold / 2 : 0) + (callee.blockCount() == 1 ? kThreshold / 2 : 0) + bonusFor(call, callee);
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
    if (!isForced && callee.instructionCount() - callee.blockCount() > thresholdFor(call, callee, isInLoop)) {
      return declined(lineOf(call),
                      isWorn(callee) ? "{} is not inlined: it has # instructions, from a long chain of inlined calls"
                                     : "{} is not inlined: it has # instructions",
                      subject, callee.instructionCount());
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
    if (callee.instructionCount() > kThreshold) {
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
