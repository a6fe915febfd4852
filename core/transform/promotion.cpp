// One sweep forwards stores to the loads of their own block. Each load that is left takes the nearest store or
// phi that dominates it; phis may stand at the stores' iterated frontier, and are made only when something needs them.
#include "core/transform/promotion.h"

#include <algorithm>

#include "core/analysis/frontiers.h"
#include "core/support/sort.h"
#include "core/transform/editor.h"
#include "core/transform/events.h"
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
    const bool needsPhis =
        std::any_of(slots_.begin(), slots_.end(), [](const Slot& slot) { return !slot.loads.empty(); });
    dominators_ = needsPhis ? &context_.dominators() : nullptr;
    hasFrontiers_ = needsPhis && frontiers_.build(context_.graph(), *dominators_);
    SsaRepair repair(function_);
    for (const Slot& slot : slots_) {
      if (slot.loads.empty() || allowance_ >= 0) {
        promote(slot, repair);
      } else {
        declined(lineOf(slot.address), "{} stays in memory: too many variables meet at too many joins", slot.address);
      }
    }
    // From the top, so that a phi's uses move once, and not down a line of phis that each turn out to be the one
    // before.
    std::reverse(phis_.begin(), phis_.end());
    const auto rank = [&](ValueId phi) {
      return dominators_->contains(blockOf(phi)) ? rankOf(blockOf(phi), false) : 0;
    };
    sortStably(phis_, [&](ValueId left, ValueId right) { return rank(left) < rank(right); });
    for (const ValueId phi : phis_) {
      if (const ValueId simpler = simplifyInstruction(function_, context_, phi)) {
        function_.replaceAndErase(phi, simpler);
      }
    }
    return changed_;
  }

 private:
  // Looking at so many blocks costs about as much as a phi's entry does in all that follows.
  static constexpr uint32_t kBlocksPerEntry = 8;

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
        allowance_ -= is(access, Opcode::Phi) ? function_.incomingCount(access) : 0;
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
    changed_ = true;
  }

  // A block that stores to the slot or may need a phi for it.
  struct Definition {
    BlockId block;
    ValueId store;
    bool isJoin = false;
    ValueId phi;
  };

  // From this rank until the next scope's, the nearest definition that dominates is this one, or there is none.
  struct Scope {
    uint32_t rank;
    Definition* definition;
  };

  // Each block, in the dominators' preorder, has a rank for its start and then one for its end.
  uint32_t rankOf(BlockId block, bool atEnd) const { return (dominators_->preorderIndex(block) * 2) + (atEnd ? 1 : 0); }

  // Most slots are stored to above all their loads, and then no join outside that block's subtree needs a phi.
  BlockId findTop(const Slot& slot, std::span<const BlockId> storing) const {
    const auto isEarlier = [&](BlockId left, BlockId right) { return rankOf(left, false) < rankOf(right, false); };
    const BlockId top =
        storing.empty() ? function_.entry() : *std::min_element(storing.begin(), storing.end(), isEarlier);
    const auto isBelow = [&](ValueId load) {
      return blockOf(load) != top && dominators_->dominates(top, blockOf(load));
    };
    return std::all_of(slot.loads.begin(), slot.loads.end(), isBelow) ? top : function_.entry();
  }

  void note(const Slot& slot, BlockId block, std::string_view text, ValueId value = {}, bool namesValue = false) {
    noteEvent(context_, EventKind::PhiPlacement, slot.address, {asValue(block), value},
              [&] { return fillIn(text, asValue(block), 0) + (namesValue ? " " + spellValue(value) : ""); });
  }

  // A phi has its slot's name.
  std::string spellValue(ValueId value) const {
    return is(value, Opcode::Phi) ? fillIn("the phi in {}", asValue(blockOf(value)), 0) : spellName(function_, value);
  }

  void listDefinitions(const Slot& slot) {
    definitions_.clear();
    SmallVector<BlockId, 16> blocks;
    for (const ValueId store : slot.stores) {
      if (dominators_->contains(blockOf(store))) {
        blocks.push_back(blockOf(store));
        definitions_.push_back({blockOf(store), store});
        note(slot, blockOf(store), "is stored to in {}", store);
      }
    }
    for (const BlockId join : frontiers_.iterated(blocks, *dominators_, findTop(slot, blocks))) {
      definitions_.push_back({join, {}, true});
      note(slot, join, "may need a phi in {}, which is in the iterated dominance frontier of its stores");
    }
    sortStably(definitions_, [&](const Definition& left, const Definition& right) {
      return rankOf(left.block, !left.isJoin) < rankOf(right.block, !right.isJoin);
    });
  }

  void listScopes() {
    scopes_.assign(1, {0, nullptr});
    SmallVector<Definition*, 16> open;
    const auto endOf = [&](BlockId block) {
      return rankOf(block, false) + static_cast<uint32_t>(dominators_->subtree(block).size() * 2);
    };
    const auto closeUpTo = [&](uint32_t rank) {
      while (!open.empty() && endOf(open.back()->block) <= rank) {
        const uint32_t end = endOf(open.back()->block);
        open.pop_back();
        scopes_.push_back({end, open.empty() ? nullptr : open.back()});
      }
    };
    for (Definition& definition : definitions_) {
      const uint32_t rank = rankOf(definition.block, !definition.isJoin);
      closeUpTo(rank);
      open.push_back(&definition);
      scopes_.push_back({rank, &definition});
    }
    closeUpTo(endOf(function_.entry()));
  }

  ValueId valueIn(const Slot& slot, BlockId block, bool atEnd) {
    if (!dominators_->contains(block)) {
      return constants_.undef(slot.type);
    }
    const auto later = std::partition_point(scopes_.begin(), scopes_.end(),
                                            [&](const Scope& scope) { return scope.rank <= rankOf(block, atEnd); });
    Definition* definition = later[-1].definition;
    if (definition == nullptr) {
      return constants_.undef(slot.type);
    }
    if (definition->isJoin && !definition->phi) {
      definition->phi = Builder(function_, slot.address).phi(definition->block, slot.type);
      function_[definition->phi].name = function_[slot.address].name;
      phis_.push_back(definition->phi);
      note(slot, definition->block, "gets a phi in {}, since a read needs its value from there", definition->phi);
    }
    return definition->isJoin ? definition->phi : leftOf(definition->store);
  }

  void replaceLoads(const Slot& slot) {
    listDefinitions(slot);
    listScopes();
    allowance_ -= static_cast<int64_t>(definitions_.size() / kBlocksPerEntry);
    size_t next = phis_.size();
    for (const ValueId load : slot.loads) {
      const ValueId value = valueIn(slot, blockOf(load), false);
      note(slot, blockOf(load), "is read in {}, where its value is", value, true);
      replaceLoad(load, value);
    }
    for (; next < phis_.size(); ++next) {
      const ValueId phi = phis_[next];
      for (const BlockId source : function_.predecessors(blockOf(phi))) {
        const ValueId value = valueIn(slot, source, true);
        note(slot, source, "leaves {} for a phi with the value", value, true);
        function_.addIncoming(phi, value, source);
      }
    }
  }

  void replaceLoadsByWalking(const Slot& slot, SsaRepair& repair) {
    repair.startVariable(slot.address, constants_.undef(slot.type));
    for (const ValueId store : slot.stores) {
      repair.define(blockOf(store), leftOf(store));
    }
    for (const ValueId load : slot.loads) {
      repair.need(blockOf(load));
    }
    const uint64_t walkedBefore = repair.blocksWalked();
    repair.solve();
    allowance_ -= static_cast<int64_t>((repair.blocksWalked() - walkedBefore) / kBlocksPerEntry);
    for (const ValueId load : slot.loads) {
      replaceLoad(load, repair.valueAtStart(blockOf(load)));
    }
    phis_.insert(phis_.end(), repair.newPhis().begin(), repair.newPhis().end());
  }

  void promote(const Slot& slot, SsaRepair& repair) {
    changed_ = applied(lineOf(slot.address), "promoted {} to a register", slot.address);
    const size_t firstPhi = phis_.size();
    if (!slot.loads.empty() && hasFrontiers_) {
      replaceLoads(slot);
    } else if (!slot.loads.empty()) {
      replaceLoadsByWalking(slot, repair);
    }
    for (const ValueId phi : std::span(phis_).subspan(firstPhi)) {
      allowance_ -= function_.incomingCount(phi);
      if (const ValueId next =
              slot.declarations.empty() ? ValueId() : function_.firstInsertionPoint(blockOf(phi)).before) {
        recordValue(slot, phi, next);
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
  const DominatorTree* dominators_ = nullptr;
  DominanceFrontiers frontiers_;
  bool hasFrontiers_ = false;
  std::vector<Definition> definitions_;
  std::vector<Scope> scopes_;
  bool changed_ = false;
  // The entries that the function's phis may have. SSA form can be as large as the variables times the edges.
  int64_t allowance_ = 100000 + (int64_t{4} * function_.instructionCount());
};

}  // namespace

bool promoteSlots(Function& function, PassContext& context, bool explains) {
  return Promoter(function, context).run(explains);
}

}  // namespace passlens
