// Removes writes that nothing can see: those that every path overwrites, frees or outlives before it reads them, those
// of what memory holds already, and all those to a slot that is never read.
#include "core/analysis/memory_dependences.h"
#include "core/analysis/value_words.h"
#include "core/ir/library.h"
#include "core/passes/passes.h"
#include "core/transform/bulk_accesses.h"
#include "core/transform/editor.h"

namespace passlens {
namespace {

class DeadStoreEliminator : Editor {
 public:
  DeadStoreEliminator(Function& function, PassContext& context) : Editor(function, context), alias_(function) {}

  bool run() {
    bool changed = false;
    for (const ValueId instruction : function_.instructions(function_.entry())) {
      changed |= is(instruction, Opcode::Alloca) && removeIfNeverRead(instruction);
    }
    collect();
    for (const ValueId write : writes_) {
      const Location location = alias_.keptLocationOf(write);
      const bool hasRival = writeCounts_.lookup(location.address.base.index) > 1;
      const bool mayDie = diesAtReturn(location.object) || (location.object && freed_.lookup(location.object.index));
      if (storesNothing(write) || ((hasRival || mayDie) && isNeverSeen(write, location)) ||
          isHeldAlready(write, location)) {
        const SmallVector<ValueId, 8> operands = function_.copyOperands(write);
        function_.erase(write);
        orphans_.insert(orphans_.end(), operands.begin(), operands.end());
        changed = true;
      }
    }
    for (const ValueId orphan : orphans_) {
      eraseIfDead(orphan);
    }
    return changed;
  }

 private:
  // The instructions and edges that the search from one write may look at.
  static constexpr uint32_t kSearchBudget = 96;

  // A bit for each byte of a write that is still to be overwritten; all of them together for a long one.
  using Bytes = uint64_t;

  // The rest of a block, which some bytes reach.
  struct Stretch {
    BlockId block;
    ValueId first;
    Bytes bytes;
  };

  struct Visit {
    uint32_t search = 0;
    Bytes bytes = 0;
  };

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

  // The pointer that a call gives back to its allocator, or no id.
  ValueId freedBy(ValueId call) const {
    if (!isCall(opcode(call)) || function_.intrinsic(call) != Intrinsic::None ||
        function_.callArgumentCount(call) == 0) {
      return {};
    }
    const std::string_view name = libraryCallee(function_, call);
    const bool frees =
        name == "free" || name.starts_with("_ZdlPv") || name.starts_with("_ZdaPv") || name.ends_with("__rust_dealloc");
    return frees && isLocal(operand(call, 1)) ? operand(call, 1) : ValueId();
  }

  void collect() {
    next_.assign(function_.valueLimit());
    first_.assign(function_.blockLimit());
    visits_.assign(function_.blockLimit());
    for (const BlockId block : context_.graph().reversePostorder()) {
      ValueId* link = &first_[block];
      for (const ValueId instruction : function_.instructions(block)) {
        if (isPure(opcode(instruction)) || is(instruction, Opcode::Phi)) {
          continue;
        }
        *link = instruction;
        link = &next_[instruction];
        if (isPlainWrite(instruction)) {
          writes_.push_back(instruction);
          ++writeCounts_[alias_.keptLocationOf(instruction).address.base.index];
        } else if (const ValueId pointer = freedBy(instruction)) {
          freed_[pointer.index] = true;
        }
      }
    }
  }

  bool storesNothing(ValueId write) const {
    return is(write, Opcode::Store) && constants_.isUndefOrPoison(leftOf(write)) &&
           applied(lineOf(write), "removed a store of no particular value to {}", rightOf(write));
  }

  bool diesAtReturn(ValueId object) {
    if (is(object, Opcode::Argument)) {
      return parameterAttribute(object, Attribute::ByVal) != nullptr;
    }
    return is(object, Opcode::Alloca) || (isCall(opcode(object)) && alias_.isPrivate(object));
  }

