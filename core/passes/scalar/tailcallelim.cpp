// Turns a function's calls of itself in tail position into a loop, also where the result is still added to or
// multiplied; and marks other calls in that position `tail`, each with a `ret` of its own, for the back end.
#include "core/passes/passes.h"
#include "core/support/bit_set.h"
#include "core/transform/editor.h"
#include "core/transform/simplify.h"

namespace passlens {
namespace {

class TailCallEliminator : Editor {
 public:
  using Editor::Editor;

  bool run() {
    std::vector<Site> sites;
    for (const BlockId block : function_.blocks()) {
      if (const Site site = findSite(block); site.call) {
        sites.push_back(site);
      }
    }
    if (sites.empty()) {
      return false;
    }
    if (function_.hasAttribute("disable-tail-calls")) {
      return declined(lineOf(sites[0].call), "no tail call: the function has \"disable-tail-calls\"");
    }
    if (const ValueId obstacle = findFrameUse()) {
      return declined(lineOf(sites[0].call), "no tail call: {} may let a callee use this function's frame", obstacle);
    }
    bool changed = false;
    for (const Site& site : sites) {
      if (const ValueId slot = findSlotArgument(site.call)) {
        declined(lineOf(site.call), "no tail call: it is passed {}, which lies in this function's frame", slot);
        continue;
      }
      if (isRecursive(site.call) && (!site.step || accumulation_ == Opcode::Erased || is(site.step, accumulation_))) {
        accumulation_ = site.step ? opcode(site.step) : accumulation_;
        recursions_.push_back(site);
      } else if (site.step || (has(site.call, kTail) && is(function_[site.call].next, Opcode::Return)) ||
                 (function_.global().callingConvention == kTailConvention && !canAlwaysJump(site.call))) {
        continue;
      }
      function_[site.call].flags |= kTail;
      endLifetimesBefore(site.call);
      returnInPlace(site);
      changed = applied(lineOf(site.call),
                        isRecursive(site.call) ? "the call of {} becomes a jump" : "the call of {} is a tail call",
                        leftOf(site.call));
    }
    if (!recursions_.empty()) {
      makeLoop();
    }
    return removeUnreachableBlocks() || changed;
  }

 private:
  static constexpr uint32_t kMostMarkers = 16;

  // `step` is an associative operation on the call's result, if that is what is returned.
  struct Site {
    ValueId call;
    ValueId step;
  };

  bool isRecursive(ValueId call) const {
    return function_.calledFunction(call) == function_.id() && !function_.global().isInterposable() &&
           !types_[function_.global().valueType].variadic && function_.callInfo(call).bundles.empty();
  }

  // Under `tailcc` the mark is a demand, which the back end refuses where an argument lies in this frame.
  bool canAlwaysJump(ValueId call) const {
    for (uint32_t index = 0; index < function_.callArgumentCount(call); ++index) {
      if (function_.callArgumentAttribute(call, index, Attribute::ByVal) != nullptr) {
        return false;
      }
    }
    return typeOf(call) == function_.resultType();
  }

  bool endsLifetime(ValueId value) const { return function_.intrinsic(value) == Intrinsic::LifetimeEnd; }

  ValueId previousOf(ValueId instruction) const {
    do {
      instruction = function_[instruction].previous;
    } while (instruction && endsLifetime(instruction));
    return instruction;
  }

  // The callee cannot reach the slots.
  void endLifetimesBefore(ValueId call) {
    for (ValueId next = function_[call].next; next;) {
      const ValueId instruction = std::exchange(next, function_[next].next);
      if (endsLifetime(instruction)) {
        function_.move(instruction, function_.before(call));
      }
    }
  }

  Site findSite(BlockId block) const {
    ValueId exit = terminator(block);
    const ValueId last = previousOf(exit);
    if (is(exit, Opcode::Jump)) {
      exit = function_.firstNonPhi(function_.successor(exit, 0));
      for (uint32_t step = 0; step < kMostMarkers && endsLifetime(exit); ++step) {
        exit = function_[exit].next;
      }
    }
    const bool isStep = last && isIntegerBinary(opcode(last)) && isCommutative(opcode(last));
    const ValueId call = isStep ? previousOf(last) : last;
    if (!is(exit, Opcode::Return) || !is(call, Opcode::Call) || function_.intrinsic(call) != Intrinsic::None ||
        has(call, kMustTail | kNoTail) || constants_.is(leftOf(call), ConstantKind::InlineAssembly)) {
      return {};
    }
    ValueId result = function_.operandCount(exit) != 0 ? leftOf(exit) : ValueId();
    if (is(result, Opcode::Phi) && blockOf(result) == blockOf(exit) && blockOf(exit) != block) {
      result = function_.incomingValueFor(result, block);
    }
    if (isStep) {
      return result == last && function_.hasOneUse(call) && function_.firstUser(call) == last ? Site{call, last}
                                                                                              : Site();
    }
    return !result || result == call ? Site{call} : Site();
  }

