// Removes computations and loads whose results are at hand. It walks the dominator tree with a table of expressions,
// and looks back from each load, over a bounded number of accesses, for the value on every path.
#include <algorithm>

#include "core/analysis/alias.h"
#include "core/passes/passes.h"
#include "core/transform/editor.h"
#include "core/transform/simplify.h"
#include "core/transform/ssa_repair.h"

namespace passlens {
namespace {

class ValueNumberer : Editor {
 public:
  ValueNumberer(Function& function, PassContext& context)
      : Editor(function, context), alias_(function), repair_(function) {}

  bool run() {
    const bool pruned = removeUnreachableBlocks();
    dominators_ = &context_.dominators();
    linkAccesses();
    visits_.assign(function_.blockLimit());
    for (const BlockId block : dominators_->preorder()) {
      learnFromEdge(block);
      for (const ValueId instruction : function_.instructions(block)) {
        visit(instruction);
      }
    }
    return summarize("redundant values removed: #", count_) || pruned;
  }

 private:
  static constexpr uint32_t kSearchBudget = 96;

  // A value that memory holds at the end of a block, as the load or store that shows it.
  struct Source {
    BlockId block;
    ValueId access;
  };

  void linkAccesses() {
    earlierAccess_.assign(function_.valueLimit());
    lastAccess_.assign(function_.blockLimit());
    for (const BlockId block : function_.blocks()) {
      for (const ValueId instruction : function_.instructions(block)) {
        if (!isPure(opcode(instruction)) && (isAccess(instruction) || mayWriteMemory(function_, instruction))) {
          earlierAccess_[instruction] = std::exchange(lastAccess_[block], instruction);
        }
      }
    }
  }

  // Below an edge, its condition is known, and so is a value that was found equal to a number.
  void learnFromEdge(BlockId block) {
    const BlockId source = function_.singlePredecessor(block);
    const ValueId branch = source ? terminator(source) : ValueId();
    if (!is(branch, Opcode::Branch)) {
      return;
    }
    const ValueId condition = leftOf(branch);
    const bool truth = function_.successor(branch, 0) == block;
    replaceBelow(block, condition, constants_.boolean(truth));
    if (isWithNumber(condition, Opcode::ICmp) && predicateOf(condition) == (truth ? Predicate::Eq : Predicate::Ne)) {
      replaceBelow(block, leftOf(condition), rightOf(condition));
    }
  }

  void replaceBelow(BlockId block, ValueId value, ValueId constant) {
    if (!isLocal(value) || function_.hasOneUse(value)) {
      return;
    }
    uint32_t budget = kSearchBudget;
    for (const UseId use : function_.uses(value)) {
      if (--budget == 0) {
        break;
      }
      // In a phi, the value may be in its register already, which a constant is not.
      if (dominators_->dominates(block, function_.blockOfUse(use)) &&
          (typeOf(value) == kI1 || !is(function_[use].user, Opcode::Phi))) {
        function_.setUse(use, constant);
        ++count_;
      }
    }
  }

  bool isExpression(ValueId value) const {
    if (!is(value, Opcode::Call)) {
      return isPure(opcode(value)) || is(value, Opcode::Phi);
    }
    return typeOf(value) != kVoid && typeOf(value) != kToken && !has(value, kMustTail) &&
           callMemoryEffects(function_, value) == 0 && function_.callAttribute(value, Attribute::Convergent) == nullptr;
  }

  void visit(ValueId value) {
    if (const ValueId simpler = simplifyInstruction(function_, value)) {
      function_.replaceAndErase(value, simpler);
      ++count_;
      return;
    }
    if (isSimpleAccess(value)) {
      visitAccess(value);
      return;
    }
    if (!isExpression(value)) {
      return;
    }
    const Instruction& header = function_[value];
    uint64_t hash = pairKey(header.type.index, (static_cast<uint32_t>(header.opcode) << 8) | header.variant);
    if (header.opcode == Opcode::Phi) {
      hash = mixHash(hash, header.block.index);
    }
    if (isCommutative(header.opcode)) {
      hash = mixHash(
          hash, pairKey(std::min(leftOf(value), rightOf(value)).index, std::max(leftOf(value), rightOf(value)).index));
    } else {
      for (const ValueId source : function_.operands(value)) {
        hash = mixHash(hash, source.index);
      }
    }
    const uint32_t entry = index_.intern(
        hash, [&](uint32_t known) { return isSameOperation(function_, leaders_[known], value); },
        [&] {
          leaders_.push_back(value);
          return static_cast<uint32_t>(leaders_.size()) - 1;
        });
    // A leader that does not dominate this block dominates none that is still to come.
    ValueId& leader = leaders_[entry];
    if (leader != value && dominators_->dominates(blockOf(leader), blockOf(value)) &&
        (!is(value, Opcode::Phi) || blockOf(leader) == blockOf(value))) {
      mergeDuplicate(value, leader);
      ++count_;
    } else {
      leader = value;
    }
  }

  void visitAccess(ValueId access) {
    const Address address = stripOffsets(function_, pointerOf(access));
    // Only a place that was accessed before can have a value at hand.
    const bool seen =
        std::exchange(accessed_[mixHash(address.base.index, static_cast<uint64_t>(address.offset) << 32)], true);
    if (is(access, Opcode::Load)) {
      if (seen) {
        eliminateLoad(access, address.base);
      }
    } else if (seen && is(leftOf(access), Opcode::Load) && earlierAccess_.lookup(access) == leftOf(access) &&
               leftOf(leftOf(access)) == rightOf(access)) {
      function_.erase(access);
      ++count_;
    }
  }

