// Each instruction's effect is written as a mask over the sources 0 and 1, with any immediate read off the wanted mask.
// Binding the two then covers exchanged operands, one operand used twice, and a register of zeros alike.
#include "targets/x86_64/shuffle_matcher.h"

#include <algorithm>

namespace passlens::x86 {

namespace {

constexpr ShuffleStep unary(uint16_t opcode, uint32_t variant = 0, int32_t immediate = -1) {
  return {opcode, static_cast<uint8_t>(variant), kNoOperand, 0, static_cast<int16_t>(immediate)};
}

constexpr ShuffleStep binary(uint16_t opcode, uint32_t variant = 0, int32_t immediate = -1) {
  return {opcode, static_cast<uint8_t>(variant), 0, 1, static_cast<int16_t>(immediate)};
}

// Where the 128 bits that hold a byte start.
constexpr uint32_t baseOf(uint32_t place) {
  return place & 16;
}

}  // namespace

std::optional<ShuffleMatcher::Sides> ShuffleMatcher::bind(const ByteMask& mask, const ByteMask& pattern) {
  Sides sides{kNoOperand, kNoOperand};
  for (uint32_t place = 0; place < mask.size(); ++place) {
    if (mask[place] == kAnyByte || (mask[place] == kZeroByte && pattern[place] == kZeroByte)) {
      continue;
    }
    if (!isTaken(pattern[place]) || (isTaken(mask[place]) && placeOf(mask[place]) != placeOf(pattern[place]))) {
      return std::nullopt;
    }
    PlanValue& side = sides[sourceOf(pattern[place])];
    if (side != kNoOperand && side != sourceOf(mask[place])) {
      return std::nullopt;
    }
    side = sourceOf(mask[place]);
  }
  const PlanValue either = std::min({sides[0], sides[1]}) == kNoOperand ? kZeros : std::min(sides[0], sides[1]);
  return Sides{sides[0] == kNoOperand ? either : sides[0], sides[1] == kNoOperand ? either : sides[1]};
}

PlanValue ShuffleMatcher::add(const ShuffleStep& step) {
  plan_.steps.push_back(step);
  return static_cast<PlanValue>(kFirstStep + plan_.steps.size() - 1);
}

PlanValue ShuffleMatcher::constant(const ByteMask& bytes) {
  ShuffleStep step{kFLoadFixed};
  std::transform(bytes.begin(), bytes.end(), step.bytes.begin(),
                 [](int16_t byte) { return static_cast<uint8_t>(byte); });
  return add(step);
}

ShuffleMatcher::Found ShuffleMatcher::attempt(const ByteMask& mask, const ByteMask& pattern, ShuffleStep step) {
  const std::optional<Sides> sides = bind(mask, pattern);
  if (!sides) {
    return std::nullopt;
  }
  for (PlanValue* operand : {&step.first, &step.second}) {
    *operand = *operand == kNoOperand ? kNoOperand : (*sides)[*operand];
  }
  return add(step);
}

uint32_t ShuffleMatcher::laneAt(const ByteMask& mask, uint32_t width, uint32_t lane, uint32_t span) const {
  for (uint32_t place = 0; place < size_; ++place) {
    if (place % span / width == lane && isTaken(mask[place])) {
      return placeOf(mask[place]) % span / width;
    }
  }
  return lane;
}

ShuffleMatcher::Found ShuffleMatcher::spread(const ByteMask& mask) {
  for (uint32_t width = 8; width != 0 && has(kAvx2); width /= 2) {
    const bool isFloat = isFloat_ && (width == 4 || (width == 8 && size_ == 32));
    if (const Found found = attempt(mask, maskOf([&](uint32_t place) { return place % width; }),
                                    isFloat ? unary(kSpreadFloat, width / 8) : unary(kSpread, floorLog2(width)))) {
      return found;
    }
  }
  return std::nullopt;
}

// The instructions whose immediate has four fields of two bits.
ShuffleMatcher::Found ShuffleMatcher::pickFour(const ByteMask& mask) {
  struct Picker {
    bool isAvailable;
    ShuffleStep step;
    // The four lanes have this width, and start here in each `span` bytes.
    uint32_t width;
    uint32_t start = 0;
    uint32_t span = 16;
  };
  const Picker pickers[] = {
      {isFloat_ && has(kAvx), unary(kPermuteFloats), 4},
      {hasIntegers(), unary(kPermute), 4},
      {true, binary(kShuffle), 4},
      {hasIntegers(), unary(kPermuteLowWords), 2},
      {hasIntegers(), unary(kPermuteHighWords), 2, 8},
      {size_ == 32 && has(kAvx2), unary(isFloat_ ? kPermuteDoubles : kPermuteQuarters), 8, 0, 32},
  };
  for (Picker picker : pickers) {
    uint32_t lanes[4];
    picker.step.immediate = 0;
    for (uint32_t lane = 0; lane < 4; ++lane) {
      lanes[lane] = laneAt(mask, picker.width, lane + (picker.start / picker.width), picker.span) % 4;
      picker.step.immediate = static_cast<int16_t>(picker.step.immediate | (lanes[lane] << (lane * 2)));
    }
    const ByteMask pattern = maskOf([&](uint32_t place) {
      const uint32_t lane = (place % picker.span - picker.start) / picker.width;
      const uint32_t first = place - (place % picker.span) + picker.start;
      return lane >= 4 ? byteOf(0, place)
                       : byteOf(picker.step.opcode == kShuffle ? lane / 2 : 0,
                                first + (lanes[lane] * picker.width) + (place % picker.width));
    });
    if (const Found found = picker.isAvailable ? attempt(mask, pattern, picker.step) : Found()) {
      return found;
    }
  }
  return std::nullopt;
}

ShuffleMatcher::Found ShuffleMatcher::interleave(const ByteMask& mask) {
  for (uint32_t width = 8; width >= (hasIntegers() ? 1 : 4); width /= 2) {
    for (uint32_t half = 0; half < 2; ++half) {
      const ByteMask pattern = maskOf([&](uint32_t place) {
        const uint32_t lane = place % 16 / width;
        return byteOf(lane % 2, baseOf(place) + (half * 8) + (lane / 2 * width) + (place % width));
      });
      const ShuffleStep step = isFloat_ && width >= 4
                                   ? binary(half == 0 ? kInterleaveLowFloats : kInterleaveHighFloats, 2 + (width / 8))
                                   : binary(half == 0 ? kInterleaveLow : kInterleaveHigh, floorLog2(width));
      if (const Found found = attempt(mask, pattern, step)) {
        return found;
      }
    }
  }
  return std::nullopt;
}

ShuffleMatcher::Found ShuffleMatcher::shift(const ByteMask& mask) {
  const auto first = static_cast<uint32_t>(std::find_if(mask.begin(), mask.end(), isTaken) - mask.begin());
  if (first == mask.size() || !hasIntegers()) {
    return std::nullopt;
  }
  const int32_t distance = static_cast<int32_t>(placeOf(mask[first])) - static_cast<int32_t>(first);
  for (uint32_t width = 2; width <= 16 && distance != 0; width *= 2) {
    const ByteMask pattern = maskOf(
        [&](uint32_t place) { return (place % width) + distance < width ? byteOf(0, place + distance) : kZeroByte; });
    ShuffleStep step = width == 16 ? binary(distance < 0 ? kShiftBytesUp : kShiftBytesDown, 0, std::abs(distance))
                                   : binary(distance < 0 ? kVShl : kVShr, floorLog2(width), std::abs(distance) * 8);
    step.second = kNoOperand;
    if (const Found found = attempt(mask, pattern, step)) {
      return found;
    }
  }
  const uint32_t amount = static_cast<uint32_t>(distance) % 16;
  const ByteMask rotated = maskOf([&](uint32_t place) {
    return byteOf((place % 16) + amount < 16 ? 1 : 0, baseOf(place) + ((place + amount) % 16));
  });
  return has(kSsse3) && amount != 0 ? attempt(mask, rotated, binary(kAlignBytes, 0, static_cast<int32_t>(amount)))
                                    : Found();
}

std::optional<ShuffleStep> ShuffleMatcher::findBlend(const ByteMask& mask) const {
  const PlanValue first =
      sourceOf(*std::find_if(mask.begin(), mask.end(), [](int16_t pick) { return pick != kAnyByte; }));
  for (uint32_t width = 4; width >= (hasIntegers() ? 2 : 4) && has(kSse41); width /= 2) {
    uint32_t bits = 0;
    for (uint32_t place = 0; place < size_; ++place) {
      bits |= mask[place] != kAnyByte && sourceOf(mask[place]) != first ? 1U << (place / width % 8) : 0;
    }
    if (const std::optional<Sides> sides =
            bind(mask, maskOf([&](uint32_t place) { return byteOf((bits >> (place / width % 8)) & 1, place); }))) {
      const uint16_t opcode = width == 2 ? kBlendWords : has(kAvx2) && !isFloat_ ? kBlendInts : kBlendFloats;
      return ShuffleStep{opcode, 0, (*sides)[0], (*sides)[1], static_cast<int16_t>(bits)};
    }
  }
  for (uint32_t width = 8; width >= 4 && size_ == 16; width /= 2) {
    if (const std::optional<Sides> sides =
            bind(mask, maskOf([&](uint32_t place) { return byteOf(place < width ? 1 : 0, place); }))) {
      return ShuffleStep{kMergeLow, static_cast<uint8_t>(width / 8), (*sides)[0], (*sides)[1]};
    }
  }
  return std::nullopt;
}

ShuffleMatcher::Found ShuffleMatcher::keepInPlace(const ByteMask& mask) {
  const ByteMask lowHalf = maskOf([&](uint32_t place) { return place < size_ / 2 ? byteOf(0, place) : kZeroByte; });
  if (const Found found = attempt(mask, lowHalf, unary(size_ == 16 ? kKeepLowQuarter : kKeepLowHalf))) {
    return found;
  }
  if (const std::optional<ShuffleStep> blend = findBlend(mask)) {
    return add(*blend);
  }
  const PlanValue first = sourceOf(*std::find_if(mask.begin(), mask.end(), isTaken));
  const auto isFirst = [&](uint32_t place) { return mask[place] == kAnyByte || sourceOf(mask[place]) == first; };
  const std::optional<Sides> sides =
      bind(mask, maskOf([&](uint32_t place) { return byteOf(isFirst(place) ? 0 : 1, place); }));
  if (!sides || ((*sides)[1] != kZeros && (!has(kAvx) || !hasIntegers()))) {
    return std::nullopt;
  }
  if ((*sides)[1] != kZeros) {
    const PlanValue chosen = constant(maskOf([&](uint32_t place) { return isFirst(place) ? 0 : 0xff; }));
    return add({kBlendBytesBy, 0, first, (*sides)[1], -1, chosen});
  }
  const PlanValue kept = constant(maskOf([&](uint32_t place) { return mask[place] == kZeroByte ? 0 : 0xff; }));
  return add({isFloat_ ? kFAnd : kVAnd, 0, (*sides)[0], kept});
}

ShuffleMatcher::Found ShuffleMatcher::moveHalves(const ByteMask& mask) {
  if (size_ != 32) {
    return std::nullopt;
  }
  const uint32_t halves[] = {laneAt(mask, 16, 0, 32), laneAt(mask, 16, 1, 32)};
  const ByteMask pattern =
      maskOf([&](uint32_t place) { return byteOf(place / 16, (halves[place / 16] * 16) + (place % 16)); });
  const uint32_t variant = isFloat_ ? 0 : 1;
  return attempt(mask, pattern,
                 halves[0] + halves[1] == 0
                     ? binary(kInsertHalf, variant, 1)
                     : binary(kPermuteHalves, variant, static_cast<int32_t>(0x20 + halves[0] + (halves[1] * 16))));
}

// The instructions that take their choices from a register.
ShuffleMatcher::Found ShuffleMatcher::pickByTable(const ByteMask& mask) {
  const auto chosen = [&](uint32_t place) { return laneAt(mask, 4, place / 4, 32); };
  if (size_ == 32 && has(kAvx2)) {
    if (const std::optional<Sides> sides =
            bind(mask, maskOf([&](uint32_t place) { return (chosen(place) * 4) + (place % 4); }))) {
      const PlanValue table = constant(maskOf([&](uint32_t place) { return place % 4 == 0 ? chosen(place) : 0; }));
      return add({isFloat_ ? kPermuteAllFloats : kPermuteAllInts, 0, table, (*sides)[0]});
    }
  }
  const std::optional<Sides> sides =
      bind(mask, maskOf([&](uint32_t place) {
             return isTaken(mask[place]) ? byteOf(0, baseOf(place) + (placeOf(mask[place]) % 16)) : kZeroByte;
           }));
  if (!sides || !has(kSsse3) || !hasIntegers()) {
    return std::nullopt;
  }
  const PlanValue table =
      constant(maskOf([&](uint32_t place) { return isTaken(mask[place]) ? placeOf(mask[place]) % 16 : 0x80; }));
  return add({kPermuteBytes, 0, (*sides)[0], table});
}

ShuffleMatcher::Found ShuffleMatcher::single(const ByteMask& mask) {
  if (const std::optional<Sides> sides = bind(mask, maskOf([](uint32_t place) { return place; }))) {
    return (*sides)[0];
  }
  // Of two instructions that serve, the one that needs no register of zeros and no copy is better.
  const bool hasZeros = std::find(mask.begin(), mask.end(), kZeroByte) != mask.end();
  const PlanValue first = sourceOf(*std::find_if(mask.begin(), mask.end(), isTaken));
  const bool isUnary =
      std::all_of(mask.begin(), mask.end(), [&](int16_t pick) { return pick == kAnyByte || sourceOf(pick) == first; });
  using Matcher = Found (ShuffleMatcher::*)(const ByteMask&);
  const Matcher matchers[] = {&ShuffleMatcher::spread,
                              hasZeros  ? &ShuffleMatcher::shift
                              : isUnary ? &ShuffleMatcher::pickFour
                                        : &ShuffleMatcher::interleave,
                              &ShuffleMatcher::keepInPlace,
                              &ShuffleMatcher::interleave,
                              &ShuffleMatcher::pickFour,
                              &ShuffleMatcher::shift,
                              &ShuffleMatcher::moveHalves,
                              &ShuffleMatcher::pickByTable};
  for (const Matcher matcher : matchers) {
    if (const Found found = (this->*matcher)(mask)) {
      return found;
    }
  }
  return std::nullopt;
}

}  // namespace passlens::x86
