// Moves operations into phis and selects, and out of them.
#include "core/ir/constant_folding.h"
#include "core/passes/scalar/instcombine/combiner.h"

namespace passlens {

// Each operation of a chain would make the phi afresh.
constexpr uint32_t kWidestPhi = 256;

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
  for (uint32_t index = isPhi ? 0 : 1; index < results.size(); index += isPhi ? 2 : 1) {
    const ValueId entry = sources[side] = results[index];
    // A test of a widened condition is that condition or a constant, so it is as good as folded.
    if (isPhi && isTest && is(entry, Opcode::ZExt) && typeOf(leftOf(entry)) == kI1 &&
        predicateOf(value) == Predicate::Ne && constants_.isZero(sources[1])) {
      results[index] = leftOf(entry);
    } else if (isPhi && is(value, Opcode::Trunc) && isExtension(entry) && typeOf(leftOf(entry)) == typeOf(value)) {
      results[index] = leftOf(entry);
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
  const ValueId phi = builder_.phi(blockOf(choice), typeOf(value));
  function_.setOperands(phi, results);
  return phi;
}

// The entries are one operation, which nothing else uses, and differ in at most one operand.
ValueId Combiner::sinkThroughPhi(ValueId phi) {
  constexpr uint32_t kMostEntries = 16;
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

// A part of a phi of aggregates that were put together on the way in is a phi of those parts.
ValueId Combiner::splitAggregate(ValueId value) {
  constexpr uint32_t kLongestChain = 8;
  const ValueId whole = leftOf(value);
  if (!is(whole, Opcode::Phi) || function_.incomingCount(whole) > kWidestPhi) {
    return {};
  }
  const uint32_t field = module_.indices(function_[value].detail)[0];
  SmallVector<ValueId, 8> parts = function_.copyOperands(whole);
  for (uint32_t index = 0; index < parts.size(); index += 2) {
    ValueId& part = parts[index];
    for (uint32_t step = 0;
         step < kLongestChain && is(part, Opcode::InsertValue) && module_.indices(function_[part].detail)[0] != field;
         ++step) {
      part = leftOf(part);
    }
    if (is(part, Opcode::InsertValue) && function_[part].detail == function_[value].detail) {
      part = rightOf(part);
    } else {
      part = isConstant(part) ? foldConstant(function_, function_[value], {&part, 1}) : ValueId();
    }
    if (!part) {
      return {};
    }
  }
  const ValueId phi = builder_.phi(blockOf(whole), typeOf(value));
  function_.setOperands(phi, parts);
  return phi;
}

}  // namespace passlens
