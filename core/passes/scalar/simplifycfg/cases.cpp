// Makes one switch of a ladder of tests that compare one value with constants.
#include <algorithm>

#include "core/analysis/conditions.h"
#include "core/passes/scalar/simplifycfg/flow_simplifier.h"
#include "core/support/sort.h"

namespace passlens {
namespace {

// A branch on equality with a constant, or a switch, as a switch's operands: value, default, and cases.
SmallVector<ValueId, 8> asSwitch(Function& function, ValueId branch) {
  if (function.opcode(branch) == Opcode::Switch) {
    return function.copyOperands(branch);
  }
  const ValueId test = function.opcode(branch) == Opcode::Branch ? function.operand(branch, 0) : ValueId();
  if (function.opcode(test) != Opcode::ICmp || !isEquality(function[test].predicate()) ||
      !function.constants().isSmallInteger(function.operand(test, 1))) {
    return {};
  }
  const uint32_t equal = function[test].predicate() == Predicate::Eq ? 1 : 2;
  return {function.operand(test, 0), function.operand(branch, 3 - equal), function.operand(test, 1),
          function.operand(branch, equal)};
}

}  // namespace

// The blocks are met from the last, so the rest of the ladder is one switch by now.
bool FlowSimplifier::gatherCases(ValueId branch) {
  constexpr uint32_t kMostCases = 64;
  const auto isSmall = [&](ValueId last) {
    return function_.operandCount(last) < kMostCases && !function_[last].attachments;
  };
  SmallVector<ValueId, 8> joined = isSmall(branch) ? asSwitch(function_, branch) : SmallVector<ValueId, 8>();
  const BlockId block = blockOf(branch);
  const BlockId next = joined.empty() ? BlockId() : asBlock(joined[1]);
  if (!next || next == block || !function_.singlePredecessor(next) || function_[next].addressTaken ||
      !isSmall(terminator(next))) {
    return false;
  }
  const ValueId later = terminator(next);
  const ValueId first = function_[next].first;
  const SmallVector<ValueId, 8> rest = asSwitch(function_, later);
  if (rest.empty() || rest[0] != joined[0]) {
    return false;
  }
  const bool onlyTests =
      first == later || (function_[first].next == later && first == leftOf(later) && function_.hasOneUse(first));
  if (!onlyTests) {
    return false;
  }
  // Two tests that share a target may become one test of a range, which is better.
  if (joined.size() + rest.size() == 8 && joined[3] == rest[3] && isNumber(rest[2]) &&
      (number(joined[2]) + 1 == number(rest[2]) || number(joined[2]) == number(rest[2]) + 1)) {
    return false;
  }
  for (uint32_t index = 1; index < rest.size(); index += 2) {
    if (index > 1 && joined.contains(rest[index - 1])) {
      return false;
    }
    for (const ValueId phi : function_.phis(asBlock(rest[index]))) {
      const uint32_t entry = function_.findIncoming(phi, block);
      if (entry != function_.incomingCount(phi) &&
          function_.incomingValue(phi, entry) != function_.incomingValueFor(phi, next)) {
        return false;
      }
    }
  }
  applied(lineOf(branch), "this test of {} and that of line # became one switch", joined[0], lineOf(later));
  joined[1] = rest[1];
  joined.append(std::span<const ValueId>(rest).subspan(2));
  for (uint32_t index = 1; index < rest.size(); index += 2) {
    renamePredecessor(asBlock(rest[index]), next, block);
  }
  const ValueId test = leftOf(branch);
  const ValueId whole = Builder(function_, branch).emit({.opcode = Opcode::Switch}, joined);
  function_.noteDerivation(DerivationKind::Folded, function_[later].serial, function_[whole].serial);
  function_.erase(branch);
  function_.eraseBlock(next);
  eraseIfDead(test);
  return true;
}

// The few numbers for which a comparison has this truth. Its subject must be that of those before.
bool FlowSimplifier::collectCases(ValueId test, bool truth, ValueId& subject, std::vector<uint64_t>& cases) const {
  constexpr uint64_t kWidestRange = 8;
  if (!isWithNumber(test, Opcode::ICmp)) {
    return false;
  }
  const ValueId tested = leftOf(test);
  const std::optional<NumberRange> range =
      satisfyingRange(truth ? predicateOf(test) : inverse(predicateOf(test)), number(rightOf(test)), widthOf(tested));
  if (!range || range->span >= kWidestRange) {
    return false;
  }
  const bool isOffset = isWithNumber(tested, Opcode::Add) && tested != subject;
  const bool isPair = isWithNumber(tested, Opcode::Or) && tested != subject && range->span == 0 &&
                      std::has_single_bit(number(rightOf(tested))) && (range->first & number(rightOf(tested))) != 0;
  const ValueId own = isOffset || isPair ? leftOf(tested) : tested;
  if (subject && subject != own) {
    return false;
  }
  subject = own;
  for (uint64_t step = 0; step <= range->span; ++step) {
    cases.push_back((range->first + step - (isOffset ? number(rightOf(tested)) : 0)) & lowMask(widthOf(tested)));
  }
  if (isPair) {
    cases.push_back(range->first ^ number(rightOf(tested)));
  }
  return true;
}

// `x == a || x == b || x == c`, or its opposite.
bool FlowSimplifier::switchOnChain(ValueId branch) {
  constexpr uint32_t kFewestTests = 3;
  constexpr uint32_t kMostTests = 32;
  const ValueId condition = leftOf(branch);
  if (!function_.isInstruction(condition) || is(condition, Opcode::ICmp) || !function_.hasOneUse(condition)) {
    return false;
  }
  const bool isAnd = static_cast<bool>(secondCondition(function_, condition, true));
  ValueId subject;
  std::vector<uint64_t> cases;
  uint32_t tests = 0;
  SmallVector<ValueId, 8> pending{condition};
  for (uint32_t next = 0; next < pending.size(); ++next) {
    const ValueId part = pending[next];
    if (const ValueId second = secondCondition(function_, part, isAnd); second && pending.size() < 2 * kMostTests) {
      pending.push_back(leftOf(part));
      pending.push_back(second);
    } else if (collectCases(part, !isAnd, subject, cases)) {
      ++tests;
    } else {
      return false;
    }
  }
  if (tests < kFewestTests) {
    return false;
  }
  sortStably(cases);
  cases.erase(std::unique(cases.begin(), cases.end()), cases.end());
  const BlockId matched = function_.successor(branch, isAnd ? 1 : 0);
  SmallVector<ValueId, 8> operands{subject, asValue(function_.successor(branch, isAnd ? 0 : 1))};
  for (const uint64_t value : cases) {
    operands.push_back(numberLike(subject, value));
    operands.push_back(asValue(matched));
  }
  for (const ValueId phi : function_.phis(matched)) {
    for (size_t edge = 1; edge < cases.size(); ++edge) {
      function_.addIncoming(phi, function_.incomingValueFor(phi, blockOf(branch)), blockOf(branch));
    }
  }
  applied(lineOf(branch), "the # tests of {} became one switch", subject, tests);
  const ValueId whole = Builder(function_, branch).emit({.opcode = Opcode::Switch}, operands);
  // A loop's hints stay, but weights are of two edges.
  function_[whole].attachments = module_.metadata.withAttachment(function_[branch].attachments, knownName("prof"), {});
  function_.erase(branch);
  eraseIfDead(condition);
  return true;
}

}  // namespace passlens
