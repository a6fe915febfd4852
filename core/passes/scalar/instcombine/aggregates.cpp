// Takes parts of aggregates without the whole, and the whole without its parts.
#include <algorithm>

#include "core/ir/constant_folding.h"
#include "core/passes/scalar/instcombine/combiner.h"

namespace passlens {

constexpr uint32_t kWidestPhi = 256;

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

// The aggregate whose fields these are, in order. With a source, the parts are phis, and stand for their entries.
ValueId Combiner::findSourceOfParts(std::span<const ValueId> parts, TypeId type, BlockId source) const {
  ValueId whole;
  for (uint32_t field = 0; field < parts.size(); ++field) {
    const ValueId part = source ? function_.incomingValueFor(parts[field], source) : parts[field];
    if (!is(part, Opcode::ExtractValue) || typeOf(leftOf(part)) != type || (whole && leftOf(part) != whole) ||
        module_.indices(function_[part].detail).size() != 1 || module_.indices(function_[part].detail)[0] != field) {
      return {};
    }
    whole = leftOf(part);
  }
  return whole;
}

ValueId Combiner::rebuildAggregate(ValueId value) {
  constexpr uint32_t kMostFields = 4;
  constexpr uint32_t kWidestJoin = 32;
  const TypeId type = typeOf(value);
  if (types_.partCount(type) > kMostFields) {
    return {};
  }
  SmallVector<ValueId> parts(static_cast<uint32_t>(types_.partCount(type)), ValueId());
  ValueId link = value;
  for (uint32_t count = 0; count < parts.size(); ++count, link = leftOf(link)) {
    if (!is(link, Opcode::InsertValue) || module_.indices(function_[link].detail).size() != 1 ||
        std::exchange(parts[module_.indices(function_[link].detail)[0]], rightOf(link))) {
      return {};
    }
  }
  const BlockId join = blockOf(parts[0]);
  if (!std::ranges::all_of(parts,
                           [&](ValueId part) { return isSoleUse(part, Opcode::Phi) && blockOf(part) == join; })) {
    return findSourceOfParts(parts, type, {});
  }
  SmallVector<ValueId, 8> entries = function_.copyOperands(parts[0]);
  for (uint32_t index = 0; index < entries.size(); index += 2) {
    entries[index] = entries.size() <= 2 * kWidestJoin
                         ? findSourceOfParts(parts, type, function_.incomingBlock(parts[0], index / 2))
                         : ValueId();
    if (!entries[index]) {
      return {};
    }
  }
  const ValueId phi = builder_.phi(join, type);
  function_.setOperands(phi, entries);
  return phi;
}

// A chain that sets every lane needs no vector to start from, and may only put another's lanes back.
ValueId Combiner::rebuildVector(ValueId value) {
  constexpr uint32_t kMostLanes = 16;
  const uint64_t count = types_.isVector(typeOf(value)) ? types_.partCount(typeOf(value)) : 0;
  if (count == 0 || count > kMostLanes) {
    return {};
  }
  const ValueId model = is(rightOf(value), Opcode::ExtractElement) ? leftOf(rightOf(value)) : ValueId();
  bool isCopy = model && typeOf(model) == typeOf(value);
  bool isShared = false;
  uint32_t lanes = 0;
  ValueId first;
  for (ValueId link = value; lanes != lowMask(static_cast<uint32_t>(count)); link = leftOf(link)) {
    const ValueId lane = is(link, Opcode::InsertElement) ? operand(link, 2) : ValueId();
    if (!isNumber(lane) || number(lane) >= count || ((lanes >> number(lane)) & 1) != 0) {
      return {};
    }
    lanes |= 1U << number(lane);
    const ValueId part = rightOf(link);
    isCopy = isCopy && isWithNumber(part, Opcode::ExtractElement) && leftOf(part) == model &&
             number(rightOf(part)) == number(lane);
    isShared = isShared || (link != value && !function_.hasOneUse(link));
    first = link;
  }
  if (isCopy || isShared || isConstant(leftOf(first))) {
    return isCopy ? model : ValueId();
  }
  withOperand(first, 0, poisonLike(value));
  return value;
}

}  // namespace passlens
