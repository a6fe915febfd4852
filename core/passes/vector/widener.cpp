// Values, masks and carried phis as vectors.
#include "core/passes/vector/widener.h"

#include <algorithm>

#include "core/analysis/value_facts.h"

namespace passlens::vectorize {

Widener::Widener(Function& function, const MachineDescription& machine, const LoopPlan& plan, Shape shape,
                 const Site* site)
    : FunctionView(function),
      plan_(plan),
      shape_(shape),
      site_(site),
      before_(function, machine, site == nullptr),
      body_(function, machine, site == nullptr),
      after_(function, machine, site == nullptr) {
  if (site != nullptr) {
    before_.setPosition(function.before(terminator(site->before)));
    body_.setPosition(function.firstInsertionPoint(site->body));
    after_.setPosition(function.before(terminator(site->after)));
  }
}

void Widener::run(std::span<ValueId> values) {
  starts_ = values;
  uint32_t highestCost = 0;
  for (const Node& node : plan_.nodes) {
    const ValueId origin = isBlockValue(node.value) ? terminator(asBlock(node.value)) : node.value;
    const uint32_t costBefore = body_.cost;
    before_.setOrigin(origin);
    body_.setOrigin(origin);
    Parts parts = widen(node);
    for (const ValueId part : isBlockValue(node.value) ? Parts() : parts) {
      body_.named(part, node.value);
    }
    vectors_[pairKey(node.value.index, 0)] = std::move(parts);
    if (body_.cost - costBefore > highestCost) {
      highestCost = body_.cost - costBefore;
      dearest_ = origin;
    }
  }
  for (uint32_t index = 0; index < plan_.carried.size(); ++index) {
    const Carried& carried = plan_.carried[index];
    values[index] = finishCarried(carried, values[index]);
    if (carried.store) {
      after_.setOrigin(carried.store);
      after_.store(values[index], pointerOf(carried.store), function_[carried.store].alignment());
    }
  }
  for (uint32_t index = 0; index < plan_.results.size() && plan_.sparedTrips == 0; ++index) {
    const Result& result = plan_.results[index];
    const auto carried = std::ranges::find(plan_.carried, result.value, &Carried::next);
    if (!result.linear) {
      after_.setOrigin(result.value);
      values[plan_.carried.size() + index] = carried != plan_.carried.end()
                                                 ? values[carried - plan_.carried.begin()]
                                                 : after_.extract(vectorOf(result.value).back(), shape_.lanes - 1);
    }
  }
}

ValueId Widener::emit(const Polynomial& invariant, TypeId type) {
  return site_ != nullptr ? site_->emit(invariant, type) : constants_.undef(type);
}

Widener::Parts Widener::resized(Parts parts, uint32_t width, bool isSigned) {
  for (ValueId& part : parts) {
    part = body_.resize(part, width, isSigned);
  }
  return parts;
}

Widener::Parts Widener::vectorOf(ValueId value, uint32_t width) {
  if (const Parts* known = vectors_.find(pairKey(value.index, width))) {
    return *known;
  }
  Parts parts;
  const uint32_t place = plan_.nodePlaces.lookup(value.index);
  if (place == 0) {
    parts = repeated(before_.splat(before_.resize(value, width, false), shape_.lanes));
  } else if (parts = vectors_.lookup(pairKey(value.index, 0)); !parts.empty()) {
    const bool isMagnitude = function_.intrinsic(value) == Intrinsic::Abs;
    parts = resized(parts, width, plan_.nodes[place - 1].upper == Node::Upper::Sign && !isMagnitude);
  } else {
    // An extension or a truncation has no code until a width is asked of it.
    const ValueId source = leftOf(value);
    const uint32_t sourcePlace = plan_.nodePlaces.lookup(source.index);
    const Node* narrow = sourcePlace != 0 ? &plan_.nodes[sourcePlace - 1] : nullptr;
    const bool extendsAlike = narrow != nullptr && (narrow->upper == Node::Upper::Zeros ||
                                                    (narrow->upper == Node::Upper::Sign && is(value, Opcode::SExt)));
    parts = width <= widthOf(source) || extendsAlike ? vectorOf(source, width)
                                                     : resized(vectorOf(source), width, is(value, Opcode::SExt));
  }
  vectors_[pairKey(value.index, width)] = parts;
  return parts;
}

// Empty where all lanes take the edge. A condition may be poison in the lanes that never come to it.
Widener::Parts Widener::maskOfEdge(BlockId from, BlockId to) {
  const ValueId branch = terminator(from);
  const Parts reaching = maskOf(from);
  if (is(branch, Opcode::Jump) || std::ranges::find(plan_.exits, branch, &ExitTest::branch) != plan_.exits.end()) {
    return reaching;
  }
  const Parts tested = vectorOf(leftOf(branch));
  const TypeId type = types_.vector(kI1, shape_.lanes);
  Parts mask;
  for (uint32_t part = 0; part < shape_.parts; ++part) {
    // Those lanes that go another way than the first successor.
    const bool isFirst = function_.successor(branch, 0) == to;
    ValueId differs;
    for (uint32_t index = 1; index < function_.successorCount(branch); ++index) {
      if ((function_.successor(branch, index) == to) == isFirst) {
        continue;
      }
      const ValueId takes =
          is(branch, Opcode::Branch)
              ? body_.invert(tested[part])
              : body_.compare(Predicate::Eq, tested[part], vectorOf(function_.caseValue(branch, index - 1))[0]);
      differs = differs ? body_.binary(Opcode::Or, differs, takes) : takes;
    }
    const ValueId own = !differs                                ? constants_.allOnes(type)
                        : isFirst && is(branch, Opcode::Branch) ? tested[part]
                        : isFirst                               ? body_.invert(differs)
                                                                : differs;
    mask.push_back(reaching.empty() ? own : body_.select(reaching[part], own, constants_.zero(type)));
  }
  return mask;
}

Widener::Parts Widener::widenBlock(BlockId block) {
  Parts mask;
  SmallVector<BlockId> seen;
  for (const BlockId from : function_.predecessors(block)) {
    if (seen.contains(from)) {
      continue;
    }
    seen.push_back(from);
    const Parts edge = maskOfEdge(from, block);
    for (uint32_t part = 0; part < mask.size(); ++part) {
      mask[part] = body_.binary(Opcode::Or, mask[part], edge[part]);
    }
    mask = mask.empty() ? edge : mask;
  }
  return mask;
}

Widener::Parts Widener::widenChoice(const Node& node) {
  const ValueId phi = node.value;
  Parts chosen = vectorOf(function_.incomingValue(phi, 0), node.width);
  for (uint32_t index = 1; index < function_.incomingCount(phi); ++index) {
    const Parts mask = maskOfEdge(function_.incomingBlock(phi, index), blockOf(phi));
    const Parts other = vectorOf(function_.incomingValue(phi, index), node.width);
    for (uint32_t part = 0; part < shape_.parts; ++part) {
      chosen[part] = body_.select(mask[part], other[part], chosen[part]);
    }
  }
  return chosen;
}

Widener::Parts Widener::widenOperation(const Node& node) {
  const ValueId value = node.value;
  Instruction header = function_[value];
  const Intrinsic intrinsic = function_.intrinsic(value);
  const SmallVector<ValueId, 3> scalars = laneOperands(function_, value);
  const bool isNarrowed =
      node.width != widthOf(isComparison(header.opcode) || isFloatCast(header.opcode) ? scalars[0] : value);
  std::vector<Parts> operands;
  for (uint32_t index = 0; index < scalars.size(); ++index) {
    const bool keepsWidth = (index == 0 && is(value, Opcode::Select)) || !types_.isInteger(typeOf(scalars[index])) ||
                            isIntegerResize(header.opcode) || is(value, Opcode::Bitcast);
    operands.push_back(keepsWidth ? vectorOf(scalars[index]) : vectorOf(scalars[index], node.width));
  }
  if (node.sources.size() > scalars.size()) {
    // The lanes that skip the division divide by one.
    for (uint32_t part = 0; part < shape_.parts; ++part) {
      operands[1][part] = body_.select(maskOf(blockOf(value))[part], operands[1][part],
                                       constants_.integer(typeOf(operands[1][part]), 1));
    }
  }
  if (!node.keepsFlags) {
    header.flags &= ~(kNoUnsignedWrap | kNoSignedWrap | kExact | kDisjoint | kNonNegative | kSameSign);
  }
  if (isIntegerResize(header.opcode)) {
    header.type = types_.integer(node.width);
  } else if (header.opcode == Opcode::UiToFp && (isNarrowed || factsOf(function_, scalars[0]).isNonNegative())) {
    header = {.opcode = Opcode::SiToFp, .type = header.type};
  } else if (node.upper == Node::Upper::Zeros) {
    header.opcode = header.opcode == Opcode::AShr ? Opcode::LShr : header.opcode;
    if (header.opcode == Opcode::ICmp) {
      header.setPredicate(toUnsigned(header.predicate()));
    } else if (intrinsic == Intrinsic::SMin || intrinsic == Intrinsic::SMax) {
      header.variant = static_cast<uint8_t>(intrinsic == Intrinsic::SMin ? Intrinsic::UMin : Intrinsic::UMax);
    }
  }
  Parts parts;
  for (uint32_t part = 0; part < shape_.parts; ++part) {
    SmallVector<ValueId, 4> arguments;
    for (const Parts& vectors : operands) {
      arguments.push_back(vectors[part]);
    }
    if (header.opcode == Opcode::Call && function_.callArgumentCount(value) > scalars.size()) {
      arguments.push_back(isNarrowed ? constants_.boolean(false) : function_.callArgument(value, 1));
    }
    parts.push_back(body_.apply(header, arguments));
  }
  return parts;
}

void Widener::enter(ValueId phi, ValueId first, ValueId next) {
  if (site_ != nullptr) {
    function_.addIncoming(phi, first, site_->before);
    function_.addIncoming(phi, next, site_->body);
  }
}

Widener::Parts Widener::widenInduction(const Node& node, const Induction& induction) {
  const uint32_t own = induction.step.width();
  const auto spread = [&](const Polynomial& invariant) {
    return before_.splat(before_.resize(emit(invariant, typeOf(node.value)), node.width, false), shape_.lanes);
  };
  const TypeId element = types_.integer(node.width);
  const TypeId type = types_.vector(element, shape_.lanes);
  const std::optional<WideInteger> constantStep = induction.step.constant();
  SmallVector<ValueId, 16> lanes;
  for (uint32_t lane = 0; lane < shape_.lanes; ++lane) {
    lanes.push_back(constants_.integer(element, lane * (constantStep ? constantStep->low64() : 1)));
  }
  ValueId offsets = constants_.aggregate(type, lanes);
  offsets = constantStep ? offsets : before_.binary(Opcode::Mul, spread(induction.step), offsets);
  const ValueId done = site_ != nullptr ? site_->firstTrip : constants_.zero(element);
  const ValueId start =
      spread(constants_.isZero(done) ? induction.first : induction.first + (induction.step * Polynomial(own, {done})));
  const ValueId first = constants_.isZero(start) ? offsets : before_.binary(Opcode::Add, start, offsets);
  const ValueId stride = spread(induction.step * Polynomial::number(own, shape_.lanes));
  Parts parts{body_.phi(site_ != nullptr ? site_->body : BlockId(), type)};
  while (parts.size() <= shape_.parts) {
    parts.push_back(body_.binary(Opcode::Add, parts.back(), stride));
  }
  const ValueId next = parts.back();
  parts.pop_back();
  enter(parts[0], first, next);
  if (site_ != nullptr) {
    function_.move(next, function_.before(leftOf(terminator(site_->body))));
  }
  return parts;
}

Widener::Parts Widener::widenCarried(const Carried& carried, ValueId start) {
  const TypeId type = types_.vector(typeOf(carried.phi), shape_.lanes);
  const BlockId body = site_ != nullptr ? site_->body : BlockId();
  Parts parts;
  if (carried.kind != Carried::Kind::Previous) {
    while (parts.size() < shape_.parts) {
      parts.push_back(body_.phi(body, type));
    }
    return phis_[carried.phi.index] = parts;
  }
  // The last lane of the vector before, and all but the last of this one.
  const Parts next = vectorOf(carried.next);
  const ValueId phi = body_.phi(body, type);
  enter(phi, before_.insert(constants_.poison(type), start, shape_.lanes - 1), next.back());
  for (uint32_t part = 0; part < shape_.parts; ++part) {
    parts.push_back(body_.shuffle(part == 0 ? phi : next[part - 1], next[part],
                                  laneSequence(static_cast<int32_t>(shape_.lanes) - 1, 1, shape_.lanes)));
  }
  return parts;
}

ValueId Widener::finishCarried(const Carried& carried, ValueId start) {
  before_.setOrigin(carried.phi);
  after_.setOrigin(isLocal(carried.next) ? carried.next : carried.phi);
  const Parts next = vectorOf(carried.next);
  if (carried.kind == Carried::Kind::Previous) {
    return after_.extract(next.back(), shape_.lanes - 1);
  }
  const ValueId identity = carried.kind == Carried::Kind::LastIndex
                               ? numberLike(carried.phi, uint64_t{1} << (widthOf(carried.phi) - 1))
                               : after_.identityOf(carried.reduction, typeOf(carried.phi), carried.flags);
  // A flag is compared with its start, which the scalar loop may never have looked at.
  const bool isFlag = carried.kind == Carried::Kind::Flag;
  start = isFlag && !isNeverPoison(function_, start) ? before_.apply({.opcode = Opcode::Freeze}, {start}) : start;
  const ValueId first = before_.splat(identity ? identity : start, shape_.lanes);
  const Intrinsic reduction = isFlag                                     ? Intrinsic::ReduceOr
                              : carried.kind == Carried::Kind::LastIndex ? Intrinsic::ReduceSMax
                                                                         : carried.reduction;
  const Instruction step = VectorBuilder::stepOf(reduction, carried.flags);
  ValueId joined;
  for (uint32_t part = 0; part < shape_.parts; ++part) {
    enter(phis_[carried.phi.index][part], first, next[part]);
    const ValueId own = isFlag ? after_.compare(Predicate::Ne, next[part], first) : next[part];
    joined = joined ? after_.apply(step, {joined, own}) : own;
  }
  const ValueId whole = after_.reduce(reduction, joined, carried.flags);
  if (isFlag) {
    return after_.select(whole, carried.setTo, start);
  }
  if (carried.kind == Carried::Kind::LastIndex) {
    return after_.select(after_.compare(Predicate::Ne, whole, identity), whole, start);
  }
  return identity && identity != start ? after_.apply(step, {whole, start}) : whole;
}

Widener::Parts Widener::widen(const Node& node) {
  const ValueId value = node.value;
  if (isBlockValue(value)) {
    return widenBlock(asBlock(value));
  }
  if (is(value, Opcode::Load)) {
    return widenLoad(plan_.accessOf(value));
  }
  if (is(value, Opcode::Store)) {
    if (std::ranges::find(plan_.carried, value, &Carried::store) == plan_.carried.end()) {
      widenStore(plan_.accessOf(value));
    }
    return {};
  }
  if (const Induction* induction = plan_.inductionOf(value)) {
    return widenInduction(node, *induction);
  }
  if (const Carried* carried = plan_.carriedOf(value)) {
    return widenCarried(*carried, starts_[carried - plan_.carried.data()]);
  }
  if (is(value, Opcode::Phi)) {
    return widenChoice(node);
  }
  const bool isView = isIntegerResize(opcode(value)) && widthOf(value) != 1 && widthOf(leftOf(value)) != 1;
  return isView ? Parts() : widenOperation(node);
}

}  // namespace passlens::vectorize
