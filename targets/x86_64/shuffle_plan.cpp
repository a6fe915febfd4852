// A shuffle that is no single instruction is split into simpler ones, by the first of a few ways that fits. Each way
// leaves masks that are nearer to single instructions, so the recursion is shallow.
#include "targets/x86_64/shuffle_plan.h"

#include <algorithm>

#include "core/machine/select/patterns.h"
#include "targets/x86_64/shuffle_matcher.h"

namespace passlens::x86 {

namespace {

class Planner : ShuffleMatcher {
 public:
  using ShuffleMatcher::ShuffleMatcher;

  std::optional<ShufflePlan> run(const ByteMask& mask) {
    const Found found = plan(mask);
    plan_.result = found.value_or(0);
    return found ? std::optional(plan_) : std::nullopt;
  }

 private:
  using Way = Found (Planner::*)(const ByteMask&);

  static SmallVector<PlanValue> sourcesOf(const ByteMask& mask) {
    SmallVector<PlanValue> sources;
    for (const int16_t pick : mask) {
      if (isTaken(pick) && !sources.contains(sourceOf(pick))) {
        sources.push_back(sourceOf(pick));
      }
    }
    return sources;
  }

  // Some byte leaves the aligned group of this size that it is in.
  bool crosses(const ByteMask& mask, uint32_t group) const {
    for (uint32_t place = 0; place < size_; ++place) {
      if (isTaken(mask[place]) && placeOf(mask[place]) / group != place / group) {
        return true;
      }
    }
    return false;
  }

  // The first byte of what a lane takes; -1 for any, and nothing if the lane does not move as one.
  static std::optional<int16_t> wholeLane(const ByteMask& mask, uint32_t start, uint32_t width) {
    int16_t lane = kAnyByte;
    for (uint32_t offset = 0; offset < width; ++offset) {
      if (const int16_t pick = mask[start + offset]; pick != kAnyByte) {
        if (pick == kZeroByte || pick % width != offset ||
            (lane != kAnyByte && lane != pick - static_cast<int32_t>(offset))) {
          return std::nullopt;
        }
        lane = static_cast<int16_t>(pick - offset);
      }
    }
    return lane;
  }

  bool movesWhole(const ByteMask& mask, uint32_t width) const {
    for (uint32_t start = 0; start < size_; start += width) {
      if (!wholeLane(mask, start, width)) {
        return false;
      }
    }
    return true;
  }

  Found firstOf(const ByteMask& mask, std::initializer_list<Way> ways) {
    const uint32_t mark = plan_.steps.size();
    for (const Way way : ways) {
      if (const Found found = (this->*way)(mask)) {
        return found;
      }
      plan_.steps.resize(mark);
    }
    return std::nullopt;
  }

  Found plan(const ByteMask& mask) {
    if (const Found found = single(mask)) {
      return found;
    }
    if (crosses(mask, 16)) {
      return firstOf(mask, {&Planner::blendThenPermute, &Planner::shuffleThenMoveQuarters,
                            &Planner::permuteWholeSources, &Planner::gatherHalves});
    }
    if (std::find(mask.begin(), mask.end(), kZeroByte) != mask.end()) {
      return firstOf(mask, {&Planner::permuteThenClear});
    }
    if (sourcesOf(mask).size() == 2) {
      return firstOf(mask,
                     {&Planner::pack, &Planner::blendThenPermute, &Planner::shuffleTwice, &Planner::permuteThenMerge});
    }
    if (size_ != 16) {
      return std::nullopt;
    }
    return movesWhole(mask, 2) ? firstOf(mask, {&Planner::permuteInHalves, &Planner::pairWordsThenPermute,
                                                &Planner::permuteThenPlaceWords, &Planner::mergeStayingAndCrossing})
                               : firstOf(mask, {&Planner::pack, &Planner::doubleBytes, &Planner::permuteBytesAsWords});
  }

  // Each byte that the mask wants is now in the same place of this value.
  ByteMask from(PlanValue value, const ByteMask& mask) const {
    return maskOf(
        [&](uint32_t place) { return isTaken(mask[place]) ? byteOf(value, placeOf(mask[place])) : mask[place]; });
  }

  Found permuteThenClear(const ByteMask& mask) {
    const Found moved = plan(maskOf([&](uint32_t place) { return isTaken(mask[place]) ? mask[place] : kAnyByte; }));
    return moved ? single(maskOf(
                       [&](uint32_t place) { return isTaken(mask[place]) ? byteOf(*moved, place) : mask[place]; }))
                 : moved;
  }

