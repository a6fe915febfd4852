#include "core/passes/memory/constant_slots.h"

#include "core/analysis/addresses.h"
#include "core/transform/editor.h"

namespace passlens {
namespace {

class ConstantSlotReplacer : Editor {
 public:
  using Editor::Editor;

  bool run(ValueId copy) {
    const ValueId slot = operand(copy, 1);
    const ValueId source = operand(copy, 2);
    if (!is(slot, Opcode::Alloca) || !canStandFor(source, slot, operand(copy, 3)) || !isOnlyRead(slot, copy)) {
      return false;
    }
    context_.remarks().applied(lineOf(copy), [&] {
      return describe(slot) + " only ever holds a copy of " + describe(source) + ", so that is read in its place";
    });
    for (const ValueId marker : markers_) {
      function_.erase(marker);
    }
    function_.erase(copy);
    function_.replaceAllUses(slot, source);
    return true;
  }

 private:
  bool canStandFor(ValueId source, ValueId slot, ValueId length) const {
    const GlobalId id = module_.asGlobal(source);
    if (!id || !isNumber(length) || typeOf(source) != typeOf(slot)) {
      return false;
    }
    const Global& global = module_.globals[id];
    return global.isConstant && global.initializer && objectSize(function_, slot) == number(length) &&
           std::max(global.alignment, uint64_t{1}) >= function_[slot].alignment();
  }

  // Nothing may look at its address either, which would then be another's too.
  bool isOnlyRead(ValueId slot, ValueId copy) {
    SmallVector<ValueId, 8> pointers{slot};
    for (uint32_t next = 0; next < pointers.size(); ++next) {
      for (const ValueId user : function_.users(pointers[next])) {
        const bool isRead =
            is(user, Opcode::Load) ? isSimpleAccess(user) : isBulkAccess(user) && operand(user, 1) != pointers[next];
        if (is(user, Opcode::GetElementPtr)) {
          pointers.push_back(user);
        } else if (isMarker(user)) {
          markers_.push_back(user);
        } else if (!isRead && user != copy) {
          return false;
        }
      }
    }
    return true;
  }

  SmallVector<ValueId> markers_;
};

}  // namespace

bool replaceConstantSlot(Function& function, PassContext& context, ValueId copy) {
  return ConstantSlotReplacer(function, context).run(copy);
}

}  // namespace passlens