  enum class Finding : uint8_t { Nothing, Value, Clobber };

  // Looks back from an access to the start of its block.
  Finding scan(ValueId& access, ValueId load, const Location& location, uint32_t& budget) {
    for (; access; access = earlierAccess_[access]) {
      if (budget == 0) {
        return Finding::Clobber;
      }
      --budget;
      if (is(access, Opcode::Erased)) {
        continue;
      }
      if (!isSimpleAccess(access)) {
        if (alias_.mayWrite(access, location)) {
          return Finding::Clobber;
        }
        continue;
      }
      const bool fits = canReinterpret(typeOf(accessedValue(access)), typeOf(load));
      if (!fits && is(access, Opcode::Load)) {
        continue;
      }
      const Location other = alias_.locationOf(access);
      if (fits && other.distanceFrom(location) == 0) {
        return Finding::Value;
      }
      if (is(access, Opcode::Store) && alias_.mayAlias(other, location)) {
        return Finding::Clobber;
      }
    }
    return Finding::Nothing;
  }

  // Adds the sources for the end of a block. The search stops where `anchor` is computed: above, it is another place.
  bool search(BlockId start, ValueId load, ValueId anchor, const Location& location, uint32_t& budget) {
    SmallVector<BlockId, 16> pending{start};
    while (!pending.empty()) {
      const BlockId block = pending.back();
      pending.pop_back();
      if (std::exchange(visits_[block], visit_) == visit_) {
        continue;
      }
      ValueId access = lastAccess_[block];
      const Finding finding = scan(access, load, location, budget);
      if (finding == Finding::Value) {
        sources_.push_back({block, access});
        continue;
      }
      if (finding == Finding::Clobber || block == blockOf(anchor) || block == function_.entry() ||
          function_[block].predecessorCount > budget) {
        return false;
      }
      budget -= function_[block].predecessorCount;
      for (const BlockId predecessor : function_.predecessors(block)) {
        pending.push_back(predecessor);
      }
    }
    return true;
  }

  ValueId valueOf(ValueId access, ValueId load) {
    if (is(access, Opcode::Load) && access != load) {
      keepCommonHints(access, load);
    }
    Builder builder(function_, function_[access].next);
    return reinterpret(builder, accessedValue(access), typeOf(load));
  }

  void eliminateLoad(ValueId load, ValueId anchor) {
    const Location location = alias_.locationOf(load);
    const BlockId block = blockOf(load);
    uint32_t budget = kSearchBudget;
    ValueId access = earlierAccess_[load];
    const Finding finding = scan(access, load, location, budget);
    if (finding == Finding::Value) {
      function_.replaceAndErase(load, valueOf(access, load));
      ++count_;
      return;
    }
    if (finding == Finding::Clobber || block == blockOf(anchor) || block == function_.entry() ||
        function_[block].predecessorCount > budget) {
      return;
    }
    // One predecessor without the value may load it itself, since that makes no path longer.
    sources_.clear();
    BlockId lacking;
    ++visit_;
    for (const BlockId predecessor : function_.predecessors(block)) {
      const size_t before = sources_.size();
      if (search(predecessor, load, anchor, location, budget)) {
        continue;
      }
      if (lacking || !is(terminator(predecessor), Opcode::Jump)) {
        return;
      }
      lacking = predecessor;
      sources_.resize(before);
      ++visit_;
    }
    const bool onlyItself =
        std::all_of(sources_.begin(), sources_.end(), [&](const Source& source) { return source.access == load; });
    if (sources_.empty() || (onlyItself && !lacking) || (lacking && !startsItsBlock(load))) {
      return;
    }
    repair_.startVariable(load, poisonLike(load));
    for (const Source& source : sources_) {
      repair_.define(source.block, valueOf(source.access, load));
    }
    if (lacking) {
      repair_.define(lacking, loadAtEnd(lacking, load));
    }
    repair_.need(block);
    repair_.solve();
    function_.replaceAndErase(load, repair_.valueAtStart(block));
    ++count_;
  }

  bool startsItsBlock(ValueId load) const {
    uint32_t budget = kSearchBudget;
    for (ValueId earlier = function_[load].previous; earlier; earlier = function_[earlier].previous) {
      if (--budget == 0 || mayNotReachNext(function_, earlier)) {
        return false;
      }
    }
    return true;
  }

  ValueId loadAtEnd(BlockId block, ValueId load) {
    const ValueId copy = function_.clone(load, function_.before(terminator(block)));
    if (blockOf(leftOf(load)) == blockOf(load)) {
      const Address address = stripOffsets(function_, leftOf(load));
      function_.setOperand(copy, 0, Builder(function_, copy).offsetPointer(address.base, address.offset));
    }
    earlierAccess_.grownTo(copy) = std::exchange(lastAccess_[block], copy);
    return copy;
  }

  AliasAnalysis alias_;
  SsaRepair repair_;
  const DominatorTree* dominators_ = nullptr;
  HashIndex index_;
  std::vector<ValueId> leaders_;
  IntegerMap<bool> accessed_;
  // Each block's loads and writes, as a list from its end.
  IdVector<BlockId, ValueId> lastAccess_;
  IdVector<ValueId, ValueId> earlierAccess_;
  IdVector<BlockId, uint32_t> visits_;
  uint32_t visit_ = 0;
  std::vector<Source> sources_;
  uint32_t count_ = 0;
};

}  // namespace

bool numberValues(Function& function, PassContext& context) {
  return ValueNumberer(function, context).run();
}

}  // namespace passlens
