// Shuffles. Each register of the result is made from the registers that it takes lanes of, two at a time.
#include <algorithm>
#include <functional>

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
      }
      picks_[lane] = static_cast<int32_t>((used_.find(source) * width_) + (picks[lane] % width_));
    }
    for (uint32_t index = 0; index < used_.size(); ++index) {
      if (used_[index].knownBits() || isSplat(used_[index])) {
        takeNearestLanes(index);
      }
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
  // All the source's lanes are equal. Picks that differ may make a pattern with those of another source, and stay.
  void takeNearestLanes(uint32_t index) {
    LaneList own;
    for (const int32_t pick : picks_) {
      if (pick >= 0 && pick / width_ == index) {
        own.push_back(pick);
      }
    }
    for (uint32_t lane = 0; lane < width_ && (used_.size() == 1 || isUniform(own)); ++lane) {
      picks_[lane] = picks_[lane] >= 0 && picks_[lane] / width_ == index ? static_cast<int32_t>((index * width_) + lane)
                                                                         : picks_[lane];
    }
  }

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

  Value combine() const {
    if (used_.size() <= 2) {
      return offerShuffle(used_[0], used_.size() == 2 ? used_[1] : poisonOf(rewriter_, type_), picks_);
    }
    if (const Value blended = blendThenPermute()) {
      return blended;
    }
    const uint32_t firstOfSecond = (used_.size() + 1) / 2;
    const LaneList groups[] = {arrange(0, firstOfSecond), arrange(firstOfSecond, used_.size())};
    LaneList last(width_, -1);
    for (uint32_t lane = 0; lane < width_; ++lane) {
      if (picks_[lane] >= 0) {
        const uint32_t group = picks_[lane] / width_ < firstOfSecond ? 0 : 1;
        last[lane] = static_cast<int32_t>(
            (group * width_) + (groups[group][lane] == picks_[lane] ? lane : groups[group].find(picks_[lane])));
      }
    }
    const Value first = Gathering(used_, groups[0]).run();
    return offerShuffle(first, Gathering(used_, groups[1]).run(), last);
  }

  // With a stride of three, no two of the lanes that are wanted have the same place in their registers.
  Value blendThenPermute() const {
    LaneList inPlace(width_, -1);
    LaneList moves(width_, -1);
    for (uint32_t lane = 0; lane < width_; ++lane) {
      if (const int32_t pick = picks_[lane]; pick >= 0) {
        moves[lane] = pick % static_cast<int32_t>(width_);
        if (inPlace[moves[lane]] >= 0 && inPlace[moves[lane]] != pick) {
          return {};
        }
        inPlace[moves[lane]] = pick;
      }
    }
    return std::ranges::equal(inPlace, picks_) ? Value() : Gathering({Gathering(used_, inPlace).run()}, moves).run();
  }

  // Where the lanes that are wanted of some of the sources wait for those of the others. A whole interleaving of two,
  // or all their even or odd lanes, is one instruction that other registers of the result share, as in a transposition.
  LaneList arrange(uint32_t firstSource, uint32_t endSource) const {
    const uint32_t narrow = kNarrowVectorBits / used_[0].bits();
    const auto isOwn = [&](int32_t pick) {
      return pick >= 0 && pick / width_ >= firstSource && pick / width_ < endSource;
    };
    if (endSource - firstSource == 1) {
      return laneSequence(width_, firstSource * width_);
    }
    for (uint32_t way = 0; way < 4 && used_.size() == 4; ++way) {
      LaneList whole;
      for (uint32_t lane = 0; lane < width_; ++lane) {
        const uint32_t place = lane % narrow;
        const uint32_t source = firstSource + (way < 2 ? place % 2 : place * 2 / narrow);
        const uint32_t taken = way < 2 ? (way * narrow / 2) + (place / 2) : (place * 2 % narrow) + (way % 2);
        whole.push_back(static_cast<int32_t>((source * width_) + lane - place + taken));
      }
      if (std::all_of(picks_.begin(), picks_.end(),
                      [&](int32_t pick) { return !isOwn(pick) || whole.contains(pick); })) {
        return whole;
      }
    }
    LaneList inPlace = picks_;
    std::replace_if(inPlace.begin(), inPlace.end(), std::not_fn(isOwn), -1);
    return inPlace;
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
  // Through the lanes of `used_`.
  LaneList picks_;
};

// When three registers are interleaved, each lane of one has a place of its own in the registers that it goes to. So
// one permutation of each source serves them all, and leaves only blends.
void permuteSourcesFirst(Values& sources, LaneList& picks) {
  const uint32_t width = sources[0].lanes();
  std::vector<LaneList> orders(sources.size(), LaneList(width, -1));
  for (uint32_t start = 0; start < picks.size(); start += width) {
    SmallVector<uint32_t> used;
    for (uint32_t lane = start; lane < std::min(start + width, picks.size()); ++lane) {
      if (picks[lane] < 0 ||
          std::exchange(orders[picks[lane] / width][lane - start], picks[lane] % static_cast<int32_t>(width)) >= 0) {
        return;
      }
      if (!used.contains(picks[lane] / width)) {
        used.push_back(picks[lane] / width);
      }
    }
    if (used.size() != 3) {
      return;
    }
  }
  for (uint32_t index = 0; index < sources.size(); ++index) {
    sources[index] = Gathering({sources[index]}, orders[index]).run();
  }
  for (uint32_t lane = 0; lane < picks.size(); ++lane) {
    picks[lane] = static_cast<int32_t>((picks[lane] / width * width) + (lane % width));
  }
}

Values gatherAll(Values sources, LaneList picks) {
  const uint32_t width = sources[0].lanes();
  if (picks.size() % (width * 3) == 0) {
    permuteSourcesFirst(sources, picks);
  }
  Values parts;
  for (uint32_t start = 0; start < picks.size(); start += width) {
    parts.push_back(Gathering(sources, {picks.data() + start, std::min(width, picks.size() - start)}).run());
  }
  return parts;
}

// A wide register of two halves, which count through those of `registers`.
Value pairHalves(const Values& registers, uint32_t low, uint32_t high) {
  const uint32_t narrow = registers[0].lanes() / 2;
  LaneList picks = laneSequence(narrow, low * narrow);
  picks.append(laneSequence(narrow, high * narrow));
  return Gathering(registers, picks).run();
}

// A wide register's shuffles mostly work within its halves. Interleaving and its reverse do to the second part of the
// data what they do to the first, so the two parts are put side by side and done at once. Empty if that is no gain.
Values gatherSideBySide(const Values& sources, std::span<const int32_t> picks) {
  const uint32_t narrow = sources[0].lanes() / 2;
  const auto middle = static_cast<uint32_t>(picks.size() / 2);
  SmallVector<uint32_t> lows;
  SmallVector<uint32_t> highs;
  LaneList paired(middle * 2, -1);
  bool mixes = false;
  for (uint32_t lane = 0; lane < middle; ++lane) {
    const int32_t first = picks[lane];
    const int32_t second = picks[middle + lane];
    const uint32_t index = lows.find(first / narrow);
    if (first < 0 || second < 0 || first % narrow != second % narrow ||
        (index < lows.size() && highs[index] != second / narrow)) {
      return {};
    }
    if (index == lows.size()) {
      lows.push_back(first / narrow);
      highs.push_back(second / narrow);
    }
    mixes = mixes || (lane % narrow != 0 && first / narrow != picks[lane - 1] / narrow);
    const uint32_t place = lane + (lane / narrow * narrow);
    paired[place] = static_cast<int32_t>((index * narrow * 2) + (first % narrow));
    paired[place + narrow] = paired[place] + static_cast<int32_t>(narrow);
  }
  const bool interleaves = middle > narrow && highs[0] == lows[0] + 1 && lows[0] % 2 == 0;
  if (!mixes || !(interleaves || (middle == narrow && lows.size() >= (sources[0].bits() < 32 ? 3 : 4)))) {
    return {};
  }
  Values sides;
  for (uint32_t index = 0; index < lows.size(); ++index) {
    sides.push_back(pairHalves(sources, lows[index], highs[index]));
  }
  const Values done = gatherAll(sides, paired);
  const auto halfFor = [&](uint32_t part) { return (part % done.size() * 2) + (part / done.size()); };
  Values parts;
  for (uint32_t index = 0; index < done.size(); ++index) {
    parts.push_back(pairHalves(done, halfFor(index * 2), halfFor((index * 2) + 1)));
  }
  return parts;
}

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
  constexpr uint32_t kMostInterleaved = 8;
  const bool mayPair = isWideRegister(sources[0]) && picks.size() % width == 0 &&
                       picks.size() <= width * kMostInterleaved &&
                       rewriter.machine.selections.takesWide(Opcode::ShuffleVector, first.element());
  const Values paired = mayPair ? gatherSideBySide(sources, picks) : Values();
  return fromRegisters(type, paired.empty() ? gatherAll(sources, picks) : paired);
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
