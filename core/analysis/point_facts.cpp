// How the point moves, and what it learns on the way.
#include "core/analysis/point_facts.h"

namespace passlens {

constexpr uint32_t kDeepestPart = 3;
constexpr uint32_t kWidestJoin = 16;

// An answer may rest on what holds only here, so it is undone with its scope.
void PointFacts::keep(ValueId local, const Facts& facts) {
  changes_.push_back({local, kept(local) != nullptr ? *kept(local) : Facts()});
  ValueFacts::keep(local, facts);
}

void PointFacts::closeScope() {
  for (; changes_.size() > scopes_.back().changeCount; changes_.pop_back()) {
    if (changes_.back().earlier.width == 0) {
      forget(changes_.back().value);
    } else {
      ValueFacts::keep(changes_.back().value, changes_.back().earlier);
    }
  }
  for (; relations_.size() > scopes_.back().relationCount; relations_.pop_back()) {
    newest_[relations_.back().comparison.left] = relations_.back().earlier;
  }
  scopes_.pop_back();
}

const PointFacts::Relation* PointFacts::relationOf(ValueId value) const {
  return isLocal(value) && newest_.lookup(value) != 0 ? &relations_[newest_[value]] : nullptr;
}

// What is learned of a value may say as much of what it is made from.
void PointFacts::narrow(ValueId value, const Facts& facts, uint32_t depth) {
  if (!isLocal(value) || facts.width == 0) {
    return;
  }
  const Facts known = of(value).both(facts);
  keep(value, known);
  if (depth == 0) {
    return;
  }
  if (isWithNumber(value, Opcode::Add)) {
    const uint64_t offset = number(rightOf(value));
    const Facts moved = Facts::between(known.width, known.least - offset, known.greatest - offset);
    narrow(leftOf(value),
           moved.both(Facts::between(known.width, known.signedLeast - offset, known.signedGreatest - offset)),
           depth - 1);
  } else if (isExtension(value) && laneWidthOf(leftOf(value)) != 0) {
    narrow(leftOf(value), factsOfOperation({.opcode = Opcode::Trunc}, widthOf(leftOf(value)), {&known, 1}), depth - 1);
  } else if (isWithNumber(value, Opcode::And)) {
    Facts source = Facts::unknown(known.width);
    source.zeros = known.zeros & number(rightOf(value));
    source.ones = known.ones;
    source.least = known.least;
    narrow(leftOf(value), source, depth - 1);
  }
}

void PointFacts::learn(const Comparison& comparison, uint32_t line) {
  const Facts sides[] = {of(comparison.left), of(comparison.right)};
  const Comparison turned{swapped(comparison.predicate), comparison.right, comparison.left};
  for (const uint32_t side : {0, 1}) {
    const Comparison& fact = side == 0 ? comparison : turned;
    if (isLocal(fact.left)) {
      narrow(fact.left, sides[side].given(fact.predicate, sides[1 - side]), kDeepestPart);
      // A sum that is no less than one term has not wrapped, and so is no less than the other.
      if (fact.predicate == Predicate::Uge && is(fact.left, Opcode::Add) && sides[side].width != 0 &&
          (leftOf(fact.left) == fact.right || rightOf(fact.left) == fact.right)) {
        const ValueId other = operand(fact.left, leftOf(fact.left) == fact.right ? 1 : 0);
        narrow(fact.left, sides[side].given(Predicate::Uge, of(other)), 0);
      }
      uint32_t& newest = newest_.grownTo(fact.left);
      relations_.push_back({fact, line, newest});
      newest = static_cast<uint32_t>(relations_.size()) - 1;
    }
  }
}

void PointFacts::learn(ValueId condition, bool truth, uint32_t line, uint32_t depth) {
  if (!isLocal(condition)) {
    return;
  }
  if (!function_.hasOneUse(condition)) {
    keep(condition, Facts::exactly(1, truth ? 1 : 0));
  }
  if (is(condition, Opcode::ICmp)) {
    // What nothing else asks about is not worth knowing.
    const auto isAsked = [&](ValueId side) {
      return isLocal(side) && (!function_.hasOneUse(side) || isIntegerBinary(opcode(side)) || isExtension(side));
    };
    if (isAsked(leftOf(condition)) || isAsked(rightOf(condition))) {
      learn({truth ? predicateOf(condition) : inverse(predicateOf(condition)), leftOf(condition), rightOf(condition)},
            line);
    }
  } else if (const ValueId second = depth != 0 ? secondCondition(function_, condition, truth) : ValueId()) {
    learn(leftOf(condition), truth, line, depth - 1);
    learn(second, truth, line, depth - 1);
  } else if (depth != 0 && isNot(condition)) {
    learn(leftOf(condition), !truth, line, depth - 1);
  }
}

void PointFacts::learnFromEdge(BlockId from, BlockId to) {
  const ValueId branch = terminator(from);
  if (is(branch, Opcode::Branch) && function_.successor(branch, 0) != function_.successor(branch, 1)) {
    learn(leftOf(branch), function_.successor(branch, 0) == to, lineOf(branch), kDeepestPart);
  } else if (is(branch, Opcode::Switch) && function_[to].predecessorCount == 1) {
    const uint32_t place = function_.operandIndex(function_[to].firstUse);
    if (place > 1) {
      learn({Predicate::Eq, leftOf(branch), operand(branch, place - 1)}, lineOf(branch));
    }
  }
}

// The test that a phi's next value has passed when it comes round, against a bound that the loop does not change.
std::optional<PointFacts::Relation> PointFacts::findLatchTest(ValueId phi, uint32_t entry) const {
  const BlockId header = blockOf(phi);
  BlockId to = header;
  BlockId latch = function_.incomingBlock(phi, entry);
  if (is(terminator(latch), Opcode::Jump) && function_.singlePredecessor(latch) && latch != header) {
    to = std::exchange(latch, function_.singlePredecessor(latch));
  }
  const ValueId branch = terminator(latch);
  if (!is(branch, Opcode::Branch) || !is(leftOf(branch), Opcode::ICmp) ||
      function_.successor(branch, 0) == function_.successor(branch, 1)) {
    return std::nullopt;
  }
  const ValueId test = leftOf(branch);
  const Predicate predicate = function_.successor(branch, 0) == to ? predicateOf(test) : inverse(predicateOf(test));
  const uint32_t side = leftOf(test) == function_.incomingValue(phi, entry) ? 0 : 1;
  const ValueId bound = operand(test, 1 - side);
  const bool isFixed = !blockOf(bound) || (blockOf(bound) != header && dominators_.dominates(blockOf(bound), header));
  if (operand(test, side) != function_.incomingValue(phi, entry) || !isFixed) {
    return std::nullopt;
  }
  return Relation{{side == 0 ? predicate : swapped(predicate), phi, bound}, lineOf(branch)};
}

void PointFacts::arrive(ValueId phi, uint32_t entry) {
  const ValueId incoming = function_.incomingValue(phi, entry);
  Arrival arrival = arrivals_.lookup(phi.index);
  arrival.facts = arrival.count++ == 0 ? of(incoming) : arrival.facts.either(of(incoming));
  const bool entersLoop =
      function_.incomingCount(phi) == 2 && dominators_.dominates(blockOf(phi), function_.incomingBlock(phi, 1 - entry));
  if (std::optional<Relation> test = entersLoop ? findLatchTest(phi, 1 - entry) : std::nullopt) {
    // A counter that steps by one toward its bound, and stops on it, never passes it.
    const ValueId next = function_.incomingValue(phi, 1 - entry);
    const int64_t step = isWithNumber(next, Opcode::Add) && leftOf(next) == phi ? signedNumber(rightOf(next)) : 0;
    SmallVector<Predicate> orders{test->comparison.predicate};
    if (test->comparison.predicate == Predicate::Ne && (step == 1 || step == -1)) {
      orders = {step == 1 ? Predicate::Ult : Predicate::Ugt, step == 1 ? Predicate::Slt : Predicate::Sgt};
    }
    for (const Predicate order : orders) {
      if (arrival.invariant.line == 0 && compare(order, incoming, test->comparison.right) == true) {
        arrival.invariant = {{order, phi, test->comparison.right}, std::max(test->line, 1U)};
      }
    }
  }
  arrivals_[phi.index] = arrival;
}

void PointFacts::leave(BlockId block) {
  for (const BlockId successor : function_.successors(block)) {
    if (!is(function_[successor].first, Opcode::Phi) || function_[successor].predecessorCount > kWidestJoin ||
        dominators_.preorderIndex(successor) <= dominators_.preorderIndex(block)) {
      continue;
    }
    openScope();
    learnFromEdge(block, successor);
    for (const ValueId phi : function_.phis(successor)) {
      if (isSmallInteger(typeOf(phi)) || typeOf(phi) == kPointer) {
        arrive(phi, function_.findIncoming(phi, block));
      }
    }
    closeScope();
  }
}

// Of one that not all its edges have reached yet.
Facts PointFacts::ofHeaderPhi(ValueId phi, const Arrival& arrival) {
  constexpr uint32_t kDeepestRise = 4;
  Facts facts = Facts::unknown(laneWidthOf(phi));
  if (arrival.count != 1 || function_.incomingCount(phi) != 2) {
    return facts;
  }
  const uint32_t back = dominators_.dominates(blockOf(phi), function_.incomingBlock(phi, 0)) ? 0 : 1;
  if (!dominators_.dominates(blockOf(phi), function_.incomingBlock(phi, back))) {
    return facts;
  }
  if (uint32_t start = 0; findStep(phi, start) && start != back) {
    return ofCounter(function_.incomingValue(phi, back), arrival.facts);
  }
  if (neverFallsBelow(function_.incomingValue(phi, back), phi, kDeepestRise)) {
    facts.signedLeast = arrival.facts.signedLeast;
  }
  return facts.tightened();
}

// Phis get their answers now. Later, what is known of their entries could be of the next time round.
void PointFacts::enter(BlockId block) {
  while (scopes_.size() > dominators_.depth(block) - dominators_.depth(function_.entry())) {
    closeScope();
  }
  openScope();
  for (const ValueId phi : function_.phis(block)) {
    const Arrival arrival = arrivals_.lookup(phi.index);
    if (laneWidthOf(phi) != 0) {
      keep(phi, arrival.count == function_.incomingCount(phi) ? arrival.facts : ofHeaderPhi(phi, arrival));
    }
    if (arrival.invariant.line != 0) {
      learn(arrival.invariant.comparison, arrival.invariant.line);
    }
  }
  if (const BlockId source = function_.singlePredecessor(block)) {
    learnFromEdge(source, block);
  }
}

void PointFacts::pass(ValueId instruction) {
  if (function_.intrinsic(instruction) == Intrinsic::Assume) {
    learn(operand(instruction, 1), true, lineOf(instruction), kDeepestPart);
  }
  if (!isSimpleAccess(instruction)) {
    return;
  }
  ValueId pointer = pointerOf(instruction);
  if (is(pointer, Opcode::GetElementPtr) && has(pointer, kInBounds)) {
    pointer = leftOf(pointer);
  }
  const Relation* known = relationOf(pointer);
  if (isLocal(pointer) && typeOf(pointer) == kPointer && !function_.hasOneUse(pointer) &&
      (known == nullptr || !isConstant(known->comparison.right)) &&
      !function_.hasAttribute(Attribute::NullPointerIsValid)) {
    learn({Predicate::Ne, pointer, constants_.zero(kPointer)}, lineOf(instruction));
  }
}

}  // namespace passlens
