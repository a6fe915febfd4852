// How each access becomes wide, and whether the trips may overtake each other. The vector loop runs one access for all
// its trips before the next, so a pair is in danger where the later access of an earlier trip touches the same bytes.
#include <algorithm>

#include "core/analysis/addresses.h"
#include "core/passes/vector/loop_planner.h"

namespace passlens::vectorize {
namespace {

constexpr uint32_t kStrideBits = 24;
constexpr uint32_t kOffsetBits = 24;
constexpr int64_t kLargestGroup = 8;
constexpr uint32_t kMostAccesses = 100;
constexpr uint32_t kMostEarlyLoads = 3;
// In trips. It would keep a vector loop from its full step.
constexpr int64_t kShortDistance = 8;

bool isZero(const Polynomial& polynomial) {
  return polynomial.terms().empty();
}

}  // namespace

void LoopPlanner::findStream(Access& access) {
  const std::optional<Polynomial> address = recurrences_.linear(pointerOf(access.instruction), plan_.wrapAssumptions);
  if (!address) {
    return;
  }
  Stream stream{address->coefficient(loop_.header, 0), address->coefficient(loop_.header, 1)};
  for (const Term& term : stream.base.terms()) {
    access.offset =
        term.factors.empty() ? Polynomial(term.coefficient).smallConstant(kOffsetBits).value_or(0) : access.offset;
  }
  stream.base = stream.base - Polynomial::number(stream.base.width(), access.offset);
  const auto found = std::ranges::find_if(plan_.streams, [&](const Stream& other) {
    return isZero(other.base - stream.base) && isZero(other.step - stream.step);
  });
  access.stream = found - plan_.streams.begin();
  if (found != plan_.streams.end()) {
    return;
  }
  stream.stride = stream.step.smallConstant(kStrideBits);
  // A stride that the function is handed, as in `x[i * step]`, is mostly 1. One that also picks the start is a row.
  const std::vector<Term>& terms = stream.step.terms();
  if (terms.size() == 1 && terms[0].factors.size() == 1 && stream.base.terms().size() == 1 &&
      Polynomial(terms[0].coefficient).smallConstant(kStrideBits) == access.size &&
      is(stream.base.terms()[0].factors[0].value, Opcode::Argument) ==
          !isConstant(stream.base.terms()[0].factors[0].value)) {
    stream.stride = access.size;
    stream.isAssumed = true;
  }
  plan_.streams.push_back(std::move(stream));
}

// Whether the bytes are there in every trip, though the load runs only in some.
bool LoopPlanner::isAlwaysReadable(const Access& access) const {
  if (access.stream == Access::kNoStream) {
    return false;
  }
  const auto covers = [&](const Access& other) {
    return other.stream == access.stream && other.offset == access.offset && other.size >= access.size &&
           !isConditional(blockOf(other.instruction));
  };
  if (std::ranges::any_of(plan_.accesses, covers)) {
    return true;
  }
  const Stream& stream = plan_.streams[access.stream];
  if (stream.stride == 0 && isInvariant(pointerOf(access.instruction))) {
    return isAlwaysAccessible(function_, access.instruction);
  }
  const std::vector<Term>& terms = stream.base.terms();
  if (!plan_.constantStays || *plan_.constantStays >= kMostStays || !stream.stride || terms.size() != 1) {
    return false;
  }
  const ValueId object = terms[0].factors[0].value;
  const GlobalId global = module_.asGlobal(object);
  if (global ? module_.globals[global].isInterposable() : !isStaticAlloca(function_, object)) {
    return false;
  }
  const int64_t last = access.offset + (*stream.stride * static_cast<int64_t>(*plan_.constantStays));
  return std::min(access.offset, last) >= 0 && static_cast<uint64_t>(std::max(access.offset, last) + access.size) <=
                                                   objectSize(function_, object).value_or(0);
}

bool LoopPlanner::readAccesses() {
  for (const BlockId block : plan_.blocks) {
    for (const ValueId instruction : function_.instructions(block)) {
      if (!isAccess(instruction)) {
        continue;
      }
      const TypeId type = typeOf(accessedValue(instruction));
      if (!isLaneType(types_, type) || type == kI1 || layout_.allocationSize(type) * 8 != types_.bits(type)) {
        return refuse(
            types_.isPointer(type) ? "[1] is of a pointer, and lanes hold only numbers" : "no lane has the type of [1]",
            instruction);
      }
      if (typeOf(pointerOf(instruction)) != kPointer) {
        return refuse("[1] is in another address space", instruction);
      }
      if (plan_.accesses.size() == kMostAccesses) {
        return refuse("it has over # loads and stores", {}, {}, kMostAccesses);
      }
      Access access{.instruction = instruction, .size = types_.bits(type) / 8};
      findStream(access);
      plan_.accesses.push_back(access);
      plan_.accessPlaces[instruction.index] = plan_.accesses.size();
    }
  }
  for (Access& access : plan_.accesses) {
    if (!isConditional(blockOf(access.instruction))) {
      continue;
    }
    access.isSpeculated = is(access.instruction, Opcode::Load) && isAlwaysReadable(access);
    access.isMasked = !access.isSpeculated;
    const bool isConsecutive =
        access.stream != Access::kNoStream && std::abs(plan_.streams[access.stream].stride.value_or(0)) == access.size;
    if (access.isMasked && !isConsecutive) {
      return refuse("[1] runs only in some trips, and a mask serves only neighbouring elements", access.instruction);
    }
  }
  return true;
}

// A group's gaps are read too, so they must lie toward a trip that is sure to come.
void LoopPlanner::formGroup(uint32_t first, bool joinsMembers) {
  const Access seed = plan_.accesses[first];
  const int64_t stride = *plan_.streams[seed.stream].stride;
  const int64_t factor = std::abs(stride) / seed.size;
  SmallVector<uint32_t, 8> members{first};
  int64_t lowest = seed.offset;
  int64_t highest = seed.offset;
  for (uint32_t index = first + 1; joinsMembers && factor > 1 && index < plan_.accesses.size(); ++index) {
    const Access& other = plan_.accesses[index];
    const auto isThere = [&](uint32_t member) { return plan_.accesses[member].offset == other.offset; };
    if (other.stream == seed.stream && other.form == Access::Form::Scattered &&
        opcode(other.instruction) == opcode(seed.instruction) &&
        typeOf(accessedValue(other.instruction)) == typeOf(accessedValue(seed.instruction)) &&
        (other.offset - seed.offset) % seed.size == 0 && std::ranges::none_of(members, isThere) &&
        std::max(highest, other.offset) - std::min(lowest, other.offset) < std::abs(stride)) {
      members.push_back(index);
      lowest = std::min(lowest, other.offset);
      highest = std::max(highest, other.offset);
    }
  }
  const bool isStore = is(seed.instruction, Opcode::Store);
  if (isStore && members.size() != factor) {
    return;
  }
  if (highest - lowest + seed.size != std::abs(stride)) {
    const bool isNextSure = plan_.exits.size() == 1 && blockOf(plan_.exits[0].branch) == loop_.latch;
    plan_.sparedTrips = std::max(plan_.sparedTrips, isNextSure ? 1U : 2U);
  }
  Group group{SmallVector<ValueId, 4>(factor, ValueId()), plan_.accesses[isStore ? members.back() : first].instruction,
              stride > 0 ? lowest : highest + seed.size + stride};
  for (const uint32_t member : members) {
    Access& access = plan_.accesses[member];
    access.form = Access::Form::Grouped;
    access.group = plan_.groups.size();
    group.members[(access.offset - group.offset) / seed.size] = access.instruction;
  }
  plan_.groups.push_back(std::move(group));
}

void LoopPlanner::formGroups(bool joinsMembers) {
  plan_.groups.clear();
  for (Access& access : plan_.accesses) {
    access.form = Access::Form::Scattered;
  }
  for (uint32_t index = 0; index < plan_.accesses.size(); ++index) {
    Access& access = plan_.accesses[index];
    if (access.stream == Access::kNoStream || access.form != Access::Form::Scattered) {
      continue;
    }
    const std::optional<int64_t> stride = plan_.streams[access.stream].stride;
    if (stride == 0) {
      access.form = Access::Form::Fixed;
    } else if (stride && *stride % access.size == 0 && std::abs(*stride) <= kLargestGroup * access.size) {
      formGroup(index, joinsMembers);
    }
  }
}

// A load that would leave the loop but for a store, and that the value is computed from.
ValueId LoopPlanner::findClobberedLoad(ValueId value, ValueId& store) const {
  constexpr uint32_t kFarthest = 16;
  SmallVector<ValueId, kFarthest> parts{value};
  for (uint32_t next = 0; next < parts.size() && next < kFarthest; ++next) {
    const ValueId part = parts[next];
    if (isInvariant(part)) {
      continue;
    }
    if (is(part, Opcode::Load) && isInvariant(pointerOf(part))) {
      const Location location = alias_.locationOf(part);
      for (const BlockId block : plan_.blocks) {
        for (const ValueId instruction : function_.instructions(block)) {
          if (is(instruction, Opcode::Store) && alias_.mayWrite(instruction, location)) {
            store = instruction;
            return part;
          }
        }
      }
    } else if (isPure(opcode(part))) {
      parts.append(function_.copyOperands(part));
    }
  }
  return {};
}

bool LoopPlanner::refuseUnknown(const Access& irregular, const Access& other) {
  if (irregular.stream != Access::kNoStream) {
    return refuse(
        "[1] may meet [2] in another trip, and its stride is no constant, so no check can tell; if they never meet, "
        "make the pointers `restrict`",
        irregular.instruction, other.instruction);
  }
  for (const Access& twin : plan_.accesses) {
    if (opcode(twin.instruction) != opcode(irregular.instruction) &&
        pointerOf(twin.instruction) == pointerOf(irregular.instruction)) {
      return refuse("[1] does not step evenly through memory, so [2] may come to the same place in another trip",
                    irregular.instruction, twin.instruction);
    }
  }
  return refuse(
      "[1] may meet [2] in another trip, and does not step evenly through memory, so no check can tell; if they never "
      "meet, make the pointers `restrict`",
      irregular.instruction, other.instruction);
}

bool LoopPlanner::checkPair(Dependences& dependences, uint32_t first, uint32_t second) {
  const Access& earlier = plan_.accesses[first];
  const Access& later = plan_.accesses[second];
  if (!dependences.mayMeet(earlier.instruction, later.instruction)) {
    return true;
  }
  Sweep sweeps[2];
  for (const Access* access : {&earlier, &later}) {
    if (access->stream == Access::kNoStream || !plan_.streams[access->stream].stride) {
      return refuseUnknown(*access, access == &earlier ? later : earlier);
    }
    const Stream& stream = plan_.streams[access->stream];
    sweeps[access == &earlier ? 0 : 1] = {access->instruction,
                                          stream.base + Polynomial::number(stream.base.width(), access->offset),
                                          *stream.stride, access->size};
  }
  const Dependence dependence = dependences.betweenSweeps(sweeps[0], sweeps[1]);
  if (dependence.kind == Dependence::Kind::Never) {
    return true;
  }
  if (dependence.kind == Dependence::Kind::UnlessApart) {
    if (plan_.constantStays && plan_.exits.size() == 1 && (sweeps[0].first - sweeps[1].first).constant()) {
      return refuse("[1] and [2] sweep the same bytes at different paces", earlier.instruction, later.instruction);
    }
    plan_.meetings.push_back({first, second});
    return true;
  }
  if (sweeps[0].stride == 0) {
    return refuse("[1] and [2] touch one address in every trip; keep its value in a local variable",
                  earlier.instruction, later.instruction);
  }
  const bool isSwapped = later.position < earlier.position;
  if (isSwapped ? dependence.most >= 0 : dependence.least < 0) {
    const int64_t nearest =
        isSwapped ? std::max<int64_t>(dependence.least, 0) : -std::min<int64_t>(dependence.most, -1);
    plan_.mostTrips = std::min<uint64_t>(plan_.mostTrips, nearest);
    blamesMoves_ = isSwapped && nearest < 2;
    if (!isSwapped && nearest < kShortDistance && dependence.most < 0 && is(later.instruction, Opcode::Load) &&
        earlyLoads_.size() < kMostEarlyLoads && earlier.form == Access::Form::Grouped) {
      earlyLoads_.emplace_back(plan_.groups[earlier.group].leader, later.instruction);
      return refuse("[1] overwrites what [2] read in an earlier trip", earlier.instruction, later.instruction);
    }
  }
  if (plan_.mostTrips < 2) {
    return refuse(isSwapped ? "[1] must come before [2], which the vector loop would need sooner"
                  : is(earlier.instruction, Opcode::Load)
                      ? "[1] reads what [2] wrote in the trip before"
                      : "[1] overwrites what [2] touched in the trip before; if the two can change places, do that",
                  earlier.instruction, later.instruction);
  }
  const int64_t forward = is(earlier.instruction, Opcode::Store) ? dependence.most : -dependence.least;
  if (opcode(earlier.instruction) != opcode(later.instruction) && forward > 0 && fitsSigned(forward, 16)) {
    plan_.forwardedDistances.push_back(forward);
  }
  return true;
}

bool LoopPlanner::checkDependences(std::span<const MetadataId> parallelGroups) {
  const auto isParallel = [&](const Access& access) {
    const MetadataId own =
        module_.metadata.attached(function_[access.instruction].attachments, module_.strings.find("llvm.access.group"));
    return own && std::ranges::any_of(parallelGroups, [&](MetadataId group) {
             const std::vector<MetadataId>& list = module_.metadata[own].operands;
             return group == own || std::ranges::find(list, group) != list.end();
           });
  };
  plan_.meetings.clear();
  plan_.forwardedDistances.clear();
  plan_.mostTrips = ~uint64_t{0};
  Dependences dependences(function_, recurrences_, alias_);
  for (uint32_t second = 0; second < plan_.accesses.size(); ++second) {
    for (uint32_t first = 0; first < second; ++first) {
      const Access& earlier = plan_.accesses[first];
      const Access& later = plan_.accesses[second];
      const bool writes = is(earlier.instruction, Opcode::Store) || is(later.instruction, Opcode::Store);
      // The hint says nothing of the order within a trip.
      const bool isVouchedFor = !parallelGroups.empty() && earlier.position < later.position &&
                                earlier.form != Access::Form::Fixed && later.form != Access::Form::Fixed &&
                                isParallel(earlier) && isParallel(later);
      if (writes && earlier.position != 0 && later.position != 0 && !isVouchedFor &&
          !checkPair(dependences, first, second)) {
        return false;
      }
    }
  }
  return true;
}

}  // namespace passlens::vectorize
