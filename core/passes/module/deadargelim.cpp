// Removes the parameters that a local function does not need, and the result that none of its callers needs. A value
// is needed only if it reaches something other than such a parameter or result, so recursion keeps nothing alive.
#include "core/passes/module/signatures.h"
#include "core/passes/passes.h"
#include "core/transform/editor.h"

namespace passlens {
namespace {

class ArgumentEliminator {
 public:
  ArgumentEliminator(Module& module, PassContext& context)
      : module_(module), context_(context), uses_(module), firstSlots_(module.globals.size(), kNoSlot) {}

  bool run() {
    std::vector<Function*> functions;
    for (const GlobalId id : module_.globals.ids()) {
      if (uses_.isOnlyCalled(id) && !hasFixedSignature(*module_.body(id))) {
        functions.push_back(module_.body(id));
        firstSlots_[id] = static_cast<uint32_t>(feeders_.size());
        feeders_.resize(feeders_.size() + functions.back()->argumentCount() + 1);
      }
    }
    for (const Function* function : functions) {
      for (uint32_t index = 0; index < function->argumentCount(); ++index) {
        noteUses(*function, Function::argument(index), parameterSlot(function->id(), index));
      }
      for (const UseSite& call : uses_.sites(function->id())) {
        noteUses(*call.function, call.user, firstSlots_[function->id()]);
      }
    }
    while (!pending_.empty()) {
      const uint32_t slot = pending_.back();
      pending_.pop_back();
      for (const uint32_t feeder : feeders_[slot]) {
        need(feeder);
      }
    }
    for (Function* function : functions) {
      rewrite(*function);
    }
    return changer_.finish(context_);
  }

 private:
  // A function has a slot for its result, and then one for each parameter.
  static constexpr uint32_t kNoSlot = UINT32_MAX;

  uint32_t parameterSlot(GlobalId function, uint32_t index) const { return firstSlots_[function] + 1 + index; }

  void need(uint32_t slot) {
    if (needed_.insert(slot)) {
      pending_.push_back(slot);
    }
  }

  uint32_t slotFedBy(const Function& function, UseId use) const {
    const ValueId user = function[use].user;
    if (function.opcode(user) == Opcode::Return) {
      return firstSlots_[function.id()];
    }
    const uint32_t index = function.operandIndex(use);
    const GlobalId callee = isCall(function.opcode(user)) ? function.calledFunction(user) : GlobalId();
    const bool isPassed = callee && firstSlots_[callee] != kNoSlot && index <= function.callArgumentCount(user);
    return isPassed ? parameterSlot(callee, index - 1) : kNoSlot;
  }

  // It looks through a little arithmetic, which finds a depth that a recursion only counts.
  void noteUses(const Function& function, ValueId value, uint32_t slot) {
    constexpr uint32_t kMostDerived = 4;
    SmallVector<ValueId> derived{value};
    for (uint32_t next = 0; next < derived.size() && !needed_.contains(slot); ++next) {
      for (const UseId use : function.uses(derived[next])) {
        const ValueId user = function[use].user;
        const Opcode opcode = function.opcode(user);
        if (const uint32_t fed = slotFedBy(function, use); fed != kNoSlot) {
          feeders_[fed].push_back(slot);
        } else if ((isPure(opcode) || opcode == Opcode::Phi) && !isDivision(opcode) && derived.size() < kMostDerived) {
          derived.push_back(user);
        } else {
          need(slot);
          return;
        }
      }
    }
  }

  void rewrite(Function& function) {
    const GlobalId id = function.id();
    const Global& global = function.global();
    const Editor editor(function, context_);
    std::vector<NewParameter> kept;
    context_.setFunction(function);
    for (uint32_t index = 0; index < function.argumentCount(); ++index) {
      const ValueId argument = Function::argument(index);
      if (needed_.contains(parameterSlot(id, index))) {
        kept.push_back({index, argument});
        continue;
      }
      const auto subject = [&] { return describeParameter(function, index); };
      context_.remarks().applied(global.line, [&] { return "removed " + subject() + ", which it does not need"; });
      remarkOnCalls(id, [&] { return "nothing is passed for " + subject() + " any more"; });
      context_.setFunction(function);
      function.replaceAllUses(argument, module_.constants.poison(function.type(argument)));
    }
    const bool dropsResult = function.resultType() != kVoid && !needed_.contains(firstSlots_[id]);
    if (dropsResult) {
      editor.applied(global.line, "{} now returns nothing, since no caller needs its result", global.address);
    }
    if (dropsResult || kept.size() != function.argumentCount()) {
      changer_.change(function, uses_.sites(id), kept, dropsResult);
    }
  }

  template <typename Describe>
  void remarkOnCalls(GlobalId callee, Describe describe) {
    for (const UseSite& call : context_.remarks().enabled ? uses_.sites(callee) : std::span<const UseSite>()) {
      context_.setFunction(*call.function);
      context_.remarks().applied((*call.function)[call.user].line, describe);
    }
  }

  Module& module_;
  PassContext& context_;
  GlobalUses uses_;
  IdVector<GlobalId, uint32_t> firstSlots_;
  // For each slot, those whose values are needed if its own is.
  std::vector<std::vector<uint32_t>> feeders_;
  BitSet needed_;
  std::vector<uint32_t> pending_;
  SignatureChanger changer_;
};

}  // namespace

bool eliminateDeadArguments(Module& module, PassContext& context) {
  return hasLocalFunction(module) && ArgumentEliminator(module, context).run();
}

}  // namespace passlens