  // The even or the odd lanes of two registers.
  Found pack(const ByteMask& mask) {
    for (uint32_t way = 0; way < 4 && hasIntegers(); ++way) {
      const uint32_t width = 1 + (way / 2);
      const uint32_t odd = way % 2;
      std::optional<Sides> sides = bind(
          mask, maskOf([&](uint32_t place) {
            return byteOf(place % 16 / 8, (place & 16) + (((place % 8 / width * 2) + odd) * width) + (place % width));
          }));
      if (!sides) {
        continue;
      }
      const bool isSigned = width == 2 && (odd != 0 || !has(kSse41));
      const auto variant = static_cast<uint8_t>(width);
      const auto bits = static_cast<int16_t>(width * 8);
      const auto isolate = [&](PlanValue value) {
        if (odd == 0 && !isSigned) {
          return *single(
              maskOf([&](uint32_t place) { return place / width % 2 == 0 ? byteOf(value, place) : kZeroByte; }));
        }
        value = odd == 0 ? add({kVShl, variant, value, kNoOperand, bits}) : value;
        return add({isSigned ? kVSar : kVShr, variant, value, kNoOperand, bits});
      };
      const PlanValue first = isolate((*sides)[0]);
      const PlanValue second = (*sides)[1] == (*sides)[0] ? first : isolate((*sides)[1]);
      return add({isSigned ? kPackSigned : kPackUnsigned, static_cast<uint8_t>(width - 1), first, second});
    }
    return std::nullopt;
  }

  Found blendThenPermute(const ByteMask& mask) {
    ByteMask blended = maskOf([](uint32_t /*place*/) { return kAnyByte; });
    for (const int16_t pick : mask) {
      if (isTaken(pick)) {
        blended[placeOf(pick)] = pick;
      }
    }
    for (const int16_t pick : mask) {
      if (isTaken(pick) && blended[placeOf(pick)] != pick) {
        return std::nullopt;
      }
    }
    const std::optional<ShuffleStep> blend = sourcesOf(mask).size() == 2 ? findBlend(blended) : std::nullopt;
    return blend ? single(from(add(*blend), mask)) : Found();
  }

  // `shufps` takes two lanes from each source, so a first one brings together those that the second needs.
  Found shuffleTwice(const ByteMask& mask) {
    std::array<int16_t, 4> lanes{kAnyByte, kAnyByte, kAnyByte, kAnyByte};
    for (uint32_t start = 0; start < size_; start += 4) {
      const std::optional<int16_t> lane = wholeLane(mask, start, 4);
      int16_t& known = lanes[start % 16 / 4];
      if (!lane || (*lane != kAnyByte && known != kAnyByte && known != (*lane & ~16))) {
        return std::nullopt;
      }
      known = *lane == kAnyByte ? known : static_cast<int16_t>(*lane & ~16);
    }
    const auto shuffle = [&](const std::array<int16_t, 4>& picks) {
      return single(maskOf([&](uint32_t place) {
        return picks[place % 16 / 4] == kAnyByte ? kAnyByte : picks[place % 16 / 4] + (place & 16) + (place % 4);
      }));
    };
    SmallVector<uint32_t> takers[2];
    for (uint32_t lane = 0; lane < 4; ++lane) {
      if (lanes[lane] != kAnyByte) {
        takers[sourceOf(lanes[lane]) == sourcesOf(mask)[0] ? 0 : 1].push_back(lane);
      }
    }
    if (takers[0].size() == 3 || takers[1].size() == 3) {
      const uint32_t lone = takers[takers[0].size() == 3 ? 1 : 0][0];
      takers[0] = {lone};
      takers[1] = {lone ^ 1};
    }
    std::array<int16_t, 4> together{kAnyByte, kAnyByte, kAnyByte, kAnyByte};
    for (uint32_t place = 0; place < 4; ++place) {
      together[place] = place % 2 < takers[place / 2].size() ? lanes[takers[place / 2][place % 2]] : kAnyByte;
    }
    const Found first = shuffle(together);
    for (uint32_t place = 0; first && place < 4; ++place) {
      if (together[place] != kAnyByte) {
        lanes[takers[place / 2][place % 2]] = byteOf(*first, place * 4);
      }
    }
    return first ? shuffle(lanes) : first;
  }

  // Each part has the bytes for which `isFirst` has a zero or not.
  Found mergeParts(const ByteMask& mask, const ByteMask& isFirst) {
    const auto inPlace = [&](PlanValue first, PlanValue second) {
      return maskOf([&](uint32_t place) {
        return isTaken(mask[place]) ? byteOf(isFirst[place] != 0 ? first : second, place) : kAnyByte;
      });
    };
    const bool blends = findBlend(inPlace(0, 1)).has_value();
    Found parts[2];
    for (uint32_t part = 0; part < 2; ++part) {
      parts[part] = plan(maskOf([&](uint32_t place) {
        return mask[place] == kAnyByte || (isFirst[place] != 0) == (part == 0) ? mask[place]
               : blends                                                        ? kAnyByte
                                                                               : kZeroByte;
      }));
      if (!parts[part]) {
        return std::nullopt;
      }
    }
    return blends ? single(inPlace(*parts[0], *parts[1])) : add({kVOr, 0, *parts[0], *parts[1]});
  }

