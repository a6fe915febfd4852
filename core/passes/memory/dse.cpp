// Removes stores that nothing can read: those overwritten later on a straight path, those to a slot whose life is about
// to end, and all those to a slot that is never read.
#include "core/analysis/alias.h"
#include "core/passes/passes.h"
#include "core/transform/editor.h"

namespace passlens {
namespace {

class DeadStoreEliminator : Editor {
 public:
  DeadStoreEliminator(Function& function, PassContext& context) : Editor(function, context), alias_(function) {}

  bool run() {
    bool changed = false;
    std::vector<ValueId> slots;
    for (const ValueId instruction : function_.instructions(function_.entry())) {
      if (is(instruction, Opcode::Alloca)) {
        slots.push_back(instruction);
      }
    }
    for (const ValueId slot : slots) {
      changed |= removeIfNeverRead(slot);
    }
    for (const BlockId block : context_.graph().reversePostorder()) {
      doomed_.clear();
      if (is(terminator(block), Opcode::Return)) {
        for (size_t index = 0; index < slots.size() && index < kMostTracked / 2; ++index) {
          doomSlot(slots[index]);
        }
      }
      for (ValueId instruction = terminator(block); instruction;) {
        changed |= visit(std::exchange(instruction, function_[instruction].previous));
      }
    }
    return changed;
  }

 private:
  static constexpr size_t kMostTracked = 8;

  bool isPlainWrite(ValueId instruction) const {
    return is(instruction, Opcode::Store) ? isSimpleAccess(instruction) : isBulkAccess(instruction);
  }

  bool removeIfNeverRead(ValueId slot) {
    SmallVector<ValueId, 16> derived{slot};
    for (uint32_t next = 0; next < derived.size(); ++next) {
      for (const UseId use : function_.uses(derived[next])) {
        const ValueId user = function_[use].user;
        if (!is(user, Opcode::GetElementPtr) && !isMarker(user) &&
            !(isPlainWrite(user) && function_.operandIndex(use) == 1)) {
          return false;
        }
        derived.push_back(user);
      }
    }
    applied(lineOf(slot), "removed {}, which is never read, and the stores to it", slot);
    for (uint32_t index = derived.size(); index-- > 0;) {
      function_.erase(derived[index]);
    }
    return true;
  }

  void doom(Location location) {
    if (doomed_.size() == kMostTracked) {
      doomed_.erase(doomed_.begin());
    }
    doomed_.push_back(std::move(location));
  }

  void doomSlot(ValueId slot) {
    if (const std::optional<uint64_t> size = objectSize(function_, slot)) {
      doom(alias_.locationAt(slot, *size));
    }
  }

  bool visit(ValueId instruction) {
    if (isPure(opcode(instruction))) {
      return false;
    }
    if (function_.intrinsic(instruction) == Intrinsic::LifetimeEnd) {
      doomSlot(operand(instruction, 1));
      return false;
    }
    if (isPlainWrite(instruction)) {
      Location written = alias_.locationOf(instruction);
      for (const Location& later : doomed_) {
        if (later.covers(written)) {
          applied(lineOf(instruction), "removed a store that nothing reads");
          function_.erase(instruction);
          return true;
        }
      }
      // What is overwritten may have had any type.
      written.typeTag = {};
      doom(std::move(written));
    }
    if (mayNotReachNext(function_, instruction) || (isAccess(instruction) && !isSimpleAccess(instruction))) {
      doomed_.clear();
    }
    std::erase_if(doomed_, [&](const Location& later) { return alias_.mayRead(instruction, later); });
    return false;
  }

  AliasAnalysis alias_;
  // Bytes that will be overwritten, or will die, before they are read.
  std::vector<Location> doomed_;
};

}  // namespace

bool eliminateDeadStores(Function& function, PassContext& context) {
  return DeadStoreEliminator(function, context).run();
}

}  // namespace passlens