  // What keeps the frame in use through every call, or no id.
  ValueId findFrameUse() {
    for (uint32_t index = 0; index < function_.argumentCount(); ++index) {
      for (const Attribute attribute :
           {Attribute::ByVal, Attribute::InAlloca, Attribute::Preallocated, Attribute::SwiftError}) {
        if (parameterAttribute(Function::argument(index), attribute) != nullptr) {
          return Function::argument(index);
        }
      }
    }
    for (const BlockId block : function_.blocks()) {
      for (const ValueId instruction : function_.instructions(block)) {
        if (isStaticAlloca(function_, instruction) && !has(instruction, kSwiftError)) {
          slots_.push_back(instruction);
        } else if (is(instruction, Opcode::Alloca) || has(instruction, kMustTail) ||
                   function_.intrinsic(instruction) == Intrinsic::VaStart ||
                   function_.intrinsic(instruction) == Intrinsic::FrameAddress ||
                   (isCall(opcode(instruction)) && mayReturnTwice(function_, instruction))) {
          return instruction;
        }
      }
    }
    return findEscapingSlot();
  }

  ValueId findEscapingSlot() {
    std::vector<std::pair<ValueId, ValueId>> pending;
    for (const ValueId slot : slots_) {
      inFrame_.insert(slot);
      pending.emplace_back(slot, slot);
    }
    while (!pending.empty()) {
      const auto [slot, pointer] = pending.back();
      pending.pop_back();
      for (const UseId use : function_.uses(pointer)) {
        const ValueId user = function_[use].user;
        if (is(user, Opcode::GetElementPtr) || is(user, Opcode::Phi) || is(user, Opcode::Select)) {
          if (inFrame_.insert(user)) {
            pending.emplace_back(slot, user);
          }
        } else if (!keepsNoCopy(user, function_.operandIndex(use))) {
          return slot;
        }
      }
    }
    return {};
  }

  bool keepsNoCopy(ValueId user, uint32_t operandIndex) const {
    if (!isCall(opcode(user))) {
      return is(user, Opcode::Load) || (is(user, Opcode::Store) && operandIndex == 1);
    }
    if (operandIndex == 0 || operandIndex > function_.callArgumentCount(user)) {
      return false;
    }
    const AttributeEntry* captures = function_.callArgumentAttribute(user, operandIndex - 1, Attribute::Captures);
    return isMarker(user) || isBulkAccess(user) || (captures != nullptr && captures->number == 0);
  }

  ValueId findSlotArgument(ValueId call) const {
    for (const ValueId source : function_.operands(call)) {
      if (isLocal(source) && inFrame_.contains(source)) {
        return source;
      }
    }
    return {};
  }

  void returnInPlace(const Site& site) {
    const ValueId jump = terminator(blockOf(site.call));
    if (!is(jump, Opcode::Jump)) {
      return;
    }
    const ValueId result = site.step ? site.step : site.call;
    Builder(function_, jump)
        .emit({.opcode = Opcode::Return}, std::span<const ValueId>(&result, function_.resultType() == kVoid ? 0 : 1));
    removePhiEntries(blockOf(jump), function_.successor(jump, 0));
    function_.erase(jump);
  }

  void makeLoop() {
    const BlockId entry = function_.entry();
    const BlockId header = splitBlockBefore(function_[entry].first, ".again");
    for (const ValueId slot : slots_) {
      function_.move(slot, function_.before(terminator(entry)));
    }
    Builder builder(function_, recursions_[0].call);
    SmallVector<ValueId, 8> phis;
    for (uint32_t index = 0; index < function_.argumentCount(); ++index) {
      const ValueId argument = Function::argument(index);
      phis.push_back(builder.phi(header, typeOf(argument)));
      function_[phis.back()].name = function_[argument].name;
      function_.replaceAllUses(argument, phis.back());
      function_.addIncoming(phis.back(), argument, entry);
    }
    ValueId total;
    if (accumulation_ != Opcode::Erased) {
      total = builder.phi(header, function_.resultType());
      function_.addIncoming(total,
                            constants_.signedInteger(typeOf(total), accumulation_ == Opcode::And   ? -1
                                                                    : accumulation_ == Opcode::Mul ? 1
                                                                                                   : 0),
                            entry);
    }
    for (const auto& [call, step] : recursions_) {
      const BlockId block = blockOf(call);
      builder.placeBefore(call);
      for (uint32_t index = 0; index < phis.size(); ++index) {
        function_.addIncoming(phis[index], function_.callArgument(call, index), block);
      }
      if (total) {
        function_.addIncoming(
            total, step ? builder.binary(accumulation_, total, operand(step, leftOf(step) == call ? 1 : 0)) : total,
            block);
      }
      const ValueId jump = builder.jump(header);
      while (terminator(block) != jump) {
        function_.replaceAndErase(terminator(block), poisonLike(terminator(block)));
      }
    }
    for (const BlockId block : function_.blocks()) {
      if (const ValueId exit = terminator(block); total && is(exit, Opcode::Return)) {
        function_.setOperand(exit, 0, Builder(function_, exit).binary(accumulation_, total, leftOf(exit)));
      }
    }
    for (const ValueId phi : phis) {
      if (const ValueId simpler = simplifyInstruction(function_, context_, phi)) {
        function_.replaceAndErase(phi, simpler);
      }
    }
  }

  std::vector<ValueId> slots_;
  // The slots, and the pointers that may be derived from them.
  BitSet inFrame_;
  std::vector<Site> recursions_;
  Opcode accumulation_ = Opcode::Erased;
};

}  // namespace

bool eliminateTailCalls(Function& function, PassContext& context) {
  return TailCallEliminator(function, context).run();
}

}  // namespace passlens
