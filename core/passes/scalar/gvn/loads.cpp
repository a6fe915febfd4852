#include "core/passes/scalar/gvn/loads.h"

#include <algorithm>

#include "core/analysis/value_words.h"

namespace passlens {

// The blocks and states that the search for one load may look at.
constexpr uint32_t kSearchBudget = 128;

MemoryDependences& LoadEliminator::memory() {
  if (!memory_) {
    memory_.emplace(function_, context_.graph(), dominators_);
  }
  return *memory_;
}

void LoadEliminator::enter(BlockId block) {
  isAtLoopHeader_ = false;
  for (const BlockId source : function_.predecessors(block)) {
    isAtLoopHeader_ = isAtLoopHeader_ || dominators_.dominates(block, source);
  }
}

uint32_t LoadEliminator::keyOf(const Address& address) {
  uint64_t hash = mixHash(mixHash(0, address.base.index), static_cast<uint64_t>(address.offset));
  for (const ScaledIndex& term : address.indices) {
    hash = mixHash(hash, term.index.index);
  }
  return static_cast<uint32_t>(hash);
}

bool LoadEliminator::readsTheSame(ValueId earlier, ValueId call) {
  const MemoryState then = memory().before(earlier);
  return !memory().isNewer(memory().lastChangeForCall(memory().before(call), call, then), then);
}

bool LoadEliminator::visit(ValueId access) {
  const Address address = splitAddress(function_, isAccess(access) ? pointerOf(access) : operand(access, 1));
  const uint32_t key = keyOf(address);
  if (!is(access, Opcode::Load)) {
    const bool isPlain = isAccess(access) && layout_.hasFixedSize(typeOf(leftOf(access)));
    uint64_t& widest = widestWrite_[address.base.index];
    widest = std::max(widest, isPlain ? layout_.storeSize(typeOf(leftOf(access))) : Location::kAnySize);
    latestLoad_[key];
    return false;
  }
  loads_.grownTo(access).key = key;
  // Only a place that was accessed before, perhaps under a phi's other names, can have a value at hand.
  const BlockId block = blockOf(access);
  const bool isSeen = latestLoad_.find(key) != nullptr || !layout_.hasFixedSize(typeOf(access)) ||
                      widestWrite_.lookup(address.base.index) > layout_.storeSize(typeOf(access));
  const auto isOwnPhi = [&](ValueId part) { return is(part, Opcode::Phi) && blockOf(part) == block; };
  const bool isRenamed = isOwnPhi(address.base) || (!address.indices.empty() && isOwnPhi(address.indices.back().index));
  if (isSeen || isAtLoopHeader_ || isRenamed) {
    const Location location = memory().alias().locationOf(access);
    if (const Source source = isSeen ? findAbove(block, memory().before(access), access, location) : Source()) {
      context_.remarks().applied(lineOf(access), [&] {
        return nameInWords(function_, access) + " is known from " + accessInWords(function_, source.access);
      });
      function_.replaceAndErase(access, valueOf(source, access));
      return true;
    }
    const ValueId obstacle = isSeen ? memory().obstacle() : ValueId();
    if (eliminateAtJoin(access, location)) {
      return true;
    }
    if (const ValueId twin = latestLoad_.lookup(key); obstacle && twin && dominators_.dominates(blockOf(twin), block)) {
      context_.remarks().declined(lineOf(access), [&] {
        return nameInWords(function_, access) + " is loaded again, since " + accessInWords(function_, obstacle) +
               " may have changed it";
      });
    }
  }
  loads_[access].earlierTwin = std::exchange(latestLoad_[key], access);
  return false;
}

bool LoadEliminator::isTwin(ValueId other, ValueId load, const Location& location) {
  return is(other, Opcode::Load) && canReinterpret(typeOf(other), typeOf(load)) &&
         memory().alias().locationOf(other).distanceFrom(location) == 0;
}

// A vector is not taken apart, since one lane's poison would spread to the others.
LoadEliminator::Source LoadEliminator::offerOf(MemoryState change, ValueId load, const Location& location) {
  const ValueId write = memory().writeOf(change);
  if (!is(write, Opcode::Store) ? !isBulkAccess(write) : !isSimpleAccess(write)) {
    return {};
  }
  const Location written = memory().alias().locationOf(write);
  const std::optional<int64_t> distance = location.distanceFrom(written);
  const TypeId type = typeOf(load);
  if (is(write, Opcode::Store) && distance == 0 && canReinterpret(typeOf(leftOf(write)), type)) {
    return {write};
  }
  constexpr uint64_t kLargestPart = 64;
  if (!written.covers(location) || location.size == 0 || location.size > kLargestPart ||
      !canReinterpret(types_.integer(static_cast<uint32_t>(location.size) * 8), type)) {
    return {};
  }
  const ValueId from = operand(write, is(write, Opcode::Store) ? 0 : 2);
  bool isKnown = false;
  if (is(write, Opcode::Store)) {
    isKnown = types_.isInteger(typeOf(from)) && widthOf(from) % 8 == 0 && type != kPointer;
  } else if (isFill(write)) {
    isKnown = isNumber(from) && (type != kPointer || number(from) == 0);
  } else {
    isKnown = isConstant(from) && loadFromConstant(function_, offsetConstant(function_, from, *distance), type);
  }
  return isKnown ? Source{write, static_cast<uint64_t>(*distance)} : Source();
}

// From a visited load or a write that dominates a point of the block.
LoadEliminator::Source LoadEliminator::findAbove(BlockId block, MemoryState state, ValueId load,
                                                 const Location& location) {
  constexpr uint32_t kMostTwins = 12;
  ValueId twin = latestLoad_.lookup(keyOf(location.address));
  for (uint32_t count = 1; twin && !(dominators_.dominates(blockOf(twin), block) && isTwin(twin, load, location));
       ++count) {
    twin = count < kMostTwins ? loads_[twin].earlierTwin : ValueId();
  }
  const MemoryState oldest = twin ? memory().before(twin) : MemoryDependences::kOnEntry;
  const MemoryState change = memory().lastChange(state, location, oldest);
  return twin && !memory().isNewer(change, oldest) ? Source{twin} : offerOf(change, load, location);
}

ValueId LoadEliminator::lastTwinIn(BlockId block, ValueId load, const Location& location) {
  if (!lastLoad_.grownTo(block)) {
    ValueId last;
    for (const ValueId other : function_.instructions(block)) {
      if (is(other, Opcode::Load) && isSimpleAccess(other)) {
        LoadRecord& record = loads_.grownTo(other);
        record.key = record.key != 0 ? record.key : keyOf(splitAddress(function_, leftOf(other)));
        record.earlierInBlock = std::exchange(last, other);
      }
    }
    lastLoad_[block] = last;
  }
  const uint32_t key = keyOf(location.address);
  ValueId other = *lastLoad_[block];
  for (uint32_t count = 0; other && count < kSearchBudget; ++count, other = loads_[other].earlierInBlock) {
    if (loads_[other].key == key && memory().before(other) && isTwin(other, load, location)) {
      return other;
    }
  }
  return {};
}

// What a block says of the bytes at its end: nothing if it changes them in an unknown way, and no source if it leaves
// them alone.
std::optional<LoadEliminator::Source> LoadEliminator::findWithin(BlockId block, ValueId load,
                                                                 const Location& location) {
  if (budget_ == 0) {
    return std::nullopt;
  }
  const ValueId twin = lastTwinIn(block, load, location);
  const MemoryState oldest = twin ? memory().before(twin) : memory().atStart(block);
  const MemoryState change = memory().lastChange(memory().atEnd(block), location, oldest);
  budget_ -= std::min(budget_, 1 + memory().stepsTaken());
  if (!memory().isNewer(change, oldest)) {
    return Source{twin, 0, block};
  }
  const Source source = offerOf(change, load, location);
  return source ? std::optional(Source{source.access, source.offset, block}) : std::nullopt;
}

// Adds the sources for the end of a block. The search stops where the address is computed: above, it is another place.
bool LoadEliminator::search(BlockId start, ValueId load, const Location& location) {
  SmallVector<BlockId, 16> pending{start};
  while (!pending.empty()) {
    const BlockId block = pending.back();
    pending.pop_back();
    if (std::exchange(visits_.grownTo(block), visit_) == visit_) {
      continue;
    }
    const std::optional<Source> source = findWithin(block, load, location);
    if (source && *source) {
      sources_.push_back(*source);
      continue;
    }
    if (!source || block == function_.entry() || function_[block].predecessorCount > budget_ ||
        location.isComputedIn(function_, [&](BlockId home) { return home == block; })) {
      return false;
    }
    budget_ -= function_[block].predecessorCount;
    for (const BlockId predecessor : function_.predecessors(block)) {
      pending.push_back(predecessor);
    }
  }
  return true;
}

ValueId LoadEliminator::valueOf(const Source& source, ValueId load) {
  const ValueId access = source.access;
  const TypeId type = typeOf(load);
  if (is(access, Opcode::Load) && access != load) {
    keepCommonHints(access, load);
  }
  Builder builder(function_, function_[access].next);
  if (isAccess(access) && canReinterpret(typeOf(accessedValue(access)), type)) {
    return reinterpret(builder, accessedValue(access), type);
  }
  const auto width = static_cast<uint32_t>(layout_.sizeInBits(type));
  const TypeId integer = types_.integer(width);
  if (is(access, Opcode::Store)) {
    ValueId whole = leftOf(access);
    const auto skipped = static_cast<uint32_t>(source.offset * 8);
    const uint32_t shift = layout_.isBigEndian() ? widthOf(whole) - width - skipped : skipped;
    if (constants_.is(whole, ConstantKind::Integer)) {
      return reinterpret(builder, constants_.fromBits(integer, constants_.bits(whole).extract(shift, width)), type);
    }
    whole = shift != 0 ? builder.binary(Opcode::LShr, whole, shift) : whole;
    return reinterpret(builder, builder.cast(Opcode::Trunc, whole, integer), type);
  }
  const ValueId from = operand(access, 2);
  if (!isFill(access)) {
    return loadFromConstant(function_, offsetConstant(function_, from, static_cast<int64_t>(source.offset)), type);
  }
  WideInteger bits(width, 0);
  for (uint32_t position = 0; position < width; position += 8) {
    bits.insert(position, constants_.bits(from));
  }
  return bits.isZero() ? constants_.zero(type) : reinterpret(builder, constants_.fromBits(integer, bits), type);
}

void LoadEliminator::reportJoin(ValueId load, BlockId lacking) const {
  context_.remarks().applied(lineOf(load), [&] {
    return nameInWords(function_, load) +
           (lacking ? " is now loaded only on the way from " + nameInWords(function_, asValue(lacking)) +
                          ", since the other paths have its value"
                    : " has its value on every path");
  });
}

// One predecessor without the value may load it itself, since that makes no path longer.
bool LoadEliminator::eliminateAtJoin(ValueId load, const Location& exact) {
  const BlockId block = blockOf(load);
  if (block == function_.entry() || function_[block].predecessorCount > kSearchBudget / 2 ||
      !memory().isUnchanged(memory().atStart(block), memory().before(load), exact)) {
    return false;
  }
  // Some of the paths may be of other trips.
  Location location = exact;
  memory().alias().dropScopesDeclaredIn(location, [&](BlockId home) { return home != function_.entry(); });
  budget_ = kSearchBudget;
  sources_.clear();
  if (location.isComputedIn(function_, [&](BlockId home) { return home == block; })) {
    return eliminateAcrossPhis(load, location);
  }
  BlockId lacking;
  ++visit_;
  for (const BlockId predecessor : function_.predecessors(block)) {
    const size_t before = sources_.size();
    if (search(predecessor, load, location)) {
      continue;
    }
    if (lacking || !edgeCode_.canHold({predecessor, block}, dominators_) || budget_ == 0) {
      return false;
    }
    lacking = predecessor;
    sources_.resize(before);
    ++visit_;
  }
  const bool onlyItself =
      std::all_of(sources_.begin(), sources_.end(), [&](const Source& source) { return source.access == load; });
  if (sources_.empty() || (onlyItself && !lacking) || (lacking && !edgeCode_.startsItsBlock(load))) {
    return false;
  }
  reportJoin(load, lacking);
  repair_.startVariable(load, poisonLike(load));
  for (const Source& source : sources_) {
    repair_.define(source.block, valueOf(source, load));
  }
  if (lacking) {
    repair_.define(lacking, loadOnEdge(lacking, load, location.address));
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
  const Location base = memory().alias().locationAt(translate(address.base));
  location.object = base.object;
  location.candidates = base.candidates;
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
      location.address.indices.push_back({isSum ? leftOf(term.index) : term.index, term.element, term.isInBounds});
    }
  }
  return isKnown ? std::optional(std::move(location)) : std::nullopt;
}

