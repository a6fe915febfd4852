#include "core/passes/scalar/gvn/loads.h"

#include <algorithm>

namespace passlens {

constexpr uint32_t kSearchBudget = 96;

LoadEliminator::LoadEliminator(Function& function, PassContext& context)
    : Editor(function, context),
      alias_(function),
      repair_(function),
      dominators_(context.dominators()),
      visits_(function.blockLimit()) {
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

void LoadEliminator::enter(BlockId block) {
  isAtLoopHeader_ = false;
  for (const BlockId source : function_.predecessors(block)) {
    isAtLoopHeader_ = isAtLoopHeader_ || dominators_.dominates(block, source);
  }
}

bool LoadEliminator::visit(ValueId access) {
  const Address address = stripOffsets(function_, pointerOf(access));
  // Only a place that was accessed before, perhaps under a phi's other names, can have a value at hand.
  const bool seen =
      std::exchange(accessed_[mixHash(address.base.index, static_cast<uint64_t>(address.offset) << 32)], true);
  if (is(access, Opcode::Load)) {
    const bool isRenamed = is(address.base, Opcode::Phi) && blockOf(address.base) == blockOf(access);
    return (seen || isAtLoopHeader_ || isRenamed) && eliminateLoad(access, address.base);
  }
  const bool storesBack = seen && is(leftOf(access), Opcode::Load) && earlierAccess_.lookup(access) == leftOf(access) &&
                          leftOf(leftOf(access)) == rightOf(access);
  if (storesBack) {
    function_.erase(access);
  }
  return storesBack;
}

// Looks back from an access to the start of its block.
LoadEliminator::Finding LoadEliminator::scan(ValueId& access, ValueId load, const Location& location,
                                             uint32_t& budget) {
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
bool LoadEliminator::search(BlockId start, ValueId load, ValueId anchor, const Location& location, uint32_t& budget) {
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

ValueId LoadEliminator::valueOf(ValueId access, ValueId load) {
  if (is(access, Opcode::Load) && access != load) {
    keepCommonHints(access, load);
  }
  Builder builder(function_, function_[access].next);
  return reinterpret(builder, accessedValue(access), typeOf(load));
}

bool LoadEliminator::eliminateLoad(ValueId load, ValueId anchor) {
  const Location location = alias_.locationOf(load);
  const BlockId block = blockOf(load);
  uint32_t budget = kSearchBudget;
  ValueId access = earlierAccess_[load];
  const Finding finding = scan(access, load, location, budget);
  if (finding == Finding::Value) {
    function_.replaceAndErase(load, valueOf(access, load));
    return true;
  }
  if (finding == Finding::Clobber || block == function_.entry() || function_[block].predecessorCount > budget) {
    return false;
  }
  if (block == blockOf(anchor)) {
    return eliminateAcrossPhis(load, location);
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
      return false;
    }
    lacking = predecessor;
    sources_.resize(before);
    ++visit_;
  }
  const bool onlyItself =
      std::all_of(sources_.begin(), sources_.end(), [&](const Source& source) { return source.access == load; });
  if (sources_.empty() || (onlyItself && !lacking) || (lacking && !startsItsBlock(load))) {
    return false;
  }
  repair_.startVariable(load, poisonLike(load));
  for (const Source& source : sources_) {
    repair_.define(source.block, valueOf(source.access, load));
  }
  if (lacking) {
    repair_.define(lacking, loadAtEnd(lacking, load, stripOffsets(function_, leftOf(load))));
  }
  repair_.need(block);
  repair_.solve();
  function_.replaceAndErase(load, repair_.valueAtStart(block));
  return true;
}

// The same bytes, by what the block's phis are on an edge; nothing if the block itself computes a part of the address.
std::optional<Location> LoadEliminator::locationOnEdge(Location location, BlockId from, BlockId to) {
  bool isKnown = true;
  const auto translate = [&](ValueId value) {
    isKnown = isKnown && (blockOf(value) != to || is(value, Opcode::Phi));
    const ValueId incoming = isKnown && blockOf(value) == to ? function_.incomingValueFor(value, from) : value;
    isKnown = isKnown && incoming != terminator(from);
    return incoming;
  };
  const Address address = location.address;
  const Location base = alias_.locationAt(translate(address.base));
  location.object = base.object;
  location.address = base.address;
  location.address.offset = wrappingAdd(base.address.offset, address.offset);
  for (ScaledIndex term : address.indices) {
    term.index = translate(term.index);
    const bool isSum = isWithNumber(term.index, Opcode::Add) && widthOf(term.index) == indexWidth(address.base);
    if (isSum || isNumber(term.index)) {
      const auto scale = static_cast<int64_t>(layout_.allocationSize(term.element));
      const int64_t steps = signedNumber(isSum ? rightOf(term.index) : term.index);
      location.address.offset = wrappingAdd(location.address.offset, wrappingMultiply(steps, scale));
    }
    if (!isNumber(term.index)) {
      location.address.indices.push_back({isSum ? leftOf(term.index) : term.index, term.element});
    }
  }
  return isKnown ? std::optional(std::move(location)) : std::nullopt;
}

// Each predecessor has an address of its own, so each is searched alone, along a straight line.
bool LoadEliminator::eliminateAcrossPhis(ValueId load, const Location& location) {
  const BlockId block = blockOf(load);
  uint32_t budget = kSearchBudget / 2;
  sources_.clear();
  BlockId lacking;
  Address lackingAddress;
  for (const BlockId predecessor : function_.predecessors(block)) {
    const std::optional<Location> earlier = locationOnEdge(location, predecessor, block);
    if (!earlier) {
      return false;
    }
    const auto computesAddress = [&](BlockId here) {
      const auto isHere = [&](const ScaledIndex& term) { return blockOf(term.index) == here; };
      return blockOf(earlier->address.base) == here ||
             std::any_of(earlier->address.indices.begin(), earlier->address.indices.end(), isHere);
    };
    Finding finding = Finding::Nothing;
    ValueId access;
    for (BlockId here = predecessor; here && finding == Finding::Nothing && budget != 0;
         here = computesAddress(here) ? BlockId() : function_.singlePredecessor(here)) {
      --budget;
      access = lastAccess_[here];
      finding = scan(access, load, *earlier, budget);
    }
    if (finding == Finding::Value && access != load) {
      sources_.push_back({predecessor, access});
    } else if (lacking || !is(terminator(predecessor), Opcode::Jump) || dominators_.dominates(block, predecessor)) {
      return false;
    } else {
      lacking = predecessor;
      lackingAddress = earlier->address;
    }
  }
  if (sources_.empty() || (lacking && !startsItsBlock(load))) {
    return false;
  }
  const ValueId phi = Builder(function_, load).phi(block, typeOf(load));
  function_[phi].name = function_[load].name;
  for (const Source& source : sources_) {
    const uint32_t twin = function_.findIncoming(phi, source.block);
    const bool isNew = twin == function_.incomingCount(phi);
    function_.addIncoming(phi, isNew ? valueOf(source.access, load) : function_.incomingValue(phi, twin), source.block);
  }
  if (lacking) {
    function_.addIncoming(phi, loadAtEnd(lacking, load, lackingAddress), lacking);
  }
  function_.replaceAndErase(load, phi);
  return true;
}

bool LoadEliminator::startsItsBlock(ValueId load) const {
  uint32_t budget = kSearchBudget;
  for (ValueId earlier = function_[load].previous; earlier; earlier = function_[earlier].previous) {
    if (--budget == 0 || mayNotReachNext(function_, earlier)) {
      return false;
    }
  }
  return true;
}

ValueId LoadEliminator::loadAtEnd(BlockId block, ValueId load, const Address& address) {
  const ValueId copy = function_.clone(load, function_.before(terminator(block)));
  if (blockOf(leftOf(load)) == blockOf(load)) {
    Builder builder(function_, copy);
    ValueId pointer = address.base;
    for (const ScaledIndex& term : address.indices) {
      pointer = builder.elementPointer(term.element, pointer, term.index);
    }
    function_.setOperand(copy, 0, builder.offsetPointer(pointer, address.offset));
  }
  earlierAccess_.grownTo(copy) = std::exchange(lastAccess_[block], copy);
  return copy;
}

}  // namespace passlens
