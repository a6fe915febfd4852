// What one trip hands to the next. A phi that is no counter must start a chain in which only its own kind of operation
// touches it, or else hold a value that does not depend on it.
#include <algorithm>

#include "core/analysis/value_facts.h"
#include "core/passes/vector/loop_planner.h"

namespace passlens::vectorize {

bool LoopPlanner::readPhis() {
  for (const ValueId phi : function_.phis(loop_.header)) {
    if (const std::optional<Polynomial> value = recurrences_.linear(phi, plan_.wrapAssumptions)) {
      plan_.inductions.push_back({phi, value->coefficient(loop_.header, 0), value->coefficient(loop_.header, 1)});
      continue;
    }
    if (!isLaneType(types_, typeOf(phi))) {
      return refuse(types_.isPointer(typeOf(phi)) ? "the pointer {1} does not move by the same amount in each trip"
                                                  : "no lane has the type of {1}",
                    phi);
    }
    const Carried previous{Carried::Kind::Previous, phi, function_.incomingValueFor(phi, loop_.preheader),
                           function_.incomingValueFor(phi, loop_.latch)};
    Carried carried = previous;
    if (!readChain(carried)) {
      failedChains_.emplace_back(phi, obstacle_);
      carried = previous;
    }
    plan_.carried.push_back(carried);
  }
  return true;
}

// A select between the two floats that its condition orders.
const ReductionKind* LoopPlanner::extremeOf(ValueId select) const {
  const ValueId condition = is(select, Opcode::Select) ? leftOf(select) : ValueId();
  if (!condition || !isSoleUse(condition, Opcode::FCmp)) {
    return nullptr;
  }
  const bool isStraight = leftOf(condition) == operand(select, 1) && rightOf(condition) == operand(select, 2);
  const bool isCrossed = leftOf(condition) == operand(select, 2) && rightOf(condition) == operand(select, 1);
  const auto holdsIf = [&](Predicate outcome) {
    return (static_cast<uint8_t>(predicateOf(condition)) & static_cast<uint8_t>(outcome)) != 0;
  };
  if ((!isStraight && !isCrossed) || holdsIf(Predicate::FOgt) == holdsIf(Predicate::FOlt)) {
    return nullptr;
  }
  return reductionOf(Opcode::Call, holdsIf(Predicate::FOgt) == isStraight ? Intrinsic::MaxNum : Intrinsic::MinNum);
}

bool LoopPlanner::readLink(Carried& carried, ValueId link, std::span<const ValueId> chain) {
  const auto isLink = [&](ValueId value) { return std::ranges::find(chain, value) != chain.end(); };
  const auto refuseUse = [&] { return refuse("each trip needs {1} from the one before, for [2]", carried.phi, link); };
  const ReductionKind* kind = extremeOf(link);
  uint32_t flags = flagsOf(link);
  SmallVector<ValueId, 3> operands;
  if (is(link, Opcode::FCmp)) {
    return (function_.hasUses(link) && extremeOf(function_.firstUser(link)) != nullptr) || refuseUse();
  }
  if (kind != nullptr && isLink(leftOf(link))) {
    flags |= flagsOf(leftOf(link));
    operands = {operand(link, 1), operand(link, 2)};
  } else if (is(link, Opcode::Select) || (is(link, Opcode::Phi) && blockOf(link) != loop_.header)) {
    for (const ValueId source : function_.operands(link)) {
      const bool isCondition = is(link, Opcode::Select) && source == leftOf(link);
      if (isCondition ? isLink(source) : !isBlockValue(source) && !isLink(source)) {
        if (isCondition || (carried.setTo && carried.setTo != source)) {
          return refuseUse();
        }
        carried.setTo = source;
      }
    }
    // A condition may be an arm too.
    return !is(link, Opcode::Select) || typeOf(link) != kI1 ||
           (leftOf(link) != operand(link, 1) && leftOf(link) != operand(link, 2)) || refuseUse();
  } else if (isLanewise(function_, link)) {
    operands = laneOperands(function_, link);
    const bool takesAway = is(link, Opcode::Sub) || is(link, Opcode::FSub);
    const bool isFused = function_.intrinsic(link) == Intrinsic::FMulAdd;
    if ((takesAway && !isLink(operands[0])) || (isFused && !isLink(operands[2]))) {
      return refuseUse();
    }
    kind = isFused || takesAway ? reductionOf(is(link, Opcode::Sub) ? Opcode::Add : Opcode::FAdd, Intrinsic::None)
                                : reductionOf(opcode(link), function_.intrinsic(link));
  }
  if (kind == nullptr || std::ranges::count_if(operands, isLink) != 1 ||
      (carried.reduction != Intrinsic::None && carried.reduction != kind->reduction)) {
    return refuseUse();
  }
  if ((flags & kind->neededFlags) != kind->neededFlags) {
    return refuse(kind->neededFlags == kAllowReassociate
                      ? "lanes would round {1} in another order, and [2] lacks the flag `reassoc`; compile with "
                        "-ffast-math, or -fassociative-math and what that needs"
                      : "lanes would meet NaNs and zeros for {1} in another order, and [2] lacks the flags `nnan` and "
                        "`nsz`; compile with -ffast-math",
                  carried.phi, link);
  }
  carried.flags = (carried.reduction == Intrinsic::None ? kFastMathFlags : carried.flags) & flags;
  carried.reduction = kind->reduction;
  return true;
}

bool LoopPlanner::readChain(Carried& carried) {
  constexpr uint32_t kLongestChain = 64;
  SmallVector<ValueId, 8> chain{carried.phi};
  for (uint32_t next = 0; next < chain.size() && chain.size() <= kLongestChain; ++next) {
    for (const ValueId user : function_.users(chain[next])) {
      if (chain[next] == carried.next && is(user, Opcode::Store) && !isInvariant(user) && !carried.store &&
          isInvariant(pointerOf(user)) && !isConditional(blockOf(user))) {
        carried.store = user;
      } else if (!isInvariant(user) && !chain.contains(user)) {
        chain.push_back(user);
      }
    }
  }
  if (chain.size() > kLongestChain || !chain.contains(carried.next)) {
    return refuse("each trip needs {1} from the one before", carried.phi);
  }
  for (uint32_t index = 1; index < chain.size(); ++index) {
    if (!readLink(carried, chain[index], chain)) {
      return false;
    }
  }
  if (!carried.setTo && carried.reduction != Intrinsic::None) {
    carried.kind = Carried::Kind::Reduction;
  } else if (!carried.setTo || carried.reduction != Intrinsic::None || !types_.isInteger(typeOf(carried.phi))) {
    return refuse("each trip may keep {1} from the one before, or replace it", carried.phi);
  } else if (isInvariant(carried.setTo)) {
    carried.kind = Carried::Kind::Flag;
  } else {
    // What steps upward and is never negative does not wrap.
    const std::optional<Polynomial> index = recurrences_.linear(carried.setTo);
    if (!index || index->coefficient(loop_.header, 1).smallConstant(32).value_or(0) <= 0 ||
        !factsOf(function_, carried.setTo).isNonNegative()) {
      return refuse("each trip may keep {1} from the one before, or replace it with {2}, which is no rising counter",
                    carried.phi, carried.setTo);
    }
    carried.kind = Carried::Kind::LastIndex;
  }
  links_.insert(links_.end(), chain.begin(), chain.end());
  return true;
}

}  // namespace passlens::vectorize
