// Shuffles. Each register of the result is made from the registers that it takes lanes of, two at a time.
#include <algorithm>

#include "core/legalize/lowering.h"

namespace passlens::legalize {
namespace {

bool isUniform(std::span<const int32_t> lanes) {
  return lanes[0] >= 0 && std::all_of(lanes.begin(), lanes.end(), [&](int32_t lane) { return lane == lanes[0]; });
}

Value offerShuffle(Value first, Value second, std::span<const int32_t> lanes) {
  Rewriter& rewriter = first.rewriter();
  return rewriter.offer({Opcode::ShuffleVector, first.type(), {first, second, laneListConstant(rewriter, lanes)}});
}

// The register has only zeros above these, as after a short load.
uint32_t filledBits(Value vector) {
  const uint32_t size = vector.bits() * vector.lanes();
  if (vector.is(Opcode::Bitcast) && vector.operand(0).isVector()) {
    vector = vector.operand(0);
  }
  const bool isLoaded = vector.is(Opcode::InsertElement) && vector.operand(0).isZero() && vector.operand(2).isZero();
  return isLoaded ? vector.bits() : size;
}

// One register of a shuffle's result.
class Gathering {
 public:
  // `picks` count through the lanes of all the source registers.
  Gathering(const Values& sources, std::span<const int32_t> picks)
      : rewriter_(sources[0].rewriter()), type_(sources[0].type()), width_(sources[0].lanes()), picks_(width_, -1) {
    for (uint32_t lane = 0; lane < picks.size(); ++lane) {
      const Value source = picks[lane] >= 0 ? sources[picks[lane] / width_] : Value();
      if (!source || rewriter_.constants.isUndefOrPoison(source.id())) {
        continue;
      }
      if (!used_.contains(source)) {
        used_.push_back(source);
        isLevel_.push_back(source.knownBits() || isSplat(source));
      }
      const uint32_t index = used_.find(source);
      picks_[lane] = static_cast<int32_t>((index * width_) + (isLevel_[index] ? lane : picks[lane] % width_));
    }
  }

  Value run() const {
    if (used_.empty() || changesNothing()) {
      return used_.empty() ? rewriter_.zero(type_) : used_[0];
    }
    const bool isWide = isWideRegister(used_[0]);
    if (const Value taken = isWide && prefersHalves() ? Value() : combine()) {
      return taken;
    }
    return isWide ? byHalves() : laneByLane();
  }

 private:
  bool changesNothing() const {
    const uint32_t filled = filledBits(used_[0]);
    for (uint32_t lane = 0; lane < width_; ++lane) {
      if (picks_[lane] >= 0 && static_cast<uint32_t>(picks_[lane]) != lane &&
          (!used_[picks_[lane] / width_].isZero() || lane * used_[0].bits() < filled)) {
        return false;
      }
    }
    return true;
  }

  bool prefersHalves() const {
    const auto isApart = [](Value source) { return source.isConstant() || isJoined(source); };
    return std::all_of(picks_.begin() + (width_ / 2), picks_.end(), [](int32_t pick) { return pick < 0; }) ||
           (!isUniform(picks_) && std::all_of(used_.begin(), used_.end(), isApart));
  }

  // Three sources are blended in place. More are first gathered side by side, which makes a transposition.
  Value combine() const {
    if (used_.size() <= 2) {
      return offerShuffle(used_[0], used_.size() == 2 ? used_[1] : poisonOf(rewriter_, type_), picks_);
    }
    const uint32_t narrowLanes = kNarrowVectorBits / used_[0].bits();
    const uint32_t firstOfSecond = (used_.size() + 1) / 2 * width_;
    LaneList groups[] = {LaneList(width_, -1), LaneList(width_, -1)};
    LaneList last(width_, -1);
    uint32_t next[2] = {};
    for (uint32_t lane = 0; lane < width_; ++lane) {
      if (lane % narrowLanes == 0) {
        next[0] = next[1] = lane;
      }
      if (picks_[lane] >= 0) {
        const auto pick = static_cast<uint32_t>(picks_[lane]);
        const uint32_t group = pick < firstOfSecond ? 0 : 1;
        const uint32_t place = used_.size() > 3 ? next[group]++ : group == 0 ? lane : pick % width_;
        groups[group][place] = picks_[lane];
        last[lane] = static_cast<int32_t>((group * width_) + place);
      }
    }
    const Value first = Gathering(used_, groups[0]).run();
    return offerShuffle(first, Gathering(used_, groups[1]).run(), last);
  }

  Value byHalves() const {
    Values halves;
    for (const Value source : used_) {
      halves.append(Values{halfOf(source, 0), halfOf(source, 1)});
    }
    const std::span<const int32_t> picks = picks_;
    const Value low = Gathering(halves, picks.first(width_ / 2)).run();
    return joinHalves(low, Gathering(halves, picks.subspan(width_ / 2)).run());
  }

  Value laneByLane() const {
    Value result = rewriter_.zero(type_);
    for (uint32_t lane = 0; lane < width_; ++lane) {
      if (picks_[lane] >= 0) {
        result = insertLane(result, laneOf(used_[picks_[lane] / width_], picks_[lane] % width_), lane);
      }
    }
    return result;
  }