  Found permuteThenMerge(const ByteMask& mask) {
    const PlanValue first = sourcesOf(mask)[0];
    return mergeParts(mask, maskOf([&](uint32_t place) { return sourceOf(mask[place]) == first; }));
  }

  // The next four are for the 16-bit lanes of one source, without `pshufb`.
  Found permuteInHalves(const ByteMask& mask) {
    if (crosses(mask, 8)) {
      return std::nullopt;
    }
    const PlanValue source = sourcesOf(mask)[0];
    const PlanValue low =
        *single(maskOf([&](uint32_t place) { return place < 8 ? mask[place] : byteOf(source, place); }));
    const ByteMask rest = from(low, mask);
    return single(maskOf([&](uint32_t place) { return place < 8 ? byteOf(low, place) : rest[place]; }));
  }

  Found pairWordsThenPermute(const ByteMask& mask) {
    ByteMask paired = maskOf([](uint32_t /*place*/) { return kAnyByte; });
    uint32_t slots[4] = {};
    for (uint32_t lane = 0; lane < 4; ++lane) {
      const auto isRoom = [&](uint32_t slot) {
        for (uint32_t offset = 0; offset < 4; ++offset) {
          const int16_t pick = mask[(lane * 4) + offset];
          const int16_t there = paired[(slot * 4) + offset];
          if (pick != kAnyByte && (placeOf(pick) / 8 != slot / 2 || (there != kAnyByte && there != pick))) {
            return false;
          }
        }
        return true;
      };
      while (slots[lane] < 4 && !isRoom(slots[lane])) {
        ++slots[lane];
      }
      if (slots[lane] == 4) {
        return std::nullopt;
      }
      for (uint32_t offset = 0; offset < 4; ++offset) {
        int16_t& there = paired[(slots[lane] * 4) + offset];
        there = std::max(there, mask[(lane * 4) + offset]);
      }
    }
    const PlanValue pairs = *plan(paired);
    return single(maskOf([&](uint32_t place) {
      return mask[place] == kAnyByte ? kAnyByte : byteOf(pairs, (slots[place / 4] * 4) + (place % 4));
    }));
  }

  // Groups of `group` bytes are moved to where the mask's lanes can reach them, two to each `span` bytes.
  Found gatherThenPlace(const ByteMask& mask, uint32_t group, uint32_t span) {
    ByteMask gathered = maskOf([](uint32_t /*place*/) { return kAnyByte; });
    ByteMask rest = mask;
    for (uint32_t place = 0; place < size_; ++place) {
      if (isTaken(mask[place])) {
        const auto first = static_cast<int16_t>(mask[place] - (mask[place] % group));
        uint32_t slot = place - (place % span);
        slot += gathered[slot] == kAnyByte || gathered[slot] == first ? 0 : group;
        if (gathered[slot] != kAnyByte && gathered[slot] != first) {
          return std::nullopt;
        }
        for (uint32_t offset = 0; offset < group; ++offset) {
          gathered[slot + offset] = static_cast<int16_t>(first + offset);
        }
        rest[place] = byteOf(0, slot + (mask[place] % group));
      }
    }
    const Found moved = single(gathered);
    return moved ? plan(from(*moved, rest)) : moved;
  }

  Found permuteThenPlaceWords(const ByteMask& mask) { return gatherThenPlace(mask, 4, 8); }

  Found mergeStayingAndCrossing(const ByteMask& mask) {
    return mergeParts(mask, maskOf([&](uint32_t place) { return placeOf(mask[place]) / 8 == place / 8; }));
  }

  // Each 16-bit lane has one byte twice, and all are from one half.
  Found doubleBytes(const ByteMask& mask) {
    const int16_t first = *std::find_if(mask.begin(), mask.end(), isTaken);
    for (uint32_t place = 0; place < 16; ++place) {
      if (isTaken(mask[place]) &&
          (mask[place] / 8 != first / 8 || (isTaken(mask[place ^ 1]) && mask[place ^ 1] != mask[place]))) {
        return std::nullopt;
      }
    }
    const PlanValue doubled =
        add({placeOf(first) < 8 ? kInterleaveLow : kInterleaveHigh, 0, sourceOf(first), sourceOf(first)});
    return plan(maskOf([&](uint32_t place) {
      return isTaken(mask[place]) ? byteOf(doubled, (mask[place] % 8 * 2) + (place % 2)) : kAnyByte;
    }));
  }