  // What is left of the bytes after an instruction.
  Bytes survivors(ValueId instruction, const Location& location, Bytes bytes) {
    if (!isPlainWrite(instruction)) {
      const bool isGivenObject = isCall(opcode(instruction)) && function_.operandCount(instruction) > 1 &&
                                 operand(instruction, 1) == location.object;
      return isGivenObject && (function_.intrinsic(instruction) == Intrinsic::LifetimeEnd || freedBy(instruction))
                 ? 0
                 : bytes;
    }
    const Location& later = alias_.keptLocationOf(instruction);
    const std::optional<int64_t> distance = later.distanceFrom(location);
    if (!distance) {
      return bytes;
    }
    const bool hasSameLength = isBulkAccess(instruction) && length_ == operand(instruction, 3);
    if (later.covers(location) || (*distance == 0 && hasSameLength)) {
      return 0;
    }
    if (location.size > 64 || later.size > INT32_MAX || !fitsSigned(*distance, 32)) {
      return bytes;
    }
    const auto below = [](int64_t end) { return lowMask(static_cast<uint32_t>(std::clamp<int64_t>(end, 0, 64))); };
    return bytes & ~(below(*distance + static_cast<int64_t>(later.size)) & ~below(*distance));
  }

  // Follows a block from an instruction. Gives the bytes that outlive it, or nothing if they may be seen.
  std::optional<Bytes> follow(ValueId instruction, const Location& location, Bytes bytes) {
    for (; instruction && bytes != 0; instruction = next_[instruction]) {
      if (budget_-- == 0) {
        return std::nullopt;
      }
      if (is(instruction, Opcode::Erased) || isPlainJump(opcode(instruction))) {
        continue;
      }
      const Bytes left = survivors(instruction, location, bytes);
      const bool leaves = isTerminator(opcode(instruction)) && !is(instruction, Opcode::Unreachable) &&
                          !is(instruction, Opcode::Invoke);
      const bool isGivenBack = left == 0 && !isPlainWrite(instruction);
      if (!isGivenBack && (((leaves || mayNotReachNext(function_, instruction)) && !diesAtReturn(location.object)) ||
                           alias_.mayRead(instruction, location))) {
        reader_ = instruction;
        return std::nullopt;
      }
      killer_ = left != bytes ? instruction : killer_;
      bytes = left;
    }
    return bytes;
  }

  bool isNeverSeen(ValueId write, Location location) {
    alias_.dropScopesDeclaredIn(location, [&](BlockId home) { return home != function_.entry(); });
    budget_ = kSearchBudget;
    killer_ = reader_ = {};
    length_ = is(write, Opcode::Store) ? ValueId() : operand(write, 3);
    ++search_;
    const Bytes all =
        location.size < 64 && location.size != 0 ? lowMask(static_cast<uint32_t>(location.size)) : ~Bytes{0};
    SmallVector<Stretch, 8> pending{{blockOf(write), next_[write], all}};
    while (!pending.empty()) {
      const auto [block, first, bytes] = pending.back();
      pending.pop_back();
      const std::optional<Bytes> left = follow(first, location, bytes);
      if (!left) {
        return explainKeeping(write);
      }
      for (const BlockId successor : *left != 0 ? context_.graph().successors(block) : std::span<const BlockId>()) {
        // Once the address is computed anew, it is another place.
        if (budget_-- == 0 || successor == blockOf(length_) ||
            location.isComputedIn(function_, [&](BlockId home) { return home == successor; })) {
          return false;
        }
        Visit& visit = visits_[successor];
        const Bytes followed = visit.search == search_ ? visit.bytes : 0;
        if ((*left & ~followed) != 0) {
          visit = {search_, followed | *left};
          pending.push_back({successor, first_[successor], *left});
        }
      }
    }
    context_.remarks().applied(lineOf(write), [&] {
      const std::string removed = "removed " + accessInWords(function_, write);
      if (!killer_) {
        return removed + ", which nothing reads afterwards";
      }
      return removed + ", since nothing reads it before " + accessInWords(function_, killer_) +
             (isPlainWrite(killer_) ? " overwrites it" : " ends its object's life");
    });
    return true;
  }

