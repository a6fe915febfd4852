// Moves operations into phis and selects, and out of them.
#include "core/ir/constant_folding.h"
#include "core/passes/scalar/instcombine/combiner.h"

namespace passlens {

// Each operation of a chain would make the phi afresh.
constexpr uint32_t kWidestPhi = 256;
constexpr uint32_t kMostEntries = 16;

// The edge is the only way out of its source and does not go round a loop, so the work is done no more often there.
bool Combiner::canComputeOnEdge(ValueId value, ValueId phi, uint32_t entry) {
  const BlockId source = function_.incomingBlock(phi, entry);
  const ValueId incoming = function_.incomingValue(phi, entry);
  const FlowGraph& graph = context_.graph();
  // Nothing is gained where the operation then only stands in another block.
  const bool leadsOn = is(value, Opcode::ICmp) ||
                       (isIntegerResize(opcode(value)) && isIntegerResize(opcode(incoming))) ||
                       (isExtension(value) && isSoleUse(incoming, Opcode::Load));
  return leadsOn && blockOf(value) == blockOf(phi) && is(terminator(source), Opcode::Jump) && isLocal(incoming) &&
         graph.reversePostorderIndex(source) < graph.reversePostorderIndex(blockOf(phi));
}

ValueId Combiner::foldIntoChoice(ValueId value) {
  const uint32_t side = isConstant(leftOf(value)) && !isCast(opcode(value)) ? 1 : 0;
  const ValueId choice = operand(value, side);
  const bool isTest = is(value, Opcode::ICmp);
  const bool isPhi = is(choice, Opcode::Phi) && function_.incomingCount(choice) <= kWidestPhi;
  if ((!isPhi && !(is(choice, Opcode::Select) && typeOf(leftOf(choice)) == kI1)) ||
      (!function_.hasOneUse(choice) && (isPhi || !isTest))) {
    return {};
  }
  SmallVector<ValueId, 8> results = function_.copyOperands(choice);
  SmallVector<ValueId, 8> sources = function_.copyOperands(value);
  std::optional<uint32_t> computed;
  for (uint32_t index = isPhi ? 0 : 1; index < results.size(); index += isPhi ? 2 : 1) {
    const ValueId entry = sources[side] = results[index];
    // A test of a widened condition is that condition or a constant, so it is as good as folded.
    if (isPhi && isTest && is(entry, Opcode::ZExt) && typeOf(leftOf(entry)) == kI1 &&
        predicateOf(value) == Predicate::Ne && constants_.isZero(sources[1])) {
      results[index] = leftOf(entry);
    } else if (isPhi && is(value, Opcode::Trunc) && isExtension(entry) && typeOf(leftOf(entry)) == typeOf(value)) {
      results[index] = leftOf(entry);
    } else if (isPhi && !computed && canComputeOnEdge(value, choice, index / 2)) {
      computed = index;
    } else {
      results[index] = isConstant(entry) ? foldConstant(function_, function_[value], sources) : ValueId();
    }
    if (!results[index]) {
      return {};
    }
  }
  if (!isPhi) {
    return builder_.select(results[0], results[1], results[2]);
  }
  if (computed) {
    const Instruction& model = function_[value];
    sources[side] = results[*computed];
    builder_.setPosition(function_.before(terminator(function_.incomingBlock(choice, *computed / 2))));
    results[*computed] = builder_.emit({.opcode = model.opcode, .variant = model.variant, .type = model.type}, sources);
  }
  const ValueId phi = builder_.phi(blockOf(choice), typeOf(value));
  function_.setOperands(phi, results);
  return phi;
}

// It is computed before the join, or as one cheap step from what is.
bool Combiner::canStandBefore(ValueId arm, BlockId join) const {
  if (blockOf(arm) != join) {
    return !isTerminator(opcode(arm));
  }
  const bool isStep = (isWrappingArithmetic(opcode(arm)) || isBitwise(opcode(arm))) && isConstant(rightOf(arm));
  return isStep && function_.hasOneUse(arm) && blockOf(leftOf(arm)) != join && !isTerminator(opcode(leftOf(arm)));
}

// A select on a phi of truths is a phi of its arms. One way in may still have to choose.
ValueId Combiner::chooseOnEdges(ValueId select) {
  const ValueId test = leftOf(select);
  const BlockId join = blockOf(select);
  if (!is(test, Opcode::Phi) || blockOf(test) != join || typeOf(test) != kI1 ||
      function_.incomingCount(test) > kMostEntries || !canStandBefore(operand(select, 1), join) ||
      !canStandBefore(operand(select, 2), join)) {
    return {};
  }
  const DominatorTree& dominators = context_.dominators();
  uint32_t openCount = 0;
  for (uint32_t index = 0; index < function_.incomingCount(test); ++index) {
    const BlockId source = function_.incomingBlock(test, index);
    const bool isOpen = !isNumber(function_.incomingValue(test, index));
    openCount += isOpen ? 1 : 0;
    if (!dominators.contains(source) || dominators.dominates(join, source) || openCount > 1 ||
        (isOpen && (!is(terminator(source), Opcode::Jump) || !function_.hasOneUse(test)))) {
      return {};
    }
  }
  const ValueId above = terminator(dominators.parent(join));
  if (!isPlainJump(opcode(above))) {
    return {};
  }
  for (const uint32_t arm : {1, 2}) {
    if (blockOf(operand(select, arm)) == join) {
      function_.move(operand(select, arm), function_.before(above));
    }
  }
  const ValueId phi = builder_.phi(join, typeOf(select));
  for (uint32_t index = 0; index < function_.incomingCount(test); ++index) {
    const ValueId truth = function_.incomingValue(test, index);
    const BlockId source = function_.incomingBlock(test, index);
    builder_.setPosition(function_.before(terminator(source)));
    function_.addIncoming(phi,
                          isNumber(truth) ? operand(select, number(truth) != 0 ? 1 : 2)
                                          : builder_.select(truth, operand(select, 1), operand(select, 2)),
                          source);
  }
  return phi;
}

// The entries are one operation, which nothing else uses, and differ in at most one operand.
ValueId Combiner::sinkThroughPhi(ValueId phi) {
  const uint32_t count = function_.incomingCount(phi);
  const ValueId model = count >= 2 && count <= kMostEntries ? function_.incomingValue(phi, 0) : ValueId();
  const Opcode kind = opcode(model);
  const bool isMovable = (isBinary(kind) && !isDivision(kind)) || isComparison(kind) || isExtension(model) ||
                         kind == Opcode::GetElementPtr || isMemberOperation(kind);
  const Position position = function_.firstInsertionPoint(blockOf(phi));
  if (!isMovable || function_.operandCount(model) > 2 || !position.before) {
    return {};
  }
  Instruction header = function_[model];
  SmallVector<ValueId, 8> operands = function_.copyOperands(model);
  std::optional<uint32_t> varying;
  for (uint32_t index = 0; index < count; ++index) {
    const ValueId entry = function_.incomingValue(phi, index);
    if (!isSoleUse(entry, kind) || function_[entry].variant != header.variant ||
        function_[entry].detail != header.detail || function_.operandCount(entry) != operands.size()) {
      return {};
    }
    header.flags &= flagsOf(entry);
    for (uint32_t place = 0; place < operands.size(); ++place) {
      const ValueId source = operand(entry, place);
      // A counter keeps its form, and a choice of constants or of slots is worse than what it would replace.
      const bool differs = source != operands[place];
      const auto isFixed = [&](ValueId part) { return isConstant(part) || is(part, Opcode::Alloca); };
      if (blockOf(source) == blockOf(phi) || typeOf(source) != typeOf(operands[place]) ||
          (differs && (varying.value_or(place) != place || isFixed(source) || isFixed(operands[place])))) {
        return {};
      }
      varying = differs ? place : varying;
    }
  }
  if (varying) {
    const ValueId joined = builder_.phi(blockOf(phi), typeOf(operands[*varying]));
    for (uint32_t index = 0; index < count; ++index) {
      function_.addIncoming(joined, operand(function_.incomingValue(phi, index), *varying),
                            function_.incomingBlock(phi, index));
    }
    operands[*varying] = joined;
  }
  builder_.setPosition(position);
  return builder_.emit(
      {.opcode = kind, .variant = header.variant, .flags = header.flags, .type = header.type, .detail = header.detail},
      operands);
}

// Of the nearest phis before it, and of those that share its first value.
ValueId Combiner::findTwinPhi(ValueId phi) {
  constexpr uint32_t kMostTried = 8;
  const auto isTwin = [&](ValueId other) {
    if (other == phi || !is(other, Opcode::Phi) || blockOf(other) != blockOf(phi) || typeOf(other) != typeOf(phi) ||
        flagsOf(other) != flagsOf(phi)) {
      return false;
    }
    for (uint32_t index = 0; index < function_.incomingCount(phi); ++index) {
      if (function_.incomingValueFor(other, function_.incomingBlock(phi, index)) !=
          function_.incomingValue(phi, index)) {
        return false;
      }
    }
    return true;
  };
  if (function_.incomingCount(phi) == 0 || function_.incomingCount(phi) > kMostEntries) {
    return {};
  }
  uint32_t tried = 0;
  if (isLocal(leftOf(phi))) {
    for (const ValueId user : function_.users(leftOf(phi))) {
      if (++tried > kMostTried || isTwin(user)) {
        return tried > kMostTried ? ValueId() : user;
      }
    }
    return {};
  }
  for (ValueId other = function_[phi].previous; other && ++tried <= kMostTried; other = function_[other].previous) {
    if (isTwin(other)) {
      return other;
    }
  }
  return {};
}

}  // namespace passlens