  Rewriter& rewriter_;
  TypeId type_;
  uint32_t width_;
  Values used_;
  // All its lanes are equal, so the nearest will do.
  SmallVector<bool> isLevel_;
  // Through the lanes of `used_`.
  LaneList picks_;
};

Value shuffleRegisters(Value first, Value second, TypeId type, std::span<const int32_t> lanes) {
  Rewriter& rewriter = first.rewriter();
  const uint32_t bits = rewriter.sizeOf(rewriter.registerFor(type));
  Values sources = registersOf(first, bits);
  const auto count = static_cast<int32_t>(first.lanes());
  const auto spare = static_cast<int32_t>(sources.size() * sources[0].lanes()) - count;
  sources.append(registersOf(second, bits));
  LaneList picks(lanes);
  for (int32_t& pick : picks) {
    pick += pick < count ? 0 : spare;
  }
  if (isUniform(lanes) && bits > kNarrowVectorBits && !isWideRegister(sources[0])) {
    const Value source = sources[picks[0] / sources[0].lanes()];
    picks = LaneList(picks.size(), picks[0] % static_cast<int32_t>(source.lanes()));
    sources = {joinHalves(source, poisonOf(rewriter, source.type()))};
  }
  const uint32_t width = sources[0].lanes();
  if (isUniform(lanes)) {
    picks.resize(static_cast<uint32_t>(alignUp(picks.size(), width)), picks[0]);
  }
  Values parts;
  for (uint32_t start = 0; start < picks.size(); start += width) {
    parts.push_back(Gathering(sources, {picks.data() + start, std::min(width, picks.size() - start)}).run());
  }
  return fromRegisters(type, parts);
}

}  // namespace

LaneList laneSequence(uint32_t count, uint32_t start, uint32_t stride) {
  LaneList lanes;
  for (uint32_t lane = 0; lane < count; ++lane) {
    lanes.push_back(static_cast<int32_t>(start + (lane * stride)));
  }
  return lanes;
}

LaneList readLaneList(Value mask) {
  ConstantStore& constants = mask.rewriter().constants;
  LaneList lanes;
  for (uint32_t lane = 0; lane < mask.lanes(); ++lane) {
    const ValueId pick = constants.part(mask.id(), lane);
    lanes.push_back(constants.isSmallInteger(pick) ? static_cast<int32_t>(constants.unsignedValue(pick)) : -1);
  }
  return lanes;
}

Value laneListConstant(Rewriter& rewriter, std::span<const int32_t> lanes) {
  SmallVector<ValueId, 16> mask;
  for (const int32_t lane : lanes) {
    mask.push_back(lane < 0 ? rewriter.constants.poison(kI32) : rewriter.constants.signedInteger(kI32, lane));
  }
  return rewriter.wrap(rewriter.constants.aggregate(rewriter.types.vector(kI32, mask.size()), mask));
}

bool isSplat(Value vector) {
  return vector.is(Opcode::ShuffleVector) && vector.operand(0).type() == vector.type() &&
         isUniform(readLaneList(vector.operand(2)));
}

Value shuffle(Value first, Value second, std::span<const int32_t> lanes) {
  Rewriter& rewriter = first.rewriter();
  const TypeId type = rewriter.types.vector(first.element(), static_cast<uint32_t>(lanes.size()));
  const auto isPromoted = [&](TypeId vector) { return rewriter.actionOf(vector) == TypeAction::PromoteInteger; };
  if (isPromoted(first.type()) && isPromoted(type)) {
    const Upper upper = first.element() == kI1 ? Upper::Sign : Upper::Garbage;
    const Value wide = widen(first, upper);
    return narrow(type, shuffle(wide, widen(second, upper, wide.type()), lanes), upper);
  }
  const auto isLoose = [](Value vector) { return vector.isConstant() || isHeldAsLanes(vector); };
  if (rewriter.isInRegisters(first.type()) && rewriter.isInRegisters(type) && !(isLoose(first) && isLoose(second))) {
    return shuffleRegisters(first, second, type, lanes);
  }
  const auto count = static_cast<int32_t>(first.lanes());
  Values parts;
  for (const int32_t lane : lanes) {
    parts.push_back(lane < 0 ? poisonOf(rewriter, first.element())
                             : laneOf(lane < count ? first : second, lane % count));
  }
  return fromLanes(type, parts);
}

Value shuffle(Value vector, std::span<const int32_t> lanes) {
  return shuffle(vector, poisonOf(vector.rewriter(), vector.type()), lanes);
}

Value padWithZeros(Value vector, uint32_t lanes) {
  LaneList picks = laneSequence(vector.lanes());
  picks.resize(lanes, static_cast<int32_t>(vector.lanes()));
  return shuffle(vector, vector.rewriter().zero(vector.type()), picks);
}

Value interleave(Value low, Value high) {
  LaneList lanes;
  for (uint32_t lane = 0; lane < low.lanes() * 2; ++lane) {
    lanes.push_back(static_cast<int32_t>((lane / 2) + (lane % 2 * low.lanes())));
  }
  return shuffle(low, high, lanes).bitcast(low.integerType(low.bits() * 2));
}

}  // namespace passlens::legalize
