// Shuffles are matched byte by byte, so that each may be done at any size of lane that fits. What no instruction of its
// own does is a table lookup.
#include <algorithm>

#include "targets/arm/selector.h"

namespace passlens::arm {

namespace {

// `expected` gives the byte of the two operands for each of the result. Those past `width` must not matter.
template <typename Expected>
bool matchesBytes(const ByteMask& mask, uint32_t width, Expected expected) {
  for (uint32_t byte = 0; byte < 16; ++byte) {
    if (mask[byte] >= 0 && (byte >= width || static_cast<uint32_t>(mask[byte]) != expected(byte))) {
      return false;
    }
  }
  return true;
}

// Which of the shuffle's operands are the instruction's first and second.
constexpr std::array<uint32_t, 2> kOrders[] = {{0, 1}, {1, 0}, {0, 0}, {1, 1}};

// The byte of `zip`, `uzp` or `trn`, in operands of `width` bytes that lie one after the other.
uint32_t permutedByte(uint16_t machineOpcode, uint32_t variant, uint32_t laneBytes, uint32_t width, uint32_t byte) {
  const uint32_t count = width / laneBytes;
  const uint32_t lane = byte / laneBytes;
  const uint32_t source = machineOpcode == kVUnzip ? (lane * 2) + variant
                          : machineOpcode == kVZip ? (variant * count / 2) + (lane / 2) + (lane % 2 * count)
                                                   : (lane & ~1U) + variant + (lane % 2 * count);
  return (source * laneBytes) + (byte % laneBytes);
}

// The size and number of the lane that every lane is.
std::optional<std::pair<uint8_t, uint32_t>> findSplat(const ByteMask& mask) {
  const auto highest = static_cast<uint32_t>(*std::ranges::max_element(mask));
  for (uint8_t lane = 0; lane < 4; ++lane) {
    if (matchesBytes(mask, 16, [&](uint32_t byte) { return (highest >> lane << lane) + (byte & lowMask(lane)); })) {
      return std::pair(lane, highest >> lane);
    }
  }
  return std::nullopt;
}

// The lane that the bytes from `first` on are, in order: -1 if any will do, and nothing if they are none.
std::optional<int32_t> wholeLane(const ByteMask& mask, uint32_t first, uint32_t laneBytes) {
  int32_t lane = -1;
  for (uint32_t byte = 0; byte < laneBytes; ++byte) {
    const int8_t source = mask[first + byte];
    if (source >= 0 &&
        (source % laneBytes != byte || (lane >= 0 && lane != static_cast<int32_t>(source / laneBytes)))) {
      return std::nullopt;
    }
    lane = source >= 0 ? static_cast<int32_t>(source / laneBytes) : lane;
  }
  return lane;
}

}  // namespace

// Both operands may be one value.
ByteMask ArmSelector::maskOf(ValueId shuffle) {
  ByteMask mask = byteMaskOf(function(), shuffle, demanded(shuffle));
  for (int8_t& byte : mask) {
    byte = byte >= 16 && operand(shuffle, 0) == operand(shuffle, 1) ? static_cast<int8_t>(byte - 16) : byte;
  }
  return mask;
}

// One of `rev`, `ext`, `zip`, `uzp` and `trn`.
ArmSelector::Computation ArmSelector::describePermutation(ValueId shuffle, const ByteMask& mask) {
  for (const uint32_t width : {8U, 16U}) {
    const uint8_t half = width == 8 ? kHalfWidth : 0;
    for (const auto [first, second] : kOrders) {
      const auto matches = [&](auto expected) {
        return matchesBytes(mask, width, [&](uint32_t byte) {
          const uint32_t source = expected(byte);
          return (source < width ? first * 16 : second * 16) + (source % width);
        });
      };
      const SmallVector<ValueId, 3> both{operand(shuffle, first), operand(shuffle, second)};
      for (uint32_t start = 1; start < width; ++start) {
        if (matches([&](uint32_t byte) { return start + byte; })) {
          // An operand that it does not read need not be made.
          const bool readsSecond = std::ranges::any_of(
              mask, [&](int8_t byte) { return byte >= 0 && static_cast<uint32_t>(byte / 16) == second; });
          const bool readsFirst = std::ranges::any_of(
              mask, [&](int8_t byte) { return byte >= 0 && static_cast<uint32_t>(byte / 16) == first; });
          return {kVExtract, half, {both[readsFirst ? 0 : 1], both[readsSecond ? 1 : 0]}, start};
        }
      }
      for (uint32_t lane = 0; lane < 3 && first == second; ++lane) {
        for (uint32_t group = 2U << lane; group <= 8; group *= 2) {
          if (matches([&](uint32_t byte) { return byte ^ (group - (1U << lane)); })) {
            return {kVReverse, static_cast<uint8_t>(lane | half), {both[0]}, group * 8};
          }
        }
      }
    }
  }
  return describeInterleaving(shuffle, mask);
}

ArmSelector::Computation ArmSelector::describeInterleaving(ValueId shuffle, const ByteMask& mask) {
  const auto reads = [&](uint32_t source) {
    return std::ranges::any_of(mask,
                               [&](int8_t byte) { return byte >= 0 && static_cast<uint32_t>(byte / 16) == source; });
  };
  for (const uint32_t width : {8U, 16U}) {
    for (const auto [first, second] : kOrders) {
      for (uint32_t lane = width == 8 || !is64Bit_ ? 3 : 4; lane-- > 0 && reads(first) && reads(second);) {
        for (uint32_t choice = 0; choice < 6; ++choice) {
          const auto machineOpcode = static_cast<uint16_t>(kVZip + (choice / 2));
          const auto expected = [&](uint32_t byte) {
            const uint32_t source = permutedByte(machineOpcode, choice % 2, 1U << lane, width, byte);
            return (source < width ? first * 16 : second * 16) + (source % width);
          };
          if (matchesBytes(mask, width, expected)) {
            return {machineOpcode,
                    static_cast<uint8_t>(lane | (width == 8 ? kHalfWidth : 0)),
                    {operand(shuffle, first), operand(shuffle, second)},
                    (choice % 2) + 1};
          }
        }
      }
    }
  }
  return {};
}

// An earlier shuffle of the block that wants the other result of the same instruction; no id if there is none.
ValueId ArmSelector::findTwin(ValueId shuffle, const Computation& own) {
  constexpr uint32_t kFarthest = 48;
  ValueId other = shuffle;
  for (uint32_t distance = 0; distance < kFarthest; ++distance) {
    other = function()[other].previous;
    if (!other) {
      break;
    }
    if (opcode(other) == Opcode::ShuffleVector && operand(other, 0) == operand(shuffle, 0) &&
        operand(other, 1) == operand(shuffle, 1)) {
      const Computation twin = describeInterleaving(other, maskOf(other));
      if (twin.opcode == own.opcode && twin.shape == own.shape && twin.inputs[0] == own.inputs[0] &&
          twin.inputs[1] == own.inputs[1] && twin.immediate != own.immediate) {
        return other;
      }
    }
  }
  return {};
}

// ARMv7 makes both results at once, in place of the operands. The earlier of two twins does the work for both.
void ArmSelector::emitInterleaving(ValueId shuffle, const Computation& computation) {
  const Register promised = companions_.lookup(pairKey(shuffle.index, 0));
  if (const ValueId twin = promised ? ValueId() : findTwin(shuffle, computation);
      twin && !companions_.lookup(pairKey(twin.index, 0))) {
    const Register shared = vector();
    companions_[pairKey(twin.index, 0)] = shared;
    use(twin);
    copy(result(shuffle), shared);
    return;
  }
  Register both[] = {result(shuffle), promised ? promised : vector()};
  if (computation.immediate == 2) {
    std::swap(both[0], both[1]);
  }
  copy(both[0], useVector(computation.inputs[0]));
  copy(both[1], useVector(computation.inputs[1]));
  // Two words in 64 bits can only be transposed, which is the same.
  const bool isPair = computation.shape == (2 | kHalfWidth);
  emitVector(isPair ? uint16_t{kVTransposeBoth} : static_cast<uint16_t>(computation.opcode + kVZipBoth - kVZip),
             computation.shape, {both[0], both[1]});
}

// The even or the odd lanes are the low or the high halves of wider ones.
bool ArmSelector::selectTruncation(ValueId shuffle, const ByteMask& mask) {
  const bool isShort = std::all_of(mask.begin() + 8, mask.end(), [](int8_t byte) { return byte < 0; });
  for (uint32_t choice = 0; choice < 6; ++choice) {
    const auto lane = static_cast<uint8_t>(2 - (choice / 2));
    const bool isOdd = choice % 2 != 0;
    if (!matchesBytes(mask, 16,
                      [&](uint32_t byte) { return permutedByte(kVUnzip, choice % 2, 1U << lane, 16, byte); })) {
      continue;
    }
    const auto half = [&](uint32_t side) {
      const auto shape = static_cast<uint8_t>(lane | (side == 1 ? kUpperHalf : 0));
      return isOdd ? Computation{kVShrNarrow, shape, {operand(shuffle, side)}, 8 << lane}
                   : describeNarrowing(kVNarrow, shape, operand(shuffle, side));
    };
    const Computation low = half(0);
    const Computation high = isShort ? low : half(1);
    const auto takesHigh = [&](const Computation& part) {
      return part.opcode == kVShrNarrow && part.immediate == 8 << lane;
    };
    const bool isPlain = (low.opcode == kVNarrow && high.opcode == kVNarrow) || (takesHigh(low) && takesHigh(high));
    if (isPlain && !isShort) {
      const Computation unzip{kVUnzip, lane, {low.inputs[0], high.inputs[0]}, takesHigh(low) ? 2 : 1};
      if (is64Bit_) {
        emitComputation(result(shuffle), unzip);
        return true;
      }
      if (findTwin(shuffle, unzip)) {
        return false;
      }
    }
    emitComputation(result(shuffle), low);
    if (!isShort) {
      emitComputation(result(shuffle), high);
    }
    return true;
  }
  return false;
}

// Two halves, of which the upper may be narrowed straight into its place.
bool ArmSelector::selectHalves(ValueId shuffle, const ByteMask& mask) {
  const std::optional<int32_t> lanes[] = {wholeLane(mask, 0, 8), wholeLane(mask, 8, 8)};
  if (!lanes[0] || !lanes[1]) {
    return false;
  }
  const auto halfAt = [&](int32_t lane) {
    return lane < 0 ? Operand() : Operand(useVector(operand(shuffle, static_cast<uint32_t>(lane) / 2))).with(lane % 2);
  };
  if (*lanes[0] % 2 == 0 && *lanes[1] % 2 == 0) {
    const ValueId upper = operand(shuffle, static_cast<uint32_t>(*lanes[1]) / 2);
    const Half half = lowHalfOf(upper);
    Computation narrowing = half.isUpper || !isSoleSource(upper) ? Computation() : describeCall(half.source);
    if (narrowing.inputs.size() == 2 && !shortResultOf(half.source).first && isNarrowing(narrowing.opcode)) {
      // The low half of a pack.
      narrowing = describeNarrowing(narrowing.opcode, narrowing.shape, narrowing.inputs[0]);
    }
    if (isNarrowing(narrowing.opcode) && canAbsorb(half.source, Opcode::Call)) {
      copy(result(shuffle), halfAt(*lanes[0]).asRegister());
      narrowing.shape |= kUpperHalf;
      emitComputation(result(shuffle), narrowing);
      return true;
    }
  }
  const bool isRotation = *lanes[0] % 2 == 1 && *lanes[1] % 2 != 1;
  if ((is64Bit_ || isRotation) && describePermutation(shuffle, mask).opcode != 0) {
    return false;
  }
  const Operand low = halfAt(*lanes[0]);
  emitHalves(result(shuffle), low, halfAt(*lanes[1]));
  return true;
}

// All lanes but one are in their places in an operand.
bool ArmSelector::selectLaneMove(ValueId shuffle, const ByteMask& mask) {
  for (uint32_t choice = 0; choice < 6 && is64Bit_; ++choice) {
    const uint32_t kept = choice % 2;
    const uint32_t laneBytes = 4U >> (choice / 2);
    const uint32_t count = 16 / laneBytes;
    std::vector<std::pair<uint32_t, int32_t>> moves;
    for (uint32_t lane = 0; lane < count; ++lane) {
      const int32_t source = wholeLane(mask, lane * laneBytes, laneBytes).value_or(INT32_MAX);
      if (source >= 0 && static_cast<uint32_t>(source) != (kept * count) + lane) {
        moves.emplace_back(lane, source);
      }
    }
    if (moves.size() == 1 && moves[0].second != INT32_MAX) {
      const auto source = static_cast<uint32_t>(moves[0].second);
      const Register from = useVector(operand(shuffle, source / count));
      copy(result(shuffle), useVector(operand(shuffle, kept)));
      emitVector(kMoveLane, static_cast<uint8_t>(floorLog2(laneBytes)),
                 {Operand(result(shuffle)).with(static_cast<uint8_t>(moves[0].first)),
                  Operand(from).with(static_cast<uint8_t>(source % count))});
      return true;
    }
  }
  return false;
}

// ARMv7 looks up 64 bits at a time. `count` is of the table's 64-bit parts.
void ArmSelector::emitLookup(Register to, bool keeps, bool isShort, Register indices, std::span<const Register> table,
                             uint32_t count) {
  for (uint32_t part = 0; part < (is64Bit_ || isShort ? 1 : 2); ++part) {
    Operands operands{to, indices, Operand::immediate(count)};
    for (const Register source : table) {
      operands.push_back(source);
    }
    MachineInstruction& made = emit(keeps ? kLookupInto : kLookup, 16, operands);
    made.condition = isShort ? kHalfWidth : part == 1 ? kUpperHalf : 0;
    code().operands(made)[0].role = keeps || part == 1 ? Role::Update : Role::Define;
  }
}

// Bytes that stay in their places are a blend. Otherwise each operand that is not zero is looked up in turn.
void ArmSelector::selectLookup(ValueId shuffle, const ByteMask& mask) {
  const bool isShort = demanded(shuffle) <= kLowBytes;
  const auto constantOf = [&](auto byteAt) {
    SmallVector<ValueId, 16> bytes;
    for (uint32_t byte = 0; byte < 16; ++byte) {
      bytes.push_back(constants().integer(kI8, byteAt(byte)));
    }
    return constants().aggregate(types().vector(kI8, 16), bytes);
  };
  bool isBlend = true;
  for (uint32_t byte = 0; byte < 16; ++byte) {
    isBlend &= mask[byte] < 0 || static_cast<uint32_t>(mask[byte] % 16) == byte;
  }
  if (isBlend) {
    const ValueId firsts = constantOf([&](uint32_t byte) { return mask[byte] < 16 ? 0xffU : 0U; });
    emitBlend(result(shuffle), isShort ? kHalfWidth : 0, firsts, operand(shuffle, 0), operand(shuffle, 1));
    return;
  }
  bool keeps = false;
  for (uint32_t source = 0; source < 2; ++source) {
    const auto isOwn = [&](int8_t byte) { return byte >= 0 && static_cast<uint32_t>(byte / 16) == source; };
    const bool isZero = constants().isZero(operand(shuffle, source)) &&
                        (source == 0 ? !std::ranges::all_of(mask, [](int8_t byte) { return byte < 16; }) : keeps);
    if (!isZero && std::ranges::any_of(mask, isOwn)) {
      const Register table = useVector(operand(shuffle, source));
      const Register indices =
          use(constantOf([&](uint32_t byte) { return isOwn(mask[byte]) ? mask[byte] % 16U : 0xffU; }));
      emitLookup(result(shuffle), std::exchange(keeps, true), isShort, indices, {&table, 1}, 2);
    }
  }
}

void ArmSelector::selectShuffle(ValueId shuffle) {
  const ByteMask mask = maskOf(shuffle);
  const Register to = result(shuffle);
  if (companions_.lookup(pairKey(shuffle.index, 0))) {
    emitInterleaving(shuffle, describeInterleaving(shuffle, mask));
    return;
  }
  for (uint32_t source = 0; source < 2; ++source) {
    if (matchesBytes(mask, 16, [&](uint32_t byte) { return (source * 16) + byte; })) {
      copy(to, useVector(operand(shuffle, source)));
      return;
    }
    if (matchesBytes(mask, 16,
                     [&](uint32_t byte) { return (source * 16) + (byte ^ (16 - (1U << laneSizeOf(shuffle)))); }) &&
        laneSizeOf(shuffle) < 3 && describePermutation(shuffle, mask).opcode == 0) {
      const Register reversed = emitVector(kVReverse, laneSizeOf(shuffle),
                                           {vector(), useVector(operand(shuffle, source)), Operand::immediate(64)});
      emitVector(kVExtract, 0, {to, reversed, reversed, Operand::immediate(8)});
      return;
    }
  }
  const auto splat = findSplat(mask);
  if (splat && (is64Bit_ || splat->first < 3 || demanded(shuffle) > kLowBytes)) {
    const uint32_t count = 16U >> splat->first;
    selectSplat(shuffle, operand(shuffle, splat->second / count), splat->first, splat->second % count);
    return;
  }
  if (selectHalves(shuffle, mask) || selectTruncation(shuffle, mask)) {
    return;
  }
  const Computation permutation = describePermutation(shuffle, mask);
  if (!is64Bit_ && permutation.opcode >= kVZip) {
    emitInterleaving(shuffle, permutation);
  } else if (permutation.opcode != 0) {
    emitComputation(to, permutation);
  } else if (!selectLaneMove(shuffle, mask)) {
    selectLookup(shuffle, mask);
  }
}

}  // namespace passlens::arm
