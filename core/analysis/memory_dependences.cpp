#include "core/analysis/memory_dependences.h"

#include "core/analysis/value_words.h"

namespace passlens {

// The states that one walk may look at.
constexpr uint32_t kWalkBudget = 160;

MemoryDependences::MemoryDependences(Function& function, const FlowGraph& graph, const DominatorTree& dominators)
    : FunctionView(function),
      graph_(graph),
      dominators_(dominators),
      alias_(function),
      before_(function.valueLimit()),
      ends_(function.blockLimit()) {
  states_.add({});
  for (const BlockId block : graph.reversePostorder()) {
    MemoryState state = block == graph.entry() ? kOnEntry : atEnd(dominators.parent(block));
    // The source of a back edge has no state yet, so a loop's header always merges.
    const std::span<const BlockId> sources = graph.predecessors(block);
    if (std::any_of(sources.begin(), sources.end(), [&](BlockId source) { return atEnd(source) != state; })) {
      state = add({}, block, state);
    }
    ends_[block].first = state;
    for (const ValueId instruction : function.instructions(block)) {
      const Opcode kind = opcode(instruction);
      if (isPure(kind) || isPlainJump(kind) || kind == Opcode::Phi) {
        continue;
      }
      before_[instruction] = state;
      if (kind == Opcode::Store || mayWriteMemory(function, instruction)) {
        state = add(instruction, block, state);
        if (isBulkAccess(instruction)) {
          stateOfCopy_[instruction.index] = state;
        }
      }
    }
    ends_[block].second = state;
  }
}

MemoryState MemoryDependences::add(ValueId write, BlockId block, MemoryState earlier) {
  return states_.add({write, block, earlier, states_[earlier].depth + 1});
}

void MemoryDependences::noteReplacement(ValueId old, ValueId fresh) {
  const MemoryState state = stateOfCopy_.lookup(old.index);
  states_[state].write = fresh;
  stateOfCopy_[fresh.index] = state;
  noteRead(fresh, before(old));
}

bool MemoryDependences::isCallHit(ValueId write, const Query& query) {
  if (intrinsicInfo(function_.intrinsic(write)).effect == IntrinsicEffect::Hint) {
    return false;
  }
  if (isSimpleAccess(write) || isBulkAccess(write) || isMarker(write)) {
    Location written = isMarker(write) ? alias_.locationAt(operand(write, 1)) : alias_.locationOf(write);
    written.scopes = written.excludedScopes = {};
    return alias_.mayRead(query.call, written);
  }
  if ((callMemoryEffects(function_, query.call) & kReadsAnything) != kReadsArguments) {
    return true;
  }
  for (uint32_t index = 0; index < function_.callArgumentCount(query.call); ++index) {
    const ValueId argument = function_.callArgument(query.call, index);
    if (types_.isPointer(types_.scalar(typeOf(argument))) &&
        (!types_.isPointer(typeOf(argument)) || alias_.mayWrite(write, alias_.locationAt(argument)))) {
      return true;
    }
  }
  return false;
}

bool MemoryDependences::isHit(ValueId write, const Query& query) {
  const bool hits = !is(write, Opcode::Erased) &&
                    (query.location != nullptr ? alias_.mayWrite(write, *query.location) : isCallHit(write, query));
  obstacle_ = hits ? write : ValueId();
  return hits;
}

bool MemoryDependences::isHitOnWayTo(MemoryState merge, Query query) {
  const BlockId join = states_[merge].block;
  const BlockId dominator = dominators_.parent(join);
  Location widened;
  if (query.location != nullptr) {
    // Only what lies strictly below the join's dominator can run again on the way.
    widened = alias_.acrossTrips(*query.location, [&](BlockId block) { return dominators_.dominates(join, block); });
    alias_.dropScopesDeclaredIn(widened, [&](BlockId block) { return !dominators_.dominates(block, dominator); });
    query.location = &widened;
  }
  states_[states_[merge].earlier].visit = ++visit_;
  pending_.assign(1, merge);
  while (!pending_.empty()) {
    State& state = states_[pending_.back()];
    pending_.pop_back();
    if (std::exchange(state.visit, visit_) == visit_) {
      continue;
    }
    const auto cost = static_cast<uint32_t>(state.write ? 1 : graph_.predecessors(state.block).size());
    if (cost > budget_) {
      obstacle_ = {};
      return true;
    }
    budget_ -= cost;
    if (!state.write) {
      for (const BlockId source : graph_.predecessors(state.block)) {
        pending_.push_back(atEnd(source));
      }
    } else if (isHit(state.write, query)) {
      return true;
    } else {
      pending_.push_back(state.earlier);
    }
  }
  return false;
}

MemoryState MemoryDependences::walk(MemoryState start, Query query, MemoryState oldest) {
  budget_ = allowance_ = kWalkBudget;
  obstacle_ = {};
  Location unscoped;
  MemoryState state = start;
  for (; isNewer(state, oldest) && budget_ != 0; state = states_[state].earlier) {
    --budget_;
    const ValueId write = states_[state].write;
    if (write ? isHit(write, query) : isHitOnWayTo(state, query)) {
      break;
    }
    // Above its declaration, a scope is another run's.
    if (query.location != nullptr && (query.location->scopes || query.location->excludedScopes) &&
        (!write || function_.intrinsic(write) == Intrinsic::NoAliasScope)) {
      const BlockId here = states_[state].block;
      Location narrowed = *query.location;
      alias_.dropScopesDeclaredIn(narrowed, [&](BlockId block) {
        return write ? block == here : !dominators_.dominates(block, dominators_.parent(here));
      });
      unscoped = std::move(narrowed);
      query.location = &unscoped;
    }
  }
  return state;
}

MemoryState MemoryDependences::lastChange(MemoryState start, const Location& location, MemoryState oldest) {
  return walk(start, {&location}, oldest);
}

MemoryState MemoryDependences::lastChangeForCall(MemoryState start, ValueId call, MemoryState oldest) {
  return walk(start, {.call = call}, oldest);
}

bool MemoryDependences::changesInLoop(BlockId header, ValueId reader) {
  budget_ = allowance_ = 2 * kWalkBudget;
  if (!isAccess(reader)) {
    return isHitOnWayTo(atStart(header), {.call = reader});
  }
  const Location location = alias_.locationOf(reader);
  return isHitOnWayTo(atStart(header), {&location});
}

bool MemoryDependences::isFresh(MemoryState change, const Location& location) const {
  const ValueId write = writeOf(change);
  return is(location.object, Opcode::Alloca) && !location.isInvariant &&
         (change == kOnEntry ||
          (function_.intrinsic(write) == Intrinsic::LifetimeStart && operand(write, 1) == location.object));
}

std::string MemoryDependences::explain(MemoryState change) const {
  if (change == kOnEntry) {
    return "depends on no write of this function";
  }
  if (!obstacle_) {
    return "depends on a write that is too far back to be found";
  }
  if (writeOf(change)) {
    return "depends on " + accessInWords(function_, writeOf(change));
  }
  return "depends on " + accessInWords(function_, obstacle_) + ", on some of the paths that meet at " +
         nameInWords(function_, asValue(blockOf(change)));
}

}  // namespace passlens