  Found permuteBytesAsWords(const ByteMask& mask) {
    Found widened[2];
    for (const int16_t pick : mask) {
      if (isTaken(pick) && !widened[placeOf(pick) / 8]) {
        widened[placeOf(pick) / 8] =
            add({placeOf(pick) < 8 ? kInterleaveLow : kInterleaveHigh, 0, sourceOf(pick), kZeros});
      }
    }
    PlanValue halves[2];
    for (uint32_t half = 0; half < 2; ++half) {
      halves[half] = *plan(maskOf([&](uint32_t place) {
        const int16_t pick = mask[(half * 8) + (place / 2)];
        return isTaken(pick) ? byteOf(*widened[placeOf(pick) / 8], (pick % 8 * 2) + (place % 2)) : kAnyByte;
      }));
    }
    return add({kPackUnsigned, 0, halves[0], halves[1]});
  }

  // The last three are for bytes that change between the halves of a 256-bit register.
  Found shuffleThenMoveQuarters(const ByteMask& mask) {
    ByteMask inner = maskOf([](uint32_t /*place*/) { return kAnyByte; });
    uint32_t next[] = {0, 16};
    uint32_t starts[4] = {};
    for (uint32_t quarter = 0; quarter < 4; ++quarter) {
      const int16_t* first = &mask[size_t{quarter} * 8];
      const int16_t* taken = std::find_if(first, first + 8, isTaken);
      const uint32_t half = taken != first + 8 ? placeOf(*taken) / 16 : next[0] == 16 ? 1 : 0;
      if (next[half] == (half + 1) * 16) {
        return std::nullopt;
      }
      starts[quarter] = std::exchange(next[half], next[half] + 8);
      std::copy_n(first, 8, &inner[starts[quarter]]);
    }
    const Found shuffled = !has(kAvx2) || crosses(inner, 16) ? Found()
                           : movesWhole(mask, 4)             ? single(inner)
                                                             : plan(inner);
    return shuffled ? single(maskOf([&](uint32_t place) { return byteOf(*shuffled, starts[place / 8] + (place % 8)); }))
                    : shuffled;
  }

  Found permuteWholeSources(const ByteMask& mask) {
    return has(kAvx2) && movesWhole(mask, 4) && sourcesOf(mask).size() == 2 ? permuteThenMerge(mask) : Found();
  }

  // Each half of the result may take bytes from two of the sources' halves.
  Found gatherHalves(const ByteMask& mask) {
    SmallVector<int32_t> wanted[2];
    for (uint32_t place = 0; place < size_; ++place) {
      if (isTaken(mask[place]) && !wanted[place / 16].contains(mask[place] & ~15)) {
        wanted[place / 16].push_back(mask[place] & ~15);
      }
    }
    if (wanted[0].size() > 2 || wanted[1].size() > 2) {
      return std::nullopt;
    }
    Found gathered[2];
    for (uint32_t index = 0; index < 2; ++index) {
      gathered[index] = single(maskOf([&](uint32_t place) {
        return index < wanted[place / 16].size() ? wanted[place / 16][index] + static_cast<int32_t>(place % 16)
                                                 : kAnyByte;
      }));
    }
    return plan(maskOf([&](uint32_t place) {
      return isTaken(mask[place])
                 ? byteOf(*gathered[wanted[place / 16].find(mask[place] & ~15)], (place & 16) + (mask[place] % 16))
                 : mask[place];
    }));
  }
};

}  // namespace

ShuffleRequest requestShuffle(const TypeStore& types, TypeId type, std::span<const int32_t> lanes,
                              std::array<bool, 2> isZero) {
  const uint32_t width = types.bits(types.element(type)) / 8;
  const uint32_t count = types.lanes(type);
  ShuffleRequest request{.size = width * count, .isFloat = TypeStore::isFloat(types.element(type))};
  request.mask.fill(kAnyByte);
  for (uint32_t place = 0; place < request.size; ++place) {
    if (const int32_t lane = lanes[place / width]; lane >= 0) {
      request.mask[place] =
          isZero[lane / count] ? kZeroByte : byteOf(lane / count, (lane % count * width) + (place % width));
    }
  }
  return request;
}

ShuffleRequest requestShuffle(const Function& function, ValueId shuffle) {
  const auto isZero = [&](uint32_t index) { return function.constants().isZero(function.operand(shuffle, index)); };
  ShuffleMask lanes = shuffleMask(function, shuffle);
  const auto count = static_cast<int32_t>(lanes.size());
  for (int32_t& lane : lanes) {
    lane -= lane >= count && function.operand(shuffle, 0) == function.operand(shuffle, 1) ? count : 0;
  }
  return requestShuffle(function.types(), function.type(shuffle), lanes, {isZero(0), isZero(1)});
}

std::optional<ShufflePlan> planShuffle(const ShuffleRequest& request, uint64_t features) {
  return Planner(request, features).run(request.mask);
}

}  // namespace passlens::x86
