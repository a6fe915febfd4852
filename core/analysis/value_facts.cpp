#include "core/analysis/value_facts.h"

#include <charconv>

namespace passlens {

uint32_t ValueFacts::laneWidthOf(ValueId value) const {
  const TypeId lane = types_.scalar(typeOf(value));
  return isSmallInteger(lane) ? types_.bits(lane) : 0;
}

void ValueFacts::keep(ValueId local, const Facts& facts) {
  if (!places_.contains(local)) {
    places_.resize(function_.valueLimit() + (function_.valueLimit() / 4));
  }
  uint32_t& place = places_[local];
  if (place == 0) {
    kept_.emplace_back();
    place = static_cast<uint32_t>(kept_.size());
  }
  kept_[place - 1] = facts;
}

void ValueFacts::forget(ValueId value) {
  if (places_.contains(value)) {
    places_[value] = 0;
  }
}

Facts ValueFacts::find(ValueId value, uint32_t depth) {
  if (isConstant(value)) {
    return ofConstant(value);
  }
  if (const uint32_t place = places_.lookup(value)) {
    return kept_[place - 1];
  }
  if (depth == 0 || laneWidthOf(value) == 0) {
    return Facts::unknown(laneWidthOf(value));
  }
  const Facts facts = compute(value, depth - 1);
  keep(value, facts);
  return facts;
}

Facts ValueFacts::ofConstant(ValueId constant) {
  constexpr uint32_t kMostLanes = 64;
  const uint32_t width = laneWidthOf(constant);
  if (width != 0 && (isNumber(constant) || constants_.isZero(constant))) {
    return Facts::exactly(width, isNumber(constant) ? number(constant) : 0);
  }
  const std::span<const ValueId> lanes = constants_.operands(constant);
  if (width == 0 || !constants_.is(constant, ConstantKind::Aggregate) || lanes.size() > kMostLanes) {
    return Facts::unknown(width);
  }
  Facts facts = ofConstant(lanes[0]);
  for (const ValueId lane : lanes) {
    facts = facts.either(ofConstant(lane));
  }
  return facts;
}

Facts ValueFacts::promised(ValueId local) const {
  const uint32_t width = laneWidthOf(local);
  const AttributeEntry* stated = is(local, Opcode::Argument) ? parameterAttribute(local, Attribute::Range)
                                 : isCall(opcode(local))     ? function_.callResultAttribute(local, Attribute::Range)
                                                             : nullptr;
  if (stated != nullptr) {
    // The text is a type and two bounds.
    const std::string_view text = module_.strings[stated->argument];
    const std::string_view rest = text.substr(text.find(' ') + 1);
    const std::optional<WideInteger> first = WideInteger::fromDecimal(width, rest.substr(0, rest.find(',')));
    const std::optional<WideInteger> end = WideInteger::fromDecimal(width, rest.substr(rest.rfind(' ') + 1));
    if (first && end) {
      return Facts::between(width, first->low64(), end->low64() - 1);
    }
  }
  const MetadataStore& metadata = module_.metadata;
  const AttachmentsId attachments = function_[local].attachments;
  const MetadataId node = attachments ? metadata.attached(attachments, knownName("range")) : MetadataId();
  if (!node || metadata[node].operands.size() < 2) {
    return Facts::unknown(width);
  }
  const auto boundAt = [&](size_t index) {
    const MetadataId bound = metadata[node].operands[index];
    return bound && isNumber(metadata[bound].constant) ? metadata[bound].constant : ValueId();
  };
  std::optional<Facts> facts;
  for (size_t index = 0; index + 1 < metadata[node].operands.size(); index += 2) {
    const Facts part = boundAt(index) && boundAt(index + 1)
                           ? Facts::between(width, number(boundAt(index)), number(boundAt(index + 1)) - 1)
                           : Facts::unknown(width);
    facts = facts.value_or(part).either(part);
  }
  return *facts;
}

Facts ValueFacts::compute(ValueId local, uint32_t depth) {
  const uint32_t width = laneWidthOf(local);
  const Opcode kind = opcode(local);
  const bool isIntrinsic =
      kind == Opcode::Call && (isCheapIntegerIntrinsic(function_.intrinsic(local)) ||
                               familyOf(function_.intrinsic(local)) == IntrinsicFamily::Saturating);
  if (isIntegerBinary(kind) || isIntegerResize(kind) || isIntrinsic) {
    const uint32_t first = isIntrinsic ? 1 : 0;
    const uint32_t last = std::min(first + 1, function_.operandCount(local) - 1);
    const Facts operands[] = {find(operand(local, first), depth), find(operand(local, last), depth)};
    return factsOfOperation(function_[local], width, operands);
  }
  switch (kind) {
    case Opcode::Select:
      return ofSelect(local, depth);
    case Opcode::Phi:
      return ofPhi(local, depth);
    case Opcode::Argument:
    case Opcode::Load:
    case Opcode::Call:
    case Opcode::Invoke:
      return promised(local);
    default:
      return Facts::unknown(width);
  }
}

Facts ValueFacts::ofSelect(ValueId select, uint32_t depth) {
  const ValueId test = leftOf(select);
  const auto ofArm = [&](uint32_t index) {
    const ValueId arm = operand(select, index);
    const Facts facts = find(arm, depth);
    // An undefined value could pass the test and then be another.
    if (!is(test, Opcode::ICmp) || leftOf(test) != arm || !isNeverPoison(function_, arm)) {
      return facts;
    }
    return facts.given(index == 1 ? predicateOf(test) : inverse(predicateOf(test)), find(rightOf(test), depth));
  };
  return ofArm(1).either(ofArm(2));
}

ValueId ValueFacts::findStep(ValueId phi, uint32_t& start) const {
  for (uint32_t side = 0; side < 2 && function_.incomingCount(phi) == 2; ++side) {
    const ValueId next = function_.incomingValue(phi, side);
    if ((is(next, Opcode::Add) || is(next, Opcode::LShr)) && leftOf(next) == phi && isNumber(rightOf(next))) {
      start = 1 - side;
      return next;
    }
  }
  return {};
}

// A counter keeps the low bits that its step leaves alone, and moves only one way if it cannot wrap.
Facts ValueFacts::ofCounter(ValueId step, const Facts& start) {
  Facts facts = Facts::unknown(start.width);
  if (is(step, Opcode::LShr)) {
    facts.greatest = start.greatest;
    return facts.tightened();
  }
  const uint64_t still = lowMask(static_cast<uint32_t>(std::countr_zero(number(rightOf(step)))));
  facts.zeros = start.zeros & still;
  facts.ones = start.ones & still;
  facts.least = has(step, kNoUnsignedWrap) ? start.least : 0;
  if (has(step, kNoSignedWrap) && signedNumber(rightOf(step)) >= 0) {
    facts.signedLeast = start.signedLeast;
  } else if (has(step, kNoSignedWrap)) {
    facts.signedGreatest = start.signedGreatest;
  }
  return facts.tightened();
}

bool ValueFacts::neverFallsBelow(ValueId value, ValueId phi, uint32_t depth) const {
  constexpr uint32_t kWidest = 4;
  if (value == phi || depth == 0) {
    return value == phi;
  }
  const auto holdsFor = [&](ValueId part) { return neverFallsBelow(part, phi, depth - 1); };
  if (is(value, Opcode::Add) && has(value, kNoSignedWrap)) {
    const ValueId amount = rightOf(value);
    return holdsFor(leftOf(value)) && factsOf(function_, amount).isNonNegative();
  }
  if (is(value, Opcode::Select)) {
    return holdsFor(operand(value, 1)) && holdsFor(operand(value, 2));
  }
  // Another phi of the same block has the values of the time before.
  if (!is(value, Opcode::Phi) || blockOf(value) == blockOf(phi) || function_.incomingCount(value) > kWidest) {
    return false;
  }
  for (uint32_t index = 0; index < function_.incomingCount(value); ++index) {
    if (!holdsFor(function_.incomingValue(value, index))) {
      return false;
    }
  }
  return true;
}

Facts ValueFacts::ofPhi(ValueId phi, uint32_t depth) {
  constexpr uint32_t kWidest = 16;
  const Facts nothing = Facts::unknown(laneWidthOf(phi));
  const uint32_t count = function_.incomingCount(phi);
  // A cycle that leads back here finds this.
  keep(phi, nothing);
  if (uint32_t start = 0; const ValueId step = findStep(phi, start)) {
    return ofCounter(step, find(function_.incomingValue(phi, start), depth));
  }
  if (count == 0 || count > kWidest) {
    return nothing;
  }
  // What is found of a later value now may be less than is known at its own turn, and so is not kept.
  const auto ofEntry = [&](uint32_t index) {
    const ValueId incoming = function_.incomingValue(phi, index);
    const bool isNew = isLocal(incoming) && places_.lookup(incoming) == 0 && !is(incoming, Opcode::Phi);
    return isNew && depth != 0 ? compute(incoming, 0) : find(incoming, 0);
  };
  Facts facts = ofEntry(0);
  for (uint32_t index = 1; index < count && facts != nothing; ++index) {
    facts = facts.either(ofEntry(index));
  }
  return facts;
}

std::optional<bool> ValueFacts::compare(Predicate predicate, ValueId left, ValueId right) {
  const Facts first = of(left);
  return compareFacts(predicate, first, of(right));
}

namespace {

class ForgetfulFacts final : ValueFacts {
 public:
  using ValueFacts::find;
  using ValueFacts::ValueFacts;