  // Worth a remark only where a later write of the block would else have made it dead.
  bool explainKeeping(ValueId write) const {
    if (!context_.remarks().enabled || !reader_ || blockOf(reader_) != blockOf(write) || !is(write, Opcode::Store)) {
      return false;
    }
    uint32_t budget = kSearchBudget;
    for (ValueId later = next_[reader_]; later && --budget != 0; later = next_[later]) {
      if (is(later, Opcode::Store) && rightOf(later) == rightOf(write)) {
        context_.remarks().declined(lineOf(write), [&] {
          return accessInWords(function_, write) + " stays, since " + accessInWords(function_, reader_) +
                 " may see it before it is overwritten";
        });
        break;
      }
    }
    return false;
  }

  MemoryDependences& memory() {
    if (!memory_) {
      memory_.emplace(function_, context_.graph(), context_.dominators());
    }
    return *memory_;
  }

  // An instruction that shows the place to hold what is stored, or no id.
  ValueId findWitness(ValueId store, const Location& location, bool hasRival) {
    const ValueId value = leftOf(store);
    // A store under another type would change what type the place has.
    const auto isSamePlace = [&](ValueId access) {
      const Location other = alias_.locationOf(access);
      return other.distanceFrom(location) == 0 && (!other.typeTag || other.typeTag == location.typeTag);
    };
    Location untyped = location;
    untyped.typeTag = {};
    if (is(value, Opcode::Load) && isSimpleAccess(value) && isSamePlace(value)) {
      return memory().isUnchanged(memory().before(value), memory().before(store), untyped) ? value : ValueId();
    }
    const ValueId earlier =
        hasRival ? memory().writeOf(memory().lastChange(memory().before(store), untyped)) : ValueId();
    if (is(earlier, Opcode::Store)) {
      return isSimpleAccess(earlier) && leftOf(earlier) == value && isSamePlace(earlier) ? earlier : ValueId();
    }
    const bool isFilled =
        isBulkAccess(earlier) && isFill(earlier) && operand(earlier, 2) == repeatedByte(function_, value);
    return isFilled && alias_.locationOf(earlier).covers(location) ? earlier : ValueId();
  }

  bool isHeldAlready(ValueId write, const Location& location) {
    // Only a write of the same value, or a fill, through the same base can show it.
    const ValueId value = operand(write, is(write, Opcode::Store) ? 0 : 2);
    const uint32_t base = location.address.base.index;
    const bool isFirst =
        !std::exchange(written_[pairKey(base, is(write, Opcode::Store) ? value.index : ValueId::kNone)], true);
    const bool hasRival = !isFirst || (isConstant(value) && written_.lookup(pairKey(base, ValueId::kNone)));
    const ValueId witness = is(write, Opcode::Store) ? findWitness(write, location, hasRival) : ValueId();
    if (witness) {
      context_.remarks().applied(lineOf(write), [&] {
        return "removed " + accessInWords(function_, write) + ", since " + accessInWords(function_, witness) +
               " shows that the place holds that value";
      });
    }
    return static_cast<bool>(witness);
  }

  AliasAnalysis alias_;
  std::optional<MemoryDependences> memory_;
  std::vector<ValueId> writes_;
  std::vector<ValueId> orphans_;
  // By base, and by object.
  IntegerMap<uint32_t> writeCounts_;
  IntegerMap<bool> freed_;
  // By base and value, the writes so far.
  IntegerMap<bool> written_;
  // Each block's instructions that do more than compute, as a list.
  IdVector<BlockId, ValueId> first_;
  IdVector<ValueId, ValueId> next_;

  // Of one search.
  IdVector<BlockId, Visit> visits_;
  uint32_t search_ = 0;
  uint32_t budget_ = 0;
  ValueId length_;
  ValueId killer_;
  ValueId reader_;
};

}  // namespace

bool eliminateDeadStores(Function& function, PassContext& context) {
  return DeadStoreEliminator(function, context).run();
}

}  // namespace passlens
