// Carries constants across calls: into a local function to which every call passes the same one, and out of a function
// that always returns the same one. `sccp` then follows each through its function, which may bring more to light.
#include <algorithm>

#include "core/analysis/call_order.h"
#include "core/ir/treatments.h"
#include "core/passes/module/global_uses.h"
#include "core/passes/passes.h"
#include "core/transform/editor.h"

namespace passlens {
namespace {

// The one constant that some values all are, where any will do for an undefined one.
class CommonConstant {
 public:
  // Says whether there may still be one.
  bool meet(const ConstantStore& constants, ValueId value) {
    if (!constants.isUndefOrPoison(value)) {
      varies_ = varies_ || !isConstant(value) || (common_ && common_ != value);
      common_ = value;
    }
    return !varies_;
  }
  ValueId value() const { return varies_ ? ValueId() : common_; }

 private:
  ValueId common_;
  bool varies_ = false;
};

class CallPropagator {
 public:
  CallPropagator(Module& module, PassContext& context) : module_(module), context_(context), uses_(module) {}

  bool run() {
    IdVector<GlobalId, uint32_t> referenceCounts;
    const std::vector<GlobalId> order = calleesFirst(module_, referenceCounts);
    handBackExternalResults(order);
    // A round goes down the call graph with arguments, and up it with results.
    constexpr uint32_t kMostRounds = 4;
    for (uint32_t round = 0; round < kMostRounds; ++round) {
      const uint32_t before = count_;
      for (size_t index = order.size(); index-- > 0;) {
        handDownArguments(*module_.body(order[index]));
        follow(order[index]);
      }
      for (const GlobalId id : order) {
        follow(id);
        if (module_.globals[id].hasLocalLinkage()) {
          handBack(id, constantResult(*module_.body(id)));
        }
      }
      if (count_ == before) {
        break;
      }
    }
    return count_ != 0;
  }

 private:
  // In one step, whose outcome no order bears on: a session leaves out the users of code that has nothing local.
  void handBackExternalResults(std::span<const GlobalId> order) {
    std::vector<std::pair<GlobalId, ValueId>> results;
    for (const GlobalId id : order) {
      // Another module's copy of an `odr` function need not have chosen the same value for an undefined one.
      if (module_.globals[id].linkage == Linkage::External && !module_.globals[id].isInterposable()) {
        results.emplace_back(id, constantResult(*module_.body(id)));
      }
    }
    for (const auto& [id, result] : results) {
      handBack(id, result);
    }
  }

  void follow(GlobalId id) {
    if (stale_.contains(id)) {
      stale_.erase(id);
      context_.setFunction(*module_.body(id));
      propagateConstants(*module_.body(id), context_);
    }
  }

  std::string spell(Function& function, ValueId constant) const {
    const ConstantStore& constants = module_.constants;
    if (constants.isSmallInteger(constant)) {
      return constants.type(constant) != kI1 ? std::to_string(constants.signedValue(constant))
             : constants.isZero(constant)    ? "false"
                                             : "true";
    }
    if (module_.asGlobal(constant)) {
      return Editor(function, context_).describe(constant);
    }
    return constants.isZero(constant) ? constants.type(constant) == kPointer ? "null" : "zero" : "the same constant";
  }

  // Its calls must stay, so that the refusal does.
  bool asksForWhatIsRefused(const Function& function) const {
    const AttributeStore& store = module_.attributes;
    return std::ranges::any_of(store.entries(store.ofFunction(function.global().attributes)), [&](const auto& entry) {
      return entry.name && isRefused(module_, findTreatment(module_, Subject::FunctionAttribute, entry));
    });
  }

  ValueId constantResult(const Function& function) const {
    if (function.resultType() == kVoid || uses_.sites(function.id()).empty() || !mayChangeBody(function) ||
        function.hasAttribute(Attribute::ReturnsTwice) || function.attributeText("presplitcoroutine")) {
      return {};
    }
    CommonConstant result;
    for (const BlockId block : function.blocks()) {
      const ValueId exit = function.terminator(block);
      if (function.opcode(exit) == Opcode::Return && !result.meet(module_.constants, function.operand(exit, 0))) {
        break;
      }
    }
    return result.value() && !asksForWhatIsRefused(function) ? result.value() : ValueId();
  }

  void handBack(GlobalId callee, ValueId result) {
    for (const UseSite& site : result ? uses_.sites(callee) : std::span<const UseSite>()) {
      Function& caller = *site.function;
      if (site.isErased() || !GlobalUses::isPlainCall(site) || caller.calledFunction(site.user) != callee ||
          !caller.hasUses(site.user)) {
        continue;
      }
      context_.setFunction(caller);
      context_.remarks().applied(caller[site.user].line, [&] {
        return "@" + std::string(module_.name(callee)) + " always returns " + spell(caller, result);
      });
      caller.replaceAllUses(site.user, result);
      stale_.insert(caller.id());
      ++count_;
    }
  }

  ValueId constantArgument(const Function& function, uint32_t index) const {
    CommonConstant passed;
    for (const UseSite& call : uses_.sites(function.id())) {
      const ValueId value = call.isErased() ? ValueId() : call.function->callArgument(call.user, index);
      const bool isHandedOn = call.function == &function && value == Function::argument(index);
      if (value && !isHandedOn && !passed.meet(module_.constants, value)) {
        break;
      }
    }
    return passed.value();
  }

  void handDownArguments(Function& function) {
    const GlobalId id = function.id();
    if (!isOnlyCalled_.contains(id)) {
      return;
    }
    for (uint32_t index = 0; index < function.argumentCount(); ++index) {
      const ValueId argument = Function::argument(index);
      const ValueId constant = function.hasUses(argument) && !isPassedSpecially(function, index)
                                   ? constantArgument(function, index)
                                   : ValueId();
      if (!constant) {
        continue;
      }
      context_.setFunction(function);
      context_.remarks().applied(function.global().line, [&] {
        return describeParameter(function, index) + " is " + spell(function, constant) + " in every call";
      });
      function.replaceAllUses(argument, constant);
      if (module_.types.isPointer(module_.types.scalar(function.type(argument)))) {
        mergeMemoryKinds(function, uses_.sites(id));
      }
      stale_.insert(id);
      ++count_;
    }
  }

  // Before any call is erased.
  BitSet findOnlyCalled() const {
    BitSet functions;
    for (const GlobalId id : module_.globals.ids()) {
      if (uses_.isOnlyCalled(id)) {
        functions.insert(id);
      }
    }
    return functions;
  }

  Module& module_;
  PassContext& context_;
  GlobalUses uses_;
  BitSet isOnlyCalled_ = findOnlyCalled();
  // The functions with new constants, which `sccp` has yet to follow.
  BitSet stale_;
  uint32_t count_ = 0;
};

}  // namespace

bool propagateAcrossCalls(Module& module, PassContext& context) {
  return CallPropagator(module, context).run();
}

}  // namespace passlens