 private:
  void keep(ValueId /*local*/, const Facts& /*facts*/) override {}
};

class PoisonFinder : FunctionView {
 public:
  using FunctionView::FunctionView;

  bool isNeverPoison(ValueId value, uint32_t depth) const {
    if (isConstant(value)) {
      const ValueId lane = types_.isAnyVector(typeOf(value)) ? constants_.splatValue(value) : value;
      return lane && (isNumberOrZeroKind(constants_.kind(lane)) || module_.asGlobal(lane));
    }
    const Opcode kind = opcode(value);
    if (kind == Opcode::Argument) {
      return parameterAttribute(value, Attribute::NoUndef) != nullptr;
    }
    if (kind == Opcode::Freeze || kind == Opcode::Alloca) {
      return true;
    }
    if (kind == Opcode::Call || kind == Opcode::Invoke) {
      return function_.callResultAttribute(value, Attribute::NoUndef) != nullptr;
    }
    if (kind == Opcode::Load) {
      return function_[value].attachments &&
             module_.metadata.attached(function_[value].attachments, knownName("noundef"));
    }
    const bool isTotal = isComparison(kind) || isBitwise(kind) || isWrappingArithmetic(kind) || isIntegerResize(kind);
    if (!isTotal || depth == 0 || has(value, kPoisonFlags)) {
      return false;
    }
    return isNeverPoison(leftOf(value), depth - 1) && (isCast(kind) || isNeverPoison(rightOf(value), depth - 1));
  }
};

}  // namespace

Facts factsOf(Function& function, ValueId value) {
  constexpr uint32_t kDepth = 4;
  return ForgetfulFacts(function).find(value, kDepth);
}

bool isNeverPoison(Function& function, ValueId value) {
  constexpr uint32_t kDepth = 3;
  return PoisonFinder(function).isNeverPoison(value, kDepth);
}

}  // namespace passlens
