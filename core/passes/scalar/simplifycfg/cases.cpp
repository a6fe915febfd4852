// Makes one switch of a ladder of tests that compare one value with constants.
#include "core/passes/scalar/simplifycfg/flow_simplifier.h"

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
  return {function.operand(test, 0), function.operand(branch, 3 - equal), function.operand(test, 1), function.operand(branch, equal)};
}

}  // namespace

// The blocks are met from the last, so the rest of the ladder is one switch by now.
bool FlowSimplifier::gatherCases(ValueId branch) {
  constexpr uint32_t kMostCases = 64;
  const auto isSmall = [&](ValueId last) { return function_.operandCount(last) < kMostCases && !function_[last].attachments; };
  SmallVector<ValueId, 8> joined = isSmall(branch) ? asSwitch(function_, branch) : SmallVector<ValueId, 8>();
  const BlockId block = blockOf(branch);
  const BlockId next = joined.empty() ? BlockId() : asBlock(joined[1]);
  if (!next || next == block || !function_.singlePredecessor(next) || function_[next].addressTaken || !isSmall(terminator(next))) {
    return false;
  }
  const ValueId later = terminator(next);
  const ValueId first = function_[next].first;
  const SmallVector<ValueId, 8> rest = asSwitch(function_, later);
  const bool onlyTests = first == later || (function_[first].next == later && first == leftOf(later) && function_.hasOneUse(first));
  if (rest.empty() || rest[0] != joined[0] || !onlyTests) {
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
      if (entry != function_.incomingCount(phi) && function_.incomingValue(phi, entry) != function_.incomingValueFor(phi, next)) {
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

}  // namespace passlens
