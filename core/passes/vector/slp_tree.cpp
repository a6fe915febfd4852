// A scalar that has other users stays as it is, so nothing is ever taken back out of a vector. Accesses only move down:
// loads to the last of their bundle, and stores to the last store.
#include "core/passes/vector/slp_tree.h"

namespace passlens::vectorize {
namespace {

constexpr uint32_t kDeepest = 12;
constexpr uint32_t kMostBundles = 96;
// How far an access moves, in instructions.
constexpr uint32_t kFarthest = 400;

bool areAllTheSame(std::span<const ValueId> values) {
  return std::ranges::all_of(values, [&](ValueId value) { return value == values[0]; });
}

Opcode alternativeOf(Opcode opcode) {
  switch (opcode) {
    case Opcode::Add:
      return Opcode::Sub;
    case Opcode::Sub:
      return Opcode::Add;
    case Opcode::FAdd:
      return Opcode::FSub;
    case Opcode::FSub:
      return Opcode::FAdd;
    default:
      return opcode;
  }
}

}  // namespace

void ScalarTree::startBlock(BlockId block) {
  if (std::exchange(block_, block) == block) {
    return;
  }
  positions_ = {};
  uint32_t position = 0;
  for (const ValueId instruction : function_.instructions(block)) {
    positions_[instruction.index] = ++position;
  }
}

// A constant that is added to an index counts as an offset, unless the sum may wrap before it is extended.
Place ScalarTree::placeOf(ValueId access) const {
  const Address address = splitAddress(function_, pointerOf(access));
  auto offset = static_cast<uint64_t>(address.offset);
  Place place{{address.base.index}};
  for (const ScaledIndex& term : address.indices) {
    const bool isExtended = isExtension(term.index) && widthOf(term.index) == indexWidth(address.base);
    ValueId index = isExtended ? leftOf(term.index) : term.index;
    const bool isUnsigned = isExtended && is(term.index, Opcode::ZExt);
    const bool isExact = widthOf(index) == indexWidth(address.base) ||
                         (isLocal(index) && has(index, isUnsigned ? kNoUnsignedWrap : kNoSignedWrap));
    const uint64_t size = layout_.allocationSize(term.element);
    if ((isWithNumber(index, Opcode::Add) && isExact) || (isWithNumber(index, Opcode::Or) && has(index, kDisjoint))) {
      offset += size * (isUnsigned ? number(rightOf(index)) : signedNumber(rightOf(index)));
      index = leftOf(index);
    }
    place.key.append(std::initializer_list<uint32_t>{index.index, term.element.index, isUnsigned ? 1U : 0U});
  }
  // Offsets are compared as whole numbers, so a huge one makes a key of its own.
  place.offset = signExtend(offset, std::min(indexWidth(address.base), 64U));
  return fitsSigned(place.offset, 30) ? place : Place{{pointerOf(access).index, 0}};
}

int64_t ScalarTree::rankOf(ValueId value) const {
  for (uint32_t depth = 0; depth < kDeepest && function_.isInstruction(value); ++depth) {
    if (is(value, Opcode::Load)) {
      return placeOf(value).offset;
    }
    value = isLanewise(function_, value) ? laneOperands(function_, value)[0] : ValueId();
  }
  return 0;
}

// How well the two would do as neighbouring lanes.
uint32_t ScalarTree::likeness(ValueId previous, ValueId next, uint32_t depth) const {
  if (previous == next || (isConstant(previous) && isConstant(next))) {
    return 3;
  }
  if (opcode(previous) != opcode(next) || !function_.isInstruction(next)) {
    return 0;
  }
  if (is(next, Opcode::Load)) {
    return placeOf(previous).sharesKey(placeOf(next)) ? 4 : 1;
  }
  uint32_t best = 0;
  if (depth != 0 && (isBinary(opcode(next)) || isCast(opcode(next)))) {
    for (const ValueId source : function_.operands(next)) {
      best = std::max(best, likeness(leftOf(previous), source, depth - 1));
    }
  }
  return 1 + best;
}

// What the access must not pass on its way down to `end`. The stores of the tree go further still.
ValueId ScalarTree::findConflict(ValueId access, ValueId end) {
  const bool isStore = is(access, Opcode::Store);
  const Place place = placeOf(access);
  const Location location = alias_.locationOf(access);
  uint32_t distance = 0;
  for (ValueId other = access; other != end;) {
    other = function_[other].next;
    if (++distance > kFarthest || (isStore && other != end && mayNotReachNext(function_, other))) {
      return other;
    }
    const bool matters = mayWriteMemory(function_, other) || (isStore && mayReadMemory(function_, other));
    if (!matters || other == end || stores_.contains(other)) {
      continue;
    }
    if (isSimpleAccess(other) && layout_.hasFixedSize(typeOf(accessedValue(other)))) {
      const Place there = placeOf(other);
      const auto size = static_cast<int64_t>(layout_.storeSize(typeOf(accessedValue(other))));
      if (there.sharesKey(place) && (there.offset + size <= place.offset ||
                                     place.offset + (widthOf(accessedValue(access)) / 8) <= there.offset)) {
        continue;
      }
    }
    if (alias_.mayWrite(other, location) || (isStore && alias_.mayRead(other, location))) {
      return other;
    }
  }
  return {};
}

ValueId ScalarTree::findObstacle(ValueId last, ValueId& blocked) {
  for (const ValueId store : stores_) {
    if (const ValueId obstacle = findConflict(store, last)) {
      blocked = store;
      return obstacle;
    }
  }
  return {};
}

// The loads must cover a run of elements, in any order.
bool ScalarTree::readLoads(Bundle& bundle) {
  const Place first = placeOf(bundle.scalars[0]);
  const int64_t size = widthOf(bundle.scalars[0]) / 8;
  int64_t lowest = 0;
  SmallVector<int64_t, 8> elements;
  for (const ValueId load : bundle.scalars) {
    const Place place = placeOf(load);
    if (!isSimpleAccess(load) || size == 0 || !place.sharesKey(first) || (place.offset - first.offset) % size != 0) {
      return false;
    }
    elements.push_back((place.offset - first.offset) / size);
    lowest = std::min(lowest, elements.back());
    bundle.last = !bundle.last || positionOf(load) > positionOf(bundle.last) ? load : bundle.last;
  }
  while (elements.contains(lowest + bundle.count)) {
    ++bundle.count;
  }
  for (const int64_t element : elements) {
    bundle.lanes.push_back(static_cast<int32_t>(element - lowest));
  }
  bundle.first = bundle.scalars[elements.find(lowest)];
  return std::has_single_bit(bundle.count) &&
         std::ranges::all_of(elements, [&](int64_t element) { return element - lowest < bundle.count; }) &&
         std::ranges::none_of(bundle.scalars,
                              [&](ValueId load) { return static_cast<bool>(findConflict(load, bundle.last)); });
}

bool ScalarTree::readExtractions(Bundle& bundle) const {
  bundle.first = leftOf(bundle.scalars[0]);
  for (const ValueId scalar : bundle.scalars) {
    if (leftOf(scalar) != bundle.first || !types_.isVector(typeOf(bundle.first)) || !isNumber(rightOf(scalar)) ||
        number(rightOf(scalar)) >= types_.lanes(typeOf(bundle.first))) {
      return false;
    }
    bundle.lanes.push_back(static_cast<int32_t>(number(rightOf(scalar))));
  }
  bundle.count = types_.lanes(typeOf(bundle.first));
  return true;
}

bool ScalarTree::readOperations(Bundle& bundle, uint32_t depth) {
  const ValueId first = bundle.scalars[0];
  if (!isLanewise(function_, first)) {
    return false;
  }
  const SmallVector<ValueId, 3> model = laneOperands(function_, first);
  std::vector<Scalars> columns(model.size());
  for (const ValueId scalar : bundle.scalars) {
    if (function_[scalar].variant != function_[first].variant || !isLanewise(function_, scalar)) {
      return false;
    }
    SmallVector<ValueId, 3> sources = laneOperands(function_, scalar);
    const Intrinsic intrinsic = function_.intrinsic(scalar);
    const bool commutes = isCommutative(opcode(scalar)) || familyOf(intrinsic) == IntrinsicFamily::Extreme ||
                          intrinsic == Intrinsic::FMulAdd;
    const auto score = [&](uint32_t left) {
      return likeness(columns[0].back(), sources[left], 2) + likeness(columns[1].back(), sources[1 - left], 2);
    };
    if (commutes && !columns[0].empty() && score(1) > score(0)) {
      std::swap(sources[0], sources[1]);
    }
    for (uint32_t index = 0; index < sources.size(); ++index) {
      if (typeOf(sources[index]) != typeOf(model[index]) || !isLaneType(types_, typeOf(model[index]))) {
        return false;
      }
      columns[index].push_back(sources[index]);
    }
  }
  for (const Scalars& column : columns) {
    bundle.operands.push_back(add(column, depth + 1));
  }
  return true;
}

uint32_t ScalarTree::add(const Scalars& scalars, uint32_t depth) {
  for (uint32_t index = 0; index < bundles_.size(); ++index) {
    if (std::ranges::equal(bundles_[index].scalars, scalars)) {
      return index;
    }
  }
  Bundle bundle{.scalars = scalars};
  const Opcode kind = opcode(scalars[0]);
  const auto isAlike = [&](ValueId scalar) {
    return (opcode(scalar) == kind || opcode(scalar) == alternativeOf(kind)) && blockOf(scalar) == block_ &&
           positionOf(scalar) != 0;
  };
  const bool isUniform = areAllTheSame(scalars);
  if (!isUniform && depth < kDeepest && bundles_.size() < kMostBundles && std::ranges::all_of(scalars, isAlike)) {
    if (kind == Opcode::Load) {
      bundle.kind = readLoads(bundle) ? Kind::Loaded : Kind::Gathered;
    } else if (kind == Opcode::ExtractElement) {
      bundle.kind = readExtractions(bundle) ? Kind::Extracted : Kind::Gathered;
    } else {
      bundle.kind = readOperations(bundle, depth) ? Kind::Computed : Kind::Gathered;
    }
  }
  bundles_.push_back(std::move(bundle));
  return bundles_.size() - 1;
}

bool ScalarTree::grow(const Scalars& values, std::span<const ValueId> stores) {
  bundles_.clear();
  stores_ = Scalars(stores);
  add(values, 0);
  return bundles_.back().kind != Kind::Gathered || areAllTheSame(values) ||
         std::ranges::all_of(values, [](ValueId value) { return isConstant(value); });
}

uint32_t ScalarTree::countSavings(std::span<const ValueId> roots) const {
  IntegerMap<bool> isGone;
  IntegerMap<bool> isGathered;
  uint32_t savings = 0;
  for (const ValueId root : roots) {
    isGone[root.index] = true;
    savings += scalarCost(function_, root);
  }
  for (const Bundle& bundle : bundles_) {
    for (const ValueId scalar : bundle.kind == Kind::Gathered ? bundle.scalars : Scalars()) {
      isGathered[scalar.index] = true;
    }
  }
  for (size_t index = bundles_.size(); index-- > 0;) {
    for (const ValueId scalar : bundles_[index].scalars) {
      if (isGathered.lookup(scalar.index) || isGone.lookup(scalar.index)) {
        continue;
      }
      bool goes = true;
      for (const ValueId user : function_.users(scalar)) {
        if (!isGone.lookup(user.index)) {
          goes = false;
          break;
        }
      }
      isGone[scalar.index] = goes;
      savings += goes ? scalarCost(function_, scalar) : 0;
    }
  }
  return savings;
}

// Constants cost a load, and a value that comes again a shuffle.
ValueId ScalarTree::buildGathered(VectorBuilder& builder, const Scalars& scalars) {
  const auto isPlain = [&](ValueId scalar) { return isConstant(scalar) && isPartlessKind(constants_.kind(scalar)); };
  builder.cost +=
      std::ranges::any_of(scalars, [&](ValueId scalar) { return isPlain(scalar) && !constants_.isZero(scalar); });
  if (areAllTheSame(scalars)) {
    return builder.splat(scalars[0], scalars.size());
  }
  Scalars fixed;
  for (const ValueId scalar : scalars) {
    fixed.push_back(isPlain(scalar) ? scalar : poisonLike(scalar));
  }
  ValueId vector = constants_.aggregate(types_.vector(typeOf(scalars[0]), scalars.size()), fixed);
  for (uint32_t lane = 0; lane < scalars.size(); ++lane) {
    vector = isPlain(scalars[lane]) ? vector : builder.insert(vector, scalars[lane], lane);
  }
  return vector;
}

// Where sums and differences alternate, both are made, and each lane takes its own.
ValueId ScalarTree::buildComputed(VectorBuilder& builder, const Bundle& bundle, std::span<const ValueId> vectors) {
  Instruction header = function_[bundle.scalars[0]];
  Lanes picks;
  for (const ValueId scalar : bundle.scalars) {
    header.flags &= flagsOf(scalar);
    picks.push_back(static_cast<int32_t>(picks.size() + (is(scalar, header.opcode) ? 0 : bundle.scalars.size())));
  }
  SmallVector<ValueId, 4> operands;
  for (const uint32_t index : bundle.operands) {
    operands.push_back(vectors[index]);
  }
  if (header.opcode == Opcode::Call && function_.callArgumentCount(bundle.scalars[0]) > operands.size()) {
    operands.push_back(constants_.boolean(false));
  }
  const ValueId result = builder.apply(header, operands);
  if (std::ranges::equal(picks, laneSequence(0, 1, picks.size()))) {
    return result;
  }
  header.opcode = alternativeOf(header.opcode);
  return builder.shuffle(result, builder.apply(header, operands), picks);
}

ValueId ScalarTree::build(VectorBuilder& builder, ValueId user) {
  SmallVector<ValueId, 16> vectors;
  for (const Bundle& bundle : bundles_) {
    builder.setOrigin(user);
    builder.setOrigins(bundle.scalars);
    builder.setPosition(function_.before(bundle.kind == Kind::Loaded ? bundle.last : user));
    ValueId vector = bundle.first;
    if (bundle.kind == Kind::Gathered) {
      vector = buildGathered(builder, bundle.scalars);
    } else if (bundle.kind == Kind::Computed) {
      vector = buildComputed(builder, bundle, vectors);
    } else {
      if (bundle.kind == Kind::Loaded) {
        vector =
            builder.load(types_.vector(typeOf(vector), bundle.count), pointerOf(vector), function_[vector].alignment());
      }
      const bool isInOrder = std::ranges::equal(bundle.lanes, laneSequence(0, 1, bundle.count));
      vector = isInOrder ? vector : builder.shuffle(vector, {}, bundle.lanes);
    }
    vectors.push_back(bundle.kind == Kind::Gathered ? vector : builder.named(vector, bundle.scalars[0]));
  }
  builder.setPosition(function_.before(user));
  return vectors.back();
}

}  // namespace passlens::vectorize
