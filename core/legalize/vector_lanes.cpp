// Moving lanes about. A vector of an illegal type is held as registers or as lanes, whichever its operation gave, and
// is turned into the other form by the user that needs it.
#include <algorithm>

#include "core/legalize/lowering.h"

namespace passlens::legalize {
namespace {

constexpr uint32_t kLongestInsertChain = 16;
constexpr uint32_t kMostLanesCopied = 64;

using LaneList = SmallVector<int32_t, 16>;

bool isPromoted(Rewriter& rewriter, TypeId type) {
  return rewriter.actionOf(type) == TypeAction::PromoteInteger;
}

bool isHeldAsLanes(Value vector) {
  return vector.isCompound() && !vector.rewriter().piece(vector, 0).isVector();
}

bool isSpare(Value lane) {
  return lane.rewriter().constants.isUndefOrPoison(lane.id());
}

Value poisonOf(Rewriter& rewriter, TypeId type) {
  return rewriter.wrap(rewriter.constants.poison(type));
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

Value insertIntoRegister(Value vector, Value element, uint32_t lane) {
  Rewriter& rewriter = vector.rewriter();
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

// The constant lanes, with zeros for the rest.
Value constantLanes(TypeId type, std::span<const Value> lanes) {
  Rewriter& rewriter = lanes[0].rewriter();
  SmallVector<ValueId, 16> parts(rewriter.types.lanes(type), rewriter.constants.zero(lanes[0].type()));
  for (uint32_t lane = 0; lane < lanes.size(); ++lane) {
    parts[lane] = lanes[lane].isConstant() && !isSpare(lanes[lane]) ? lanes[lane].id() : parts[lane];
  }
  return rewriter.wrap(rewriter.constants.aggregate(type, parts));
}

Value offerShuffle(Value first, Value second, std::span<const int32_t> lanes) {
  Rewriter& rewriter = first.rewriter();
  SmallVector<ValueId, 16> mask;
  for (const int32_t lane : lanes) {
    mask.push_back(lane < 0 ? rewriter.constants.poison(kI32) : rewriter.constants.signedInteger(kI32, lane));
  }
  return rewriter.offer({Opcode::ShuffleVector,
                         first.type(),
                         {first, second, rewriter.wrap(rewriter.constants.aggregate(first.shaped(kI32), mask))}});
}

Value buildRegister(TypeId type, std::span<const Value> lanes) {
  Rewriter& rewriter = lanes[0].rewriter();
  const bool isUniform = std::all_of(lanes.begin(), lanes.end(), [&](Value lane) { return lane == lanes[0]; });
  if (isUniform && lanes[0].isConstant()) {
    return rewriter.wrap(rewriter.constants.splat(type, lanes[0].id()));
  }
  Value result = constantLanes(type, lanes);
  if (isUniform && lanes.size() > 1) {
    if (const Value spread = offerShuffle(insertIntoRegister(result, lanes[0], 0), poisonOf(rewriter, type),
                                          LaneList(result.lanes(), 0))) {
      return spread;
    }
  }
  for (uint32_t lane = 0; lane < lanes.size(); ++lane) {
    result = lanes[lane].isConstant() ? result : insertIntoRegister(result, lanes[lane], lane);
  }
  return result;
}

// One register of a shuffle's result. `picks` count through the lanes of all the source registers.
Value gatherRegister(const Values& sources, const LaneList& picks) {
  Rewriter& rewriter = sources[0].rewriter();
  const TypeId type = sources[0].type();
  const uint32_t width = picks.size();
  Values used;
  LaneList mask(width, -1);
  bool isIdentity = true;
  for (uint32_t lane = 0; lane < width; ++lane) {
    if (picks[lane] >= 0) {
      const Value source = sources[picks[lane] / width];
      if (!used.contains(source)) {
        used.push_back(source);
      }
      mask[lane] = static_cast<int32_t>((used.find(source) * width) + (picks[lane] % width));
      isIdentity = isIdentity && mask[lane] == static_cast<int32_t>(lane);
    }
  }
  if (isIdentity) {
    return used.empty() ? rewriter.zero(type) : used[0];
  }
  if (const Value taken = used.size() > 2
                              ? Value()
                              : offerShuffle(used[0], used.size() == 2 ? used[1] : poisonOf(rewriter, type), mask)) {
    return taken;
  }
  Values lanes;
  for (const int32_t pick : mask) {
    lanes.push_back(pick < 0 ? poisonOf(rewriter, rewriter.types.element(type))
                             : laneOf(used[pick / width], pick % width));
  }
  return buildRegister(type, lanes);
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

Values registersOf(Value vector) {
  Rewriter& rewriter = vector.rewriter();
  if (rewriter.isLegal(vector.type())) {
    return {vector};
  }
  if (vector.isCompound() && !isHeldAsLanes(vector)) {
    return rewriter.pieces(vector);
  }
  const TypeId type = rewriter.registerOf(rewriter.types.element(vector.type()));
  const uint32_t width = rewriter.types.lanes(type);
  const Values lanes = lanesOf(vector);
  Values registers;
  for (uint32_t first = 0; first < lanes.size(); first += width) {
    registers.push_back(buildRegister(type, {lanes.data() + first, std::min(width, lanes.size() - first)}));
  }
  return registers;
}

Value fromRegisters(TypeId type, const Values& registers) {
  Rewriter& rewriter = registers[0].rewriter();
  return rewriter.isLegal(type) ? registers[0] : rewriter.makeCompound(type, registers);
}

Value shuffle(Value first, Value second, std::span<const int32_t> lanes) {
  Rewriter& rewriter = first.rewriter();
  const TypeId element = rewriter.types.element(first.type());
  const TypeId type = rewriter.types.vector(element, static_cast<uint32_t>(lanes.size()));
  const auto count = static_cast<int32_t>(first.lanes());
  if (isPromoted(rewriter, first.type()) && isPromoted(rewriter, type)) {
    const Upper upper = element == kI1 ? Upper::Sign : Upper::Garbage;
    const Value wide = widen(first, upper);
    return narrow(type, shuffle(wide, widen(second, upper, wide.type()), lanes), upper);
  }
  Values parts;
  const auto isLoose = [](Value vector) { return vector.isConstant() || isHeldAsLanes(vector); };
  if (!rewriter.isInRegisters(first.type()) || !rewriter.isInRegisters(type) || (isLoose(first) && isLoose(second))) {
    for (const int32_t lane : lanes) {
      parts.push_back(lane < 0 ? poisonOf(rewriter, element) : laneOf(lane < count ? first : second, lane % count));
    }
    return fromLanes(type, parts);
  }
  Values sources = registersOf(first);
  const uint32_t width = sources[0].lanes();
  const auto spare = static_cast<int32_t>(sources.size() * width) - count;
  sources.append(registersOf(second));
  for (uint32_t start = 0; start < lanes.size(); start += width) {
    LaneList picks(width, -1);
    for (uint32_t lane = start; lane < lanes.size() && lane < start + width; ++lane) {
      picks[lane - start] = lanes[lane] < count ? lanes[lane] : lanes[lane] + spare;
    }
    parts.push_back(gatherRegister(sources, picks));
  }
  return fromRegisters(type, parts);
}

Value lowerLaneAccess(const Node& node) {
  if (node.opcode == Opcode::ShuffleVector) {
    LaneList lanes;
    for (const Value lane : lanesOf(node[2])) {
      lanes.push_back(isSpare(lane) ? -1 : static_cast<int32_t>(lane.knownBits()->low64()));
    }
    return shuffle(node[0], node[1], lanes);
  }
  const std::optional<WideInteger> index = node.operands.back().knownBits();
  if (!index) {
    return accessVariableLane(node);
  }
  const auto lane = static_cast<uint32_t>(index->limitedTo(node[0].lanes() - 1));
  return node.opcode == Opcode::ExtractElement ? laneOf(node[0], lane) : insertLane(node[0], node[1], lane);
}

}  // namespace passlens::legalize
