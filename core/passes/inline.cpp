// Inlines small functions, and local ones that have one caller. Callees have been optimized already, so their size is
// what they will really add, and the calls that they bring along are looked at again only if they have become direct.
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
    if (context_.referenceCounts.empty()) {
      countReferences();
    }
    const LoopForest& loops = context_.loops();
    bool changed = false;
    // From the last, so that splitting a block moves each instruction once.
    for (size_t index = calls.size(); index-- > 0;) {
      changed |= consider(calls[index], loops.depth(blockOf(calls[index])) != 0);
    }
    // A function that is handed itself would go on for ever.
    constexpr uint32_t kMostRounds = 3;
    for (uint32_t round = 0; round < kMostRounds; ++round) {
      calls = std::exchange(directCalls_, {});
      for (size_t index = calls.size(); index-- > 0;) {
        consider(calls[index], true);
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
  // The caller would hold these through its other calls, of which a recursion can have any number open.
  static constexpr uint64_t kLargestCalleeFrame = 1024;

  static uint64_t frameBytesOf(Function& callee) {
    uint64_t bytes = 0;
    for (const ValueId instruction : callee.instructions(callee.entry())) {
      bytes += callee.opcode(instruction) == Opcode::Alloca ? objectSize(callee, instruction).value_or(0) : 0;
    }
    return bytes;
  }

  void countReferences() {
    context_.referenceCounts.assign(module_.globals.size());
    for (const GlobalId id : module_.globals.ids()) {
      if (const Function* body = module_.body(id)) {
        for (const BlockId block : body->blocks()) {
          for (const ValueId instruction : body->instructions(block)) {
            for (const ValueId source : body->operands(instruction)) {
              if (const GlobalId global = module_.asGlobal(source)) {
                ++context_.referenceCounts[global];
              }
            }
          }
        }
      }
    }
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
    if (callee.global().hasLocalLinkage() && context_.referenceCounts.lookup(callee.id()) == 1) {
      return kLargestSoleCallee;
    }
    if (function_.hasAttribute(Attribute::OptimizeSize) || function_.hasAttribute(Attribute::MinSize) ||
        callee.hasAttribute(Attribute::Cold) || is(terminator(blockOf(call)), Opcode::Unreachable)) {
      return kThreshold / 5;
    }
    return kThreshold + (callee.hasAttribute(Attribute::InlineHint) ? kThreshold / 2 : 0) +
           (isInLoop ? kThreshold / 2 : 0) + (callee.blockCount() == 1 ? kThreshold / 2 : 0) + bonusFor(call, callee);
  }

  bool consider(ValueId call, bool isInLoop) {
    Function& callee = *module_.body(function_.calledFunction(call));
    const ValueId subject = leftOf(call);
    const bool isForced = function_.callAttribute(call, Attribute::AlwaysInline) != nullptr;
    if (function_.instructionCount() + callee.instructionCount() > (isForced ? kLargestForcedCaller : kLargestCaller)) {
      return declined(lineOf(call), "{} is not inlined: the caller would grow too large", subject);
    }
    if (!isForced && callee.instructionCount() - callee.blockCount() > thresholdFor(call, callee, isInLoop)) {
      return declined(lineOf(call), "{} is not inlined: it has # instructions", subject, callee.instructionCount());
    }
    if (const uint64_t bytes = isForced ? 0 : frameBytesOf(callee); bytes > kLargestCalleeFrame) {
      return declined(lineOf(call), "{} is not inlined: its # bytes of stack would stay in the caller's frame", subject,
                      bytes);
    }
    if (const char* obstacle = findInliningObstacle(function_, call, callee)) {
      return declined(lineOf(call), obstacle, subject);
    }
    applied(lineOf(call), "inlined {}", subject);
    uint32_t& references = context_.referenceCounts.grownTo(callee.id());
    references -= references != 0 ? 1 : 0;
    for (const ValueId direct : inlineCall(function_, context_, call, callee)) {
      directCalls_.push_back(direct);
    }
    return true;
  }

  std::vector<ValueId> directCalls_;
};

}  // namespace

bool inlineCalls(Function& function, PassContext& context) {
  return Inliner(function, context).run();
}

}  // namespace passlens
