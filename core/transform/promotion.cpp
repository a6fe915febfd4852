// One sweep forwards stores to the loads of their own block. SSA repair then serves the loads that are left.
#include "core/transform/promotion.h"

#include "core/transform/editor.h"
#include "core/transform/simplify.h"
#include "core/transform/ssa_repair.h"

namespace passlens {
namespace {

class Promoter : Editor {
 public:
  using Editor::Editor;

  bool run(bool explains) {
    for (const ValueId instruction : function_.instructions(function_.entry())) {
      if (!is(instruction, Opcode::Alloca)) {
        continue;
      }
      TypeId type;
      if (const char* obstacle = findObstacle(instruction, type)) {
        if (explains) {
          declined(lineOf(instruction), obstacle, instruction);
        }
      } else {
        slotOf_.grownTo(instruction) = static_cast<uint32_t>(slots_.size()) + 1;
        slots_.push_back({instruction, type});
      }
    }
    if (slots_.empty()) {
      return false;
    }
    if (function_.hasDebugRecords()) {
      takeDeclarations();
    }
    sweep();
    SsaRepair repair(function_);
    for (const Slot& slot : slots_) {
      promote(slot, repair);
    }
    for (const ValueId phi : phis_) {
      if (const ValueId simpler = simplifyInstruction(function_, phi)) {
        function_.replaceAndErase(phi, simpler);
      }
    }
    return true;
  }

 private:
  struct Slot {
    ValueId address;
    TypeId type;
    // The last store of each block, and the loads that come before any store of theirs.
    SmallVector<ValueId> stores;
    SmallVector<ValueId> loads;
    SmallVector<DebugRecordId, 1> declarations;
  };

  const char* findObstacle(ValueId slot, TypeId& type) const {
    if (!isStaticAlloca(function_, slot) || has(slot, kSwiftError)) {
      return "{} stays in memory: it is no plain slot of a fixed size";
    }
    for (const ValueId user : function_.users(slot)) {
      if (isMarker(user)) {
        continue;
      }
      if (!isAccess(user) || accessedValue(user) == slot) {
        return "{} stays in memory: its address is used for more than loads and stores";
      }
      if (has(user, kVolatile)) {
        return "{} stays in memory: an access to it is volatile";
      }
      if (type && type != typeOf(accessedValue(user))) {
        return "{} stays in memory: it is accessed as different types";
      }
      type = typeOf(accessedValue(user));
    }
    return nullptr;
  }

  Slot* slotAt(ValueId pointer) { return slotOf_.lookup(pointer) != 0 ? &slots_[slotOf_[pointer] - 1] : nullptr; }

  // A variable that lived in a slot is described from now on by the values that were stored there.
  void takeDeclarations() {
    for (const BlockId block : function_.blocks()) {
      for (const ValueId instruction : function_.instructions(block)) {
        for (DebugRecordId id = function_.firstDebugRecord(instruction); id; id = function_[id].next) {
          DebugRecord& record = function_[id];
          Slot* slot =
              record.kind == DebugRecordKind::Declare && record.values.size() == 1 ? slotAt(record.values[0]) : nullptr;
          if (slot != nullptr && slot->type) {
            record.kind = DebugRecordKind::Value;
            record.values[0] = constants_.poison(slot->type);
            slot->declarations.push_back(id);
          }
        }
      }
    }
  }

  void recordValue(const Slot& slot, ValueId value, ValueId before) {
    for (const DebugRecordId id : slot.declarations) {
      DebugRecord record = function_[id];
      record.values[0] = value;
      function_.addDebugRecord(before, std::move(record));
    }
  }

  void sweep() {
    for (const BlockId block : function_.blocks()) {
      for (const ValueId access : function_.instructions(block)) {
        Slot* slot = isAccess(access) ? slotAt(pointerOf(access)) : nullptr;
        if (slot == nullptr) {
          continue;
        }
        const bool isDefined = !slot->stores.empty() && blockOf(slot->stores.back()) == block;
        if (is(access, Opcode::Store)) {
          recordValue(*slot, leftOf(access), access);
          if (isDefined) {
            slot->stores.back() = access;
          } else {
            slot->stores.push_back(access);
          }
        } else if (isDefined) {
          replaceLoad(access, leftOf(slot->stores.back()));
        } else {
          slot->loads.push_back(access);
        }
      }
    }
  }

  // A stored value may be a load that has itself been replaced.
  void replaceLoad(ValueId load, ValueId value) {
    while (is(value, Opcode::Erased)) {
      value = replacements_[value];
    }
    replacements_.grownTo(load) = value == load ? poisonLike(load) : value;
    function_.replaceAndErase(load, replacements_[load]);
  }

  void promote(const Slot& slot, SsaRepair& repair) {
    applied(lineOf(slot.address), "promoted {} to a register", slot.address);
    const auto isDominated = [&](ValueId load) {
      const BlockId home = slot.stores.size() == 1 ? blockOf(slot.stores[0]) : BlockId();
      return home && home != blockOf(load) &&
             (home == function_.entry() || context_.dominators().dominates(home, blockOf(load)));
    };
    if (!slot.loads.empty()) {
      repair.startVariable(slot.address, constants_.undef(slot.type));
      for (const ValueId store : slot.stores) {
        repair.define(blockOf(store), leftOf(store));
      }
      for (const ValueId load : slot.loads) {
        if (!isDominated(load)) {
          repair.need(blockOf(load));
        }
      }
      repair.solve();
      for (const ValueId load : slot.loads) {
        replaceLoad(load, isDominated(load) ? leftOf(slot.stores[0]) : repair.valueAtStart(blockOf(load)));
      }
      for (const ValueId phi : repair.newPhis()) {
        phis_.push_back(phi);
        if (slot.declarations.empty()) {
          continue;
        }
        if (const ValueId next = function_.firstInsertionPoint(blockOf(phi)).before) {
          recordValue(slot, phi, next);
        }
      }
    }
    while (function_.hasUses(slot.address)) {
      function_.erase(function_.firstUser(slot.address));
    }
    function_.erase(slot.address);
  }

  std::vector<Slot> slots_;
  // A position in `slots_`, plus one.
  IdVector<ValueId, uint32_t> slotOf_;
  IdVector<ValueId, ValueId> replacements_;
  std::vector<ValueId> phis_;
};

}  // namespace

bool promoteSlots(Function& function, PassContext& context, bool explains) {
  return Promoter(function, context).run(explains);
}

}  // namespace passlens
