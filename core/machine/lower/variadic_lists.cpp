// A front end builds its platform's `va_list` into the loads and stores that walk it. A list that only the IR's own
// operations touch can be the target's instead, once its slot is large enough. Any other must be the target's already.
#include <algorithm>

#include "core/analysis/addresses.h"
#include "core/description/machine_description.h"
#include "core/machine/lower/lowering.h"

namespace passlens {

namespace {

bool isListOperation(const Function& function, ValueId instruction) {
  const Intrinsic intrinsic = function.intrinsic(instruction);
  return function.opcode(instruction) == Opcode::VaArg || intrinsic == Intrinsic::VaStart ||
         intrinsic == Intrinsic::VaCopy || intrinsic == Intrinsic::VaEnd;
}

class ListChecker : FunctionView {
 public:
  ListChecker(Function& function, const Target& target)
      : FunctionView(function), listBytes_(target.description.variadicListBytes) {}

  void run() {
    for (const BlockId block : function_.blocks()) {
      for (const ValueId instruction : function_.instructions(block)) {
        if (isListOperation(function_, instruction) && function_.intrinsic(instruction) != Intrinsic::VaEnd) {
          check(instruction, operand(instruction, is(instruction, Opcode::VaArg) ? 0 : 1));
        }
        if (function_.intrinsic(instruction) == Intrinsic::VaCopy) {
          check(instruction, operand(instruction, 2));
        }
      }
    }
  }

 private:
  struct Uses {
    bool isAccessed = false;
    bool escapes = false;
  };

  bool isSameAddress(ValueId value) const {
    const std::optional<Address> address = isLocal(value) ? splitElementPointer(function_, value) : std::nullopt;
    return is(value, Opcode::Bitcast) || (address && address->offset == 0 && address->indices.empty());
  }

  Uses usesOf(ValueId slot) const {
    Uses uses;
    for (std::vector<ValueId> pending{slot}; !pending.empty();) {
      const ValueId pointer = pending.back();
      pending.pop_back();
      for (const ValueId user : function_.users(pointer)) {
        if (isSameAddress(user)) {
          pending.push_back(user);
        } else if (is(user, Opcode::GetElementPtr) || (isAccess(user) && accessedValue(user) != pointer)) {
          uses.isAccessed = true;
        } else if (!isMarker(user) && !isListOperation(function_, user)) {
          uses.escapes = true;
        }
      }
    }
    return uses;
  }

  void check(ValueId instruction, ValueId list) {
    while (isSameAddress(list)) {
      list = leftOf(list);
    }
    if (std::exchange(isChecked_[list.index], true)) {
      return;
    }
    const bool isSlot = isStaticAlloca(function_, list);
    const Uses uses = isSlot ? usesOf(list) : Uses{.escapes = true};
    if (module_.foreignOrigin.hasOtherVariadicList && (uses.isAccessed || uses.escapes)) {
      failUnsupported("this IR was made for " + module_.foreignOrigin.name + ", whose va_list is not this target's",
                      lineOf(instruction));
    }
    const uint64_t size = isSlot ? objectSize(function_, list).value_or(0) : listBytes_;
    if (size >= listBytes_) {
      return;
    }
    if (uses.isAccessed) {
      failUnsupported("this va_list is another platform's: it has " + std::to_string(size) +
                          " bytes, and this target's has " + std::to_string(listBytes_),
                      lineOf(instruction));
    }
    function_[list].detail = types_.array(kI8, listBytes_).index;
    function_[list].setAlignment(std::max<uint64_t>(function_[list].alignment(), layout_.pointerBits() / 8));
    function_.setOperand(list, 0, constants_.integer(kI32, 1));
  }

  uint32_t listBytes_;
  IntegerMap<bool> isChecked_;
};

}  // namespace

void fitVariadicLists(Function& function, const Target& target) {
  ListChecker(function, target).run();
}

}  // namespace passlens
