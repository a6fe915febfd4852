// Trades a branch for a little work that is done on both of its paths.
#include "core/analysis/addresses.h"
#include "core/analysis/conditions.h"
#include "core/description/machine_description.h"
#include "core/passes/scalar/simplifycfg/flow_simplifier.h"
#include "core/transform/simplify.h"

namespace passlens {
namespace {

constexpr uint32_t kTooCostly = 100;
constexpr uint32_t kConditionBudget = 2;

}  // namespace

uint32_t FlowSimplifier::speculationCost(BlockId block) const {
  uint32_t cost = function_[block].addressTaken ? kTooCostly : 0;
  for (const ValueId instruction : function_.instructions(block)) {
    if (instruction == terminator(block) || cost > context_.machine->costs.branch) {
      break;
    }
    const Opcode kind = opcode(instruction);
    const bool isSlow =
        isDivision(kind) || kind == Opcode::FDiv || kind == Opcode::FRem ||
        (kind == Opcode::Load && !is(stripOffsets(function_, leftOf(instruction)).base, Opcode::Alloca)) ||
        (isModelled(function_.intrinsic(instruction)) && !isCheapIntegerIntrinsic(function_.intrinsic(instruction)));
    if (isSlow || !isSafeToSpeculate(function_, instruction)) {
      return kTooCostly;
    }
    cost += kind == Opcode::Trunc ? 0 : 1;
  }
  return cost;
}

void FlowSimplifier::hoistBody(BlockId block, ValueId before) {
  while (function_[block].first != terminator(block)) {
    speculate(function_[block].first, function_.before(before));
  }
}

bool FlowSimplifier::hoistCommonStart(ValueId branch) {
  const BlockId sides[] = {function_.successor(branch, 0), function_.successor(branch, 1)};
  if (!function_.singlePredecessor(sides[0]) || !function_.singlePredecessor(sides[1])) {
    return false;
  }
  const ValueId left = function_[sides[0]].first;
  const ValueId right = function_[sides[1]].first;
  const bool areAccesses =
      isSimpleAccess(left) && isSimpleAccess(right) && function_[left].alignmentLog2 == function_[right].alignmentLog2;
  if ((!isPure(opcode(left)) && !areAccesses) || !isSameOperation(function_, left, right) ||
      blockOf(left) == blockOf(branch) || blockOf(right) == blockOf(branch)) {
    return false;
  }
  function_.move(left, function_.before(branch));
  mergeDuplicate(right, left);
  return true;
}

// A diamond or a triangle whose arms only compute.
bool FlowSimplifier::makeSelects(ValueId branch) {
  const BlockId block = blockOf(branch);
  BlockId arms[2];
  BlockId ends[2];
  uint32_t cost = 0;
  for (uint32_t side = 0; side < 2; ++side) {
    const BlockId next = function_.successor(branch, side);
    const bool isArm = function_.singlePredecessor(next) && is(terminator(next), Opcode::Jump);
    arms[side] = isArm ? next : block;
    ends[side] = isArm ? function_.successor(terminator(next), 0) : next;
  }
  const BlockId join = ends[0];
  if (join != ends[1] || join == block) {
    return false;
  }
  for (const BlockId arm : arms) {
    cost += arm == block ? 0 : speculationCost(arm);
  }
  for (const ValueId phi : function_.phis(join)) {
    if (cost > context_.machine->costs.branch) {
      break;
    }
    const bool isPlain = types_.isPointer(typeOf(phi)) || isSmallInteger(typeOf(phi));
    cost += function_.incomingValueFor(phi, arms[0]) == function_.incomingValueFor(phi, arms[1]) ? 0 : isPlain ? 1 : 3;
  }
  if (cost > context_.machine->costs.branch) {
    return false;
  }
  for (const BlockId arm : arms) {
    if (arm != block) {
      hoistBody(arm, branch);
    }
  }
  Builder builder(function_, branch);
  for (const ValueId phi : function_.phis(join)) {
    const ValueId whenTrue = function_.incomingValueFor(phi, arms[0]);
    const ValueId whenFalse = function_.incomingValueFor(phi, arms[1]);
    ValueId chosen = whenTrue;
    if (whenTrue != whenFalse) {
      chosen = builder.select(leftOf(branch), whenTrue, whenFalse);
      function_[chosen].name = function_[phi].name;
    }
    for (const BlockId arm : arms) {
      function_.removeIncoming(phi, function_.findIncoming(phi, arm));
    }
    function_.addIncoming(phi, chosen, block);
  }
  applied(lineOf(branch), "replaced the branch on {} with straight-line code", leftOf(branch));
  const ValueId condition = leftOf(branch);
  builder.jump(join);
  function_.erase(branch);
  for (const BlockId arm : arms) {
    if (arm != block) {
      function_.eraseBlock(arm);
    }
  }
  eraseIfDead(condition);
  return true;
}

// Two arms that only compute what they return.
bool FlowSimplifier::joinReturns(ValueId branch) {
  const BlockId arms[] = {function_.successor(branch, 0), function_.successor(branch, 1)};
  if (!is(terminator(arms[0]), Opcode::Return) || !is(terminator(arms[1]), Opcode::Return)) {
    return false;
  }
  ValueId results[2];
  uint32_t cost = 0;
  for (uint32_t side = 0; side < 2; ++side) {
    const ValueId last = terminator(arms[side]);
    results[side] = function_.operandCount(last) != 0 ? leftOf(last) : ValueId();
    cost += function_[arms[side]].first == last       ? 0
            : function_.singlePredecessor(arms[side]) ? speculationCost(arms[side])
                                                      : kTooCostly;
  }
  const TypeId type = function_.resultType();
  cost += results[0] == results[1] ? 0 : types_.isPointer(type) || isSmallInteger(type) ? 1 : 3;
  if (cost > context_.machine->costs.branch) {
    return false;
  }
  applied(lineOf(branch), "replaced the branch on {} and its two returns with one return", leftOf(branch));
  hoistBody(arms[0], branch);
  hoistBody(arms[1], branch);
  const ValueId condition = leftOf(branch);
  Builder builder(function_, branch);
  const ValueId chosen = results[0] == results[1] ? results[0] : builder.select(condition, results[0], results[1]);
  const ValueId joined = builder.emit({.opcode = Opcode::Return}, std::span(&chosen, chosen ? 1 : 0));
  for (const BlockId arm : arms) {
    function_.noteDerivation(DerivationKind::Merged, function_[terminator(arm)].serial, function_[joined].serial);
  }
  function_.erase(branch);
  eraseIfDead(condition);
  return true;
}

// An arm that only stores again to what was just stored to. The two become one store, of a choice.
bool FlowSimplifier::mergeStores(ValueId branch) {
  constexpr uint32_t kFarthest = 8;
  for (uint32_t side = 0; side < 2; ++side) {
    const BlockId arm = function_.successor(branch, side);
    const ValueId store = function_[arm].first;
    if (!is(store, Opcode::Store) || !isSimpleAccess(store) || !function_.singlePredecessor(arm) ||
        !is(function_[store].next, Opcode::Jump) ||
        function_.successor(terminator(arm), 0) != function_.successor(branch, 1 - side)) {
      continue;
    }
    ValueId earlier = function_[branch].previous;
    for (uint32_t count = 0; earlier && isPure(opcode(earlier)) && count < kFarthest; ++count) {
      earlier = function_[earlier].previous;
    }
    const TypeId type = typeOf(leftOf(store));
    if (!is(earlier, Opcode::Store) || !isSimpleAccess(earlier) || rightOf(earlier) != rightOf(store) ||
        typeOf(leftOf(earlier)) != type || (!types_.isPointer(type) && !isSmallInteger(type))) {
      continue;
    }
    applied(lineOf(store), "this store to {} and that of line # became one", rightOf(store), lineOf(earlier));
    const ValueId values[] = {leftOf(store), leftOf(earlier)};
    function_.setOperand(earlier, 0, Builder(function_, branch).select(leftOf(branch), values[side], values[1 - side]));
    function_.move(earlier, function_.before(branch));
    keepCommonHints(earlier, store);
    function_.noteDerivation(DerivationKind::Merged, function_[store].serial, function_[earlier].serial);
    function_.erase(store);
    return true;
  }
  return false;
}

// Two tests in a row, which share a target, become one branch. That pays if they are of one value, and so may become
// one test, or if they only choose what a phi gets.
bool FlowSimplifier::joinConditions(ValueId branch) {
  const BlockId block = blockOf(branch);
  const auto subjectOf = [&](ValueId test) {
    // Of a test that has been joined already, the last part stands for all.
    for (const bool isAnd : {true, false}) {
      test = secondCondition(function_, test, isAnd) ? secondCondition(function_, test, isAnd) : test;
    }
    if (!isWithNumber(test, Opcode::ICmp)) {
      return ValueId();
    }
    return isWithNumber(leftOf(test), Opcode::Add) ? leftOf(leftOf(test)) : leftOf(test);
  };
  for (uint32_t side = 0; side < 2; ++side) {
    const BlockId next = function_.successor(branch, side);
    const BlockId shared = function_.successor(branch, 1 - side);
    const ValueId second = terminator(next);
    if (next == block || !function_.singlePredecessor(next) || !is(second, Opcode::Branch) ||
        function_[branch].attachments || function_[second].attachments) {
      continue;
    }
    const uint32_t sharedSide = function_.successor(second, 0) == shared ? 0 : 1;
    const BlockId other = function_.successor(second, 1 - sharedSide);
    if (function_.successor(second, sharedSide) != shared || other == shared) {
      continue;
    }
    const ValueId subject = subjectOf(leftOf(branch));
    const bool onlyChooses = is(function_[shared].first, Opcode::Jump) && function_[shared].predecessorCount == 2 &&
                             function_.successor(terminator(shared), 0) == other;
    if ((!onlyChooses && (!subject || subject != subjectOf(leftOf(second)))) ||
        speculationCost(next) > kConditionBudget) {
      continue;
    }
    bool agree = true;
    for (const ValueId phi : function_.phis(shared)) {
      agree = agree && function_.incomingValueFor(phi, block) == function_.incomingValueFor(phi, next);
    }
    if (!agree) {
      continue;
    }
    hoistBody(next, branch);
    Builder builder(function_, branch);
    const ValueId later = sharedSide == 1 - side ? leftOf(second) : builder.bitwiseNot(leftOf(second));
    const ValueId decided = constants_.boolean(side == 1);
    function_.setOperand(
        branch, 0,
        side == 0 ? builder.select(leftOf(branch), later, decided) : builder.select(leftOf(branch), decided, later));
    function_.setSuccessor(branch, side, other);
    removePhiEntries(next, shared);
    renamePredecessor(other, next, block);
    function_.eraseBlock(next);
    return true;
  }
  return false;
}

}  // namespace passlens
