// Simplifies the local variables whose every access is in sight: one that never changes becomes a constant, one that is
// never read loses its stores, and a pointer that is null or one address is that address wherever it is followed.
#include <algorithm>

#include "core/passes/module/global_uses.h"
#include "core/passes/passes.h"
#include "core/transform/editor.h"

namespace passlens {
namespace {

struct Access {
  Function* function = nullptr;
  ValueId instruction;

  uint32_t line() const { return (*function)[instruction].line; }
};

// Follows a variable's address to all that is done with it.
class AccessFinder : FunctionView {
 public:
  AccessFinder(Function& function, std::vector<Access>& reads, std::vector<Access>& writes, IntegerMap<bool>& seen)
      : FunctionView(function), reads_(reads), writes_(writes), seen_(seen) {}

  // The instruction by which the address gets out of sight, or no id.
  ValueId follow(ValueId user, uint32_t operandIndex) {
    pending_.push_back({user, operandIndex, false});
    while (!pending_.empty()) {
      const Step step = pending_.back();
      pending_.pop_back();
      if (!visit(step)) {
        return step.user;
      }
    }
    return {};
  }

 private:
  struct Step {
    ValueId user;
    uint32_t operandIndex;
    // The pointer has passed a phi or a select, so it may be another object's.
    bool isMixed;
  };

  bool visit(const Step& step) {
    const auto& [user, index, isMixed] = step;
    const bool mixes = is(user, Opcode::Phi) || is(user, Opcode::Select);
    if (mixes || is(user, Opcode::GetElementPtr)) {
      if (!std::exchange(seen_[pairKey(function_.id().index, user.index)], true)) {
        for (const UseId use : function_.uses(user)) {
          pending_.push_back({function_[use].user, function_.operandIndex(use), isMixed || mixes});
        }
      }
      return true;
    }
    if ((isSimpleAccess(user) && is(user, Opcode::Store)) || isBulkAccess(user)) {
      const bool isWritten = index == 1;
      (isWritten ? writes_ : reads_).push_back({&function_, user});
      return isWritten ? !isMixed : isBulkAccess(user);
    }
    if (isSimpleAccess(user) || (isCall(opcode(user)) && onlyReads(user, index))) {
      reads_.push_back({&function_, user});
      return true;
    }
    // Equal addresses let a pass put one for the other, so only a test for null is harmless.
    return is(user, Opcode::ICmp) && constants_.isZero(operand(user, 1 - index));
  }

  bool onlyReads(ValueId call, uint32_t operandIndex) const {
    if (operandIndex == 0 || operandIndex > function_.callArgumentCount(call) ||
        isBulkIntrinsic(function_.intrinsic(call))) {
      return false;
    }
    const auto stated = [&](Attribute attribute) {
      return function_.callArgumentAttribute(call, operandIndex - 1, attribute);
    };
    const bool isKept = stated(Attribute::Captures) == nullptr || stated(Attribute::Captures)->number != 0;
    return stated(Attribute::ByVal) != nullptr ||
           (!isKept && (stated(Attribute::ReadOnly) != nullptr || !mayWriteMemory(function_, call)));
  }

  std::vector<Access>& reads_;
  std::vector<Access>& writes_;
  IntegerMap<bool>& seen_;
  SmallVector<Step, 8> pending_;
};

class VariableOptimizer {
 public:
  VariableOptimizer(Module& module, PassContext& context) : module_(module), context_(context), uses_(module) {}

  bool run() {
    bool changed = false;
    for (const GlobalId id : module_.globals.ids()) {
      if (isCandidate(module_, module_.globals[id]) && uses_.areAllKnown(id) && findAccesses(id)) {
        changed |= optimize(module_.globals[id]);
      }
    }
    for (const auto& [function, value] : leftOver_) {
      Editor(*function, context_).eraseIfDead(value);
    }
    stale_.forEach([&](uint32_t index) {
      Function& function = *module_.body(GlobalId(index));
      context_.setFunction(function);
      propagateConstants(function, context_);
    });
    return changed;
  }

  // A section may be read or written as a whole, and a GPU's memory by its host.
  static bool isCandidate(const Module& module, const Global& global) {
    return global.kind == GlobalKind::Variable && global.hasLocalLinkage() && global.initializer &&
           !global.isConstant && !global.externallyInitialized && !global.section &&
           global.threadLocal == ThreadLocalModel::None && module.constants.type(global.address) == kPointer;
  }

