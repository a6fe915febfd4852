// Moving lanes about. A vector of an illegal type is held as registers or as lanes, whichever its operation gave, and
// is turned into the other form by the user that needs it.
#include <algorithm>

#include "core/legalize/lowering.h"

namespace passlens::legalize {
namespace {

constexpr uint32_t kLongestInsertChain = 16;
constexpr uint32_t kMostLanesCopied = 64;

bool isPromoted(Rewriter& rewriter, TypeId type) {
  return rewriter.actionOf(type) == TypeAction::PromoteInteger;
}

bool isSpare(Value lane) {
  return lane.rewriter().constants.isUndefOrPoison(lane.id());
}

// An element that has no register of its own moves as words, or as its bits.
TypeId standInFor(Rewriter& rewriter, TypeId element) {
  if (rewriter.isLegal(element) || rewriter.isNarrow(element)) {
    return {};
  }
  return rewriter.types.integer(std::min(rewriter.types.bits(element), rewriter.wordBits));
}

Value extractFromRegister(Value vector, uint32_t lane) {
  Rewriter& rewriter = vector.rewriter();
  const Function& function = rewriter.function;
  const TypeId element = rewriter.types.element(vector.type());
  if (isSplat(vector)) {
    const auto source = static_cast<uint32_t>(readLaneList(vector.operand(2))[0]);
    return laneOf(vector.operand(source / vector.lanes()), source % vector.lanes());
  }
  if (isWideRegister(vector)) {
    return laneOf(halfOf(vector, lane * 2 / vector.lanes()), lane % (vector.lanes() / 2));
  }
  if (const TypeId standIn = standInFor(rewriter, element)) {
    const Value parts = vector.bitcast(rewriter.registerOf(standIn));
    if (parts.lanes() == vector.lanes()) {
      return laneOf(parts, lane).bitcast(element);
    }
    return fromWords(kI64, {laneOf(parts, lane * 2), laneOf(parts, (lane * 2) + 1)}).bitcast(element);
  }
  const Value index = rewriter.integer(kI32, lane);
  for (uint32_t step = 0; step < kLongestInsertChain && function.opcode(vector.id()) == Opcode::InsertElement; ++step) {
    if (function.operand(vector.id(), 2) == index.id()) {
      const Value inserted = rewriter.wrap(function.operand(vector.id(), 1));
      if (rewriter.isNarrow(element) && function.opcode(inserted.id()) == Opcode::Trunc) {
        return rewriter.wrap(function.operand(inserted.id(), 0)).resize(element);
      }
      return inserted;
    }
    vector = rewriter.wrap(function.operand(vector.id(), 0));
  }
  return vector.isConstant() ? laneOf(vector, lane) : rewriter.emit(Opcode::ExtractElement, element, {vector, index});
}

// The constant lanes, with zeros for the rest.
Value constantLanes(TypeId type, std::span<const Value> lanes) {
  Rewriter& rewriter = lanes[0].rewriter();
  SmallVector<ValueId, 16> parts(rewriter.types.lanes(type), rewriter.constants.zero(lanes[0].type()));
  for (uint32_t lane = 0; lane < lanes.size(); ++lane) {
    parts[lane] = lanes[lane].isConstant() && !isSpare(lanes[lane]) ? lanes[lane].id() : parts[lane];
  }
  return rewriter.wrap(rewriter.constants.aggregate(type, parts));
}

Value insertIntoRegister(Value vector, Value element, uint32_t lane) {
  Rewriter& rewriter = vector.rewriter();
  if (vector.isConstant() && !vector.isZero()) {
    Values lanes = lanesOf(vector);
    lanes[lane] = rewriter.zero(element.type());
    vector = constantLanes(vector.type(), lanes);
  }
  if (isWideRegister(vector)) {
    Value halves[] = {halfOf(vector, 0), halfOf(vector, 1)};
    Value& changed = halves[lane * 2 / vector.lanes()];
    changed = insertIntoRegister(changed, element, lane % changed.lanes());
    return joinHalves(halves[0], halves[1]);
  }
  if (const TypeId standIn = standInFor(rewriter, element.type())) {
    Value parts = vector.bitcast(rewriter.registerOf(standIn));
    const Values words = wordsOf(element.asInteger());
    for (uint32_t index = 0; index < words.size(); ++index) {
      parts = insertIntoRegister(parts, words[index].resize(standIn), (lane * words.size()) + index);
    }
    return parts.bitcast(vector.type());
  }
  return rewriter.emit(Opcode::InsertElement, vector.type(), {vector, join(element), rewriter.integer(kI32, lane)});
}

// A lane that is known only when the code runs is picked by comparisons, or in a long vector through a stack slot.
Value accessVariableLane(const Node& node) {
  Rewriter& rewriter = node.rewriter();
  const bool isExtract = node.opcode == Opcode::ExtractElement;
  const Value index = node.operands.back().resize(kI32).freeze();
  if (node[0].lanes() > 4 && rewriter.isInRegisters(node[0].type())) {
    const uint32_t bytes = node[0].bits() / 8;
    const Access slot{rewriter.stackSlot(uint64_t{std::bit_ceil(node[0].lanes())} * bytes), rewriter.wordBits / 4};
    store(node[0], slot);
    const Access lane{
        rewriter.offset(slot.pointer,
                        index.bitAnd(std::bit_ceil(node[0].lanes()) - 1).mul(bytes).resize(rewriter.word)),
        bytes};
    if (isExtract) {
      return load(node.type, lane);
    }
    store(node[1], lane);
    return load(node.type, slot);
  }
  Values lanes = lanesOf(node[0]);
  Value picked = lanes[0];
  for (uint32_t lane = 0; lane < lanes.size(); ++lane) {
    const Value isHere = index.compare(Predicate::Eq, lane);
    picked = lanes[lane] = isExtract ? choose({isHere, lanes[lane], picked}) : choose({isHere, node[1], lanes[lane]});
  }
  return isExtract ? picked : fromLanes(node.type, lanes);
}

}  // namespace

bool isHeldAsLanes(Value vector) {
  return vector.isCompound() && !vector.rewriter().piece(vector, 0).isVector();
}

Value poisonOf(Rewriter& rewriter, TypeId type) {
  return rewriter.wrap(rewriter.constants.poison(type));
}

Value buildRegister(TypeId type, std::span<const Value> lanes) {
  Rewriter& rewriter = lanes[0].rewriter();
  const bool isUniform = std::all_of(lanes.begin(), lanes.end(), [&](Value lane) { return lane == lanes[0]; });
  if (isUniform && lanes[0].isConstant()) {
    return rewriter.wrap(rewriter.constants.splat(type, lanes[0].id()));
  }
  Value result = constantLanes(type, lanes);
  if (isUniform && lanes.size() > 1 && rewriter.takes(Opcode::ShuffleVector, result.element())) {
    const Value first = insertIntoRegister(rewriter.zero(rewriter.registerOf(result.element())), lanes[0], 0);
    return shuffle(first, LaneList(result.lanes(), 0));
  }
  for (uint32_t lane = 0; lane < lanes.size(); ++lane) {
    result = lanes[lane].isConstant() ? result : insertIntoRegister(result, lanes[lane], lane);
  }
  return result;
}

Value insertLane(Value vector, Value element, uint32_t lane) {
  Rewriter& rewriter = vector.rewriter();
  if (rewriter.isLegal(vector.type())) {
    return insertIntoRegister(isSpare(vector) ? rewriter.zero(vector.type()) : vector, element, lane);
  }
  if (isPromoted(rewriter, vector.type())) {
    const Value wide = widen(vector, Upper::Garbage);
    return narrow(vector.type(), insertLane(wide, element.resize(wide.bits()), lane), Upper::Garbage);
  }
  // A short vector of constants stays one constant. A long one would be copied whole at each insertion.
  const bool isLong = vector.lanes() > kMostLanesCopied;
  if (!isLong && (vector.isConstant() || isHeldAsLanes(vector))) {
    Values lanes = lanesOf(vector);
    lanes[lane] = element;
    return fromLanes(vector.type(), lanes);
  }
  if (vector.isConstant() || isHeldAsLanes(vector)) {
    const Value whole = vector.isConstant() ? rewriter.makeCompound(vector.type(), lanesOf(vector)) : vector;
    return rewriter.withPiece(whole, lane, element);
  }
  const uint32_t width = rewriter.piece(vector, 0).lanes();
  return rewriter.withPiece(vector, lane / width,
                            insertIntoRegister(rewriter.piece(vector, lane / width), element, lane % width));
}

Value laneOf(Value vector, uint32_t lane) {
  Rewriter& rewriter = vector.rewriter();
  if (vector.isConstant()) {
    return rewriter.wrap(rewriter.constants.part(vector.id(), lane));
  }
  if (!vector.isCompound()) {
    return extractFromRegister(vector, lane);
  }
  if (isPromoted(rewriter, vector.type())) {
    return laneOf(rewriter.piece(vector, 0), lane).resize(vector.bits());
  }
  const uint32_t width = rewriter.piece(vector, 0).lanes();
  return width == 1 ? rewriter.piece(vector, lane) : laneOf(rewriter.piece(vector, lane / width), lane % width);
}

Values lanesOf(Value vector) {
  Values lanes;
  for (uint32_t lane = 0; lane < vector.lanes(); ++lane) {
    lanes.push_back(laneOf(vector, lane));
  }
  return lanes;
}

Value fromLanes(TypeId type, const Values& lanes) {
  Rewriter& rewriter = lanes[0].rewriter();
  if (std::all_of(lanes.begin(), lanes.end(), [](Value lane) { return lane.isConstant(); })) {
    return constantLanes(type, lanes);
  }
  if (isPromoted(rewriter, type)) {
    const TypeId container = rewriter.containerOf(type);
    const bool isMask = lanes[0].bits() == 1;
    Values wide;
    for (const Value lane : lanes) {
      wide.push_back(lane.resize(rewriter.types.element(container), isMask));
    }
    return narrow(type, fromLanes(container, wide), isMask ? Upper::Sign : Upper::Zeros);
  }
  return rewriter.isLegal(type) ? buildRegister(type, lanes) : rewriter.makeCompound(type, lanes);
}

Value splat(TypeId type, Value scalar) {
  return fromLanes(type, Values(scalar.rewriter().types.lanes(type), scalar));
}

Value lowerLaneAccess(const Node& node) {
  if (node.opcode == Opcode::ShuffleVector) {
    return shuffle(node[0], node[1], readLaneList(node[2]));
  }
  const std::optional<WideInteger> index = node.operands.back().knownBits();
  if (!index) {
    return accessVariableLane(node);
  }
  const auto lane = static_cast<uint32_t>(index->limitedTo(node[0].lanes() - 1));
  return node.opcode == Opcode::ExtractElement ? laneOf(node[0], lane) : insertLane(node[0], node[1], lane);
}

}  // namespace passlens::legalize