// Each predecessor has an address of its own, so each is searched alone: along a straight line, and then above.
bool LoadEliminator::eliminateAcrossPhis(ValueId load, const Location& location) {
  const BlockId block = blockOf(load);
  BlockId lacking;
  Address lackingAddress;
  for (const BlockId predecessor : function_.predecessors(block)) {
    const std::optional<Location> earlier = locationOnEdge(location, predecessor, block);
    if (!earlier) {
      return false;
    }
    std::optional<Source> source = Source();
    BlockId here = predecessor;
    for (; here && source && !*source; here = function_.singlePredecessor(here)) {
      source = findWithin(here, load, *earlier);
      if (source && !*source && earlier->isComputedIn(function_, [&](BlockId home) { return home == here; })) {
        source.reset();
      }
    }
    if (source && !*source && latestLoad_.find(keyOf(earlier->address)) != nullptr) {
      source = findAbove(predecessor, memory().atEnd(predecessor), load, *earlier);
    }
    if (source && *source && source->access != load) {
      sources_.push_back({source->access, source->offset, predecessor});
    } else if (lacking || !edgeCode_.canHold({predecessor, block}, dominators_) ||
               dominators_.dominates(block, predecessor)) {
      return false;
    } else {
      lacking = predecessor;
      lackingAddress = earlier->address;
    }
  }
  if (sources_.empty() || (lacking && !edgeCode_.startsItsBlock(load))) {
    return false;
  }
  reportJoin(load, lacking);
  const ValueId phi = Builder(function_, load).phi(block, typeOf(load));
  function_[phi].name = function_[load].name;
  for (const Source& source : sources_) {
    const uint32_t twin = function_.findIncoming(phi, source.block);
    const bool isNew = twin == function_.incomingCount(phi);
    function_.addIncoming(phi, isNew ? valueOf(source, load) : function_.incomingValue(phi, twin), source.block);
  }
  if (lacking) {
    function_.addIncoming(phi, loadOnEdge(lacking, load, lackingAddress), lacking);
  }
  function_.replaceAndErase(load, phi);
  return true;
}

// A copy that waits for its edge to be split has no state, so no search finds it.
ValueId LoadEliminator::loadOnEdge(BlockId source, ValueId load, const Address& address) {
  const Edge edge{source, blockOf(load)};
  const ValueId lastBefore = function_[terminator(source)].previous;
  const ValueId copy = edgeCode_.copyOnto(edge, load);
  dropAliasScopes(copy);
  if (blockOf(leftOf(load)) == edge.to) {
    Builder builder(function_, copy);
    ValueId pointer = address.base;
    for (const ScaledIndex& term : address.indices) {
      pointer = builder.elementPointer(term.element, pointer, term.index);
    }
    function_.setOperand(copy, 0, builder.offsetPointer(pointer, address.offset));
    edgeCode_.adoptBefore(edge, lastBefore, copy);
  }
  if (!edgeCode_.isSplit(source)) {
    memory().noteRead(copy, memory().atEnd(source));
    if (std::optional<ValueId>& last = lastLoad_.grownTo(source)) {
      loads_.grownTo(copy) = {keyOf(address), std::exchange(*last, copy)};
    }
  }
  return copy;
}

}  // namespace passlens