 private:
  bool findAccesses(GlobalId id) {
    reads_.clear();
    writes_.clear();
    IntegerMap<bool> seen;
    for (const UseSite& site : uses_.sites(id)) {
      if (site.isErased()) {
        continue;
      }
      if (const ValueId escape = AccessFinder(*site.function, reads_, writes_, seen).follow(site.user, site.operand)) {
        const Access access{site.function, escape};
        return editorOf(access).declined(access.line(), "not all accesses of {} can be followed from here on",
                                         module_.globals[id].address);
      }
    }
    return !reads_.empty() || !writes_.empty();
  }

  Editor editorOf(const Access& access) const {
    context_.setFunction(*access.function);
    return {*access.function, context_};
  }

  // The constant that all the writes store as the variable's whole value, apart from those of its initial value. That
  // value itself if there are no others, and no id if they differ.
  ValueId storedConstant(const Global& global) const {
    ValueId stored = global.initializer;
    for (const auto& [function, write] : writes_) {
      const ValueId value = function->operand(write, 0);
      if (function->opcode(write) != Opcode::Store || function->operand(write, 1) != global.address ||
          !isConstant(value) || function->type(value) != global.valueType ||
          (value != global.initializer && stored != global.initializer && value != stored)) {
        return {};
      }
      stored = value != global.initializer ? value : stored;
    }
    return stored;
  }

  // It is the same in every thread.
  bool isPlainAddress(ValueId constant) const {
    const GlobalId global = module_.asGlobal(constant);
    return global && module_.globals[global].threadLocal == ThreadLocalModel::None &&
           module_.globals[global].intrinsic == Intrinsic::None;
  }

  void eraseWrites(const Global& global, std::string_view message) {
    for (const Access& write : writes_) {
      editorOf(write).applied(write.line(), message, global.address);
      for (const ValueId source : write.function->operands(write.instruction)) {
        leftOver_.emplace_back(write.function, source);
      }
      write.function->erase(write.instruction);
    }
  }

  bool optimize(Global& global) {
    if (reads_.empty()) {
      eraseWrites(global, "removed the write to {}, which nothing reads");
      return true;
    }
    const ValueId stored = storedConstant(global);
    if (!stored) {
      return false;
    }
    if (module_.constants.isUndefOrPoison(global.initializer) && isNumberOrZeroKind(module_.constants.kind(stored))) {
      global.initializer = stored;
    }
    if (stored != global.initializer) {
      // The stores put that address out of sight, so no variable that is looked at later gains an access.
      return module_.constants.isZero(global.initializer) && isPlainAddress(stored) && followOneAddress(global, stored);
    }
    eraseWrites(global, "removed the store to {}, which never holds another value");
    global.isConstant = true;
    for (const Access& read : reads_) {
      editorOf(read).applied(read.line(), "nothing changes {}, so it is now a constant", global.address);
      stale_.insert(read.function->id());
    }
    return true;
  }

  bool followOneAddress(const Global& global, ValueId address) {
    bool changed = false;
    for (const Access& read : reads_) {
      Function& function = *read.function;
      const ValueId load = read.instruction;
      if (function.opcode(load) != Opcode::Load || function.operand(load, 0) != global.address ||
          function.type(load) != kPointer || function.hasAttribute(Attribute::NullPointerIsValid)) {
        continue;
      }
      for (const UseId use : function.uses(load)) {
        const ValueId user = function[use].user;
        const Opcode opcode = function.opcode(user);
        const bool isAccess = (opcode == Opcode::Load || opcode == Opcode::Store) && function[user].isSimpleAccess();
        const bool isFollowed =
            (isAccess || isCall(opcode)) && function.operandIndex(use) == (opcode == Opcode::Store ? 1 : 0);
        if (isFollowed) {
          const Editor editor = editorOf(read);
          context_.remarks().applied(function[user].line, [&] {
            return editor.describe(global.address) + " is only ever null or " + editor.describe(address) +
                   ", so that is what is used here";
          });
          function.setUse(use, address);
          leftOver_.emplace_back(&function, load);
          changed = true;
        }
      }
    }
    return changed;
  }

  Module& module_;
  PassContext& context_;
  GlobalUses uses_;
  std::vector<Access> reads_;
  std::vector<Access> writes_;
  std::vector<std::pair<Function*, ValueId>> leftOver_;
  // The functions that load new constants.
  BitSet stale_;
};

}  // namespace

bool optimizeGlobals(Module& module, PassContext& context) {
  const auto isCandidate = [&](const Global& global) { return VariableOptimizer::isCandidate(module, global); };
  return std::any_of(module.globals.begin(), module.globals.end(), isCandidate) &&
         VariableOptimizer(module, context).run();
}

}  // namespace passlens
