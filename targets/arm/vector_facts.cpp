#include "targets/arm/vector_facts.h"

#include <algorithm>

#include "core/machine/select/patterns.h"

namespace passlens::arm {

namespace {

// A comparison's result counts as the mask that it becomes.
uint32_t laneBytesOf(const Function& function, ValueId value) {
  const TypeId type = function.type(value);
  return function.types().isVector(type) ? std::max(16 / function.types().lanes(type), 1U) : 16;
}

// Whether the value fills a register, or is a comparison of those that do.
bool isWhole(const Function& function, ValueId value) {
  const TypeId type = function.type(isComparison(function.opcode(value)) ? function.operand(value, 0) : value);
  return function.types().isVector(type) && function.layout().sizeInBits(type) == 128;
}

ByteSet bytesOfLane(uint32_t lane, uint32_t laneBytes) {
  return lane * laneBytes < 16 ? static_cast<ByteSet>(lowMask(laneBytes) << (lane * laneBytes)) : 0;
}

// Lane N of the result is made of lane `first + N` of the operand.
ByteSet mapLanes(ByteSet demanded, uint32_t resultBytes, uint32_t operandBytes, int32_t first) {
  ByteSet mapped = 0;
  for (uint32_t lane = 0; lane < 16 / resultBytes; ++lane) {
    if ((demanded & bytesOfLane(lane, resultBytes)) != 0 && static_cast<int32_t>(lane) + first >= 0) {
      mapped |= bytesOfLane(static_cast<uint32_t>(static_cast<int32_t>(lane) + first), operandBytes);
    }
  }
  return mapped;
}

bool isAmong(Intrinsic intrinsic, std::initializer_list<Intrinsic> candidates) {
  return std::ranges::find(candidates, intrinsic) != candidates.end();
}

}  // namespace

ByteMask byteMaskOf(const Function& function, ValueId shuffle, ByteSet demanded) {
  const ShuffleMask lanes = shuffleMask(function, shuffle);
  const uint32_t laneBytes = 16 / lanes.size();
  ByteMask mask{};
  for (uint32_t byte = 0; byte < 16; ++byte) {
    const int32_t lane = lanes[byte / laneBytes];
    const bool matters =
        lane >= 0 && ((demanded >> byte) & 1) != 0 &&
        !function.constants().isUndefOrPoison(function.operand(shuffle, static_cast<uint32_t>(lane) / lanes.size()));
    mask[byte] =
        matters ? static_cast<int8_t>((static_cast<uint32_t>(lane) * laneBytes) + (byte % laneBytes)) : int8_t{-1};
  }
  return mask;
}

std::optional<uint64_t> ConstantBytes::splat(uint32_t laneBytes, ByteSet wanted) const {
  uint64_t number = 0;
  uint32_t seen = 0;
  for (uint32_t byte = 0; byte < 16; ++byte) {
    const uint32_t place = byte % laneBytes;
    if ((((known & wanted) >> byte) & 1) == 0) {
      continue;
    }
    if (((seen >> place) & 1) != 0 && ((number >> (place * 8)) & 0xff) != bytes[byte]) {
      return std::nullopt;
    }
    seen |= 1U << place;
    number |= uint64_t{bytes[byte]} << (place * 8);
  }
  return number;
}

std::optional<ConstantBytes> constantBytesOf(const Function& function, ValueId value) {
  value = function.opcode(value) == Opcode::Bitcast ? function.operand(value, 0) : value;
  if (!isConstant(value)) {
    return std::nullopt;
  }
  ConstantStore& constants = function.constants();
  const TypeStore& types = function.types();
  const TypeId type = function.type(value);
  const uint32_t laneBytes = types.bits(types.scalar(type)) / 8;
  if (laneBytes == 0 || laneBytes * types.lanes(type) > 16) {
    return std::nullopt;
  }
  ConstantBytes result;
  for (uint32_t lane = 0; lane < types.lanes(type); ++lane) {
    const ValueId part = types.isVector(type) ? constants.part(value, lane) : value;
    if (!part || !isPartlessKind(constants.kind(part))) {
      return std::nullopt;
    }
    for (uint32_t byte = 0; byte < laneBytes && isNumberKind(constants.kind(part)); ++byte) {
      result.bytes[(lane * laneBytes) + byte] = static_cast<uint8_t>(constants.bits(part).extract(byte * 8, 8).low64());
    }
    result.known |= constants.isUndefOrPoison(part) ? 0 : bytesOfLane(lane, laneBytes);
  }
  return result;
}

// A user that has not been met yet still demands everything.
void DemandedBytes::find(const Function& function, std::span<const BlockId> order) {
  demands_.assign(function.valueLimit(), kAllBytes);
  for (size_t position = order.size(); position-- > 0;) {
    for (ValueId value = function.terminator(order[position]); value; value = function[value].previous) {
      if (!isWhole(function, value)) {
        continue;
      }
      ByteSet demanded = 0;
      for (const ValueId user : function.users(value)) {
        demanded |= through(function, user, value);
      }
      demands_[value.index] = demanded;
    }
  }
}

ByteSet DemandedBytes::through(const Function& function, ValueId user, ValueId value) const {
  using enum Intrinsic;
  const Opcode opcode = function.opcode(user);
  const ConstantStore& constants = function.constants();
  const uint32_t operandBytes = laneBytesOf(function, value);
  const auto chosenLane = [&](uint32_t index) {
    const ValueId lane = function.operand(user, index);
    return constants.isSmallInteger(lane)
               ? bytesOfLane(constants.unsignedValue(lane) % (16 / operandBytes), operandBytes)
               : bytesOfLane(0, operandBytes);
  };
  if (opcode == Opcode::ExtractElement) {
    return chosenLane(1);
  }
  if (!isWhole(function, user)) {
    return kAllBytes;
  }
  const ByteSet demanded = of(user);
  if (opcode == Opcode::Bitcast || opcode == Opcode::Freeze || opcode == Opcode::InsertElement) {
    return opcode == Opcode::InsertElement ? demanded & static_cast<ByteSet>(~chosenLane(2)) : demanded;
  }
  if (opcode == Opcode::ShuffleVector) {
    ByteSet read = 0;
    for (const int8_t byte : byteMaskOf(function, user, demanded)) {
      read |= byte >= 0 && function.operand(user, byte / 16) == value ? bytesOfLane(byte % 16, 1) : 0;
    }
    return read;
  }
  const uint32_t resultBytes = laneBytesOf(function, user);
  const auto resultLanes = static_cast<int32_t>(16 / resultBytes);
  const Intrinsic intrinsic = function.intrinsic(user);
  if (isAmong(intrinsic, {ZExtHigh, SExtHigh, UMulWideHigh, SMulWideHigh, ConvertHigh})) {
    return mapLanes(demanded, resultBytes, operandBytes, resultLanes);
  }
  if (isAmong(intrinsic, {PackSigned, PackUnsigned, PackSignedToUnsigned})) {
    return mapLanes(function.callArgument(user, 0) == value ? demanded : 0, resultBytes, operandBytes, 0) |
           mapLanes(function.callArgument(user, 1) == value ? demanded : 0, resultBytes, operandBytes,
                    -resultLanes / 2);
  }
  if (isAmong(intrinsic, {UAddNeighbours, SAddNeighbours, UDot, SDot})) {
    return mapLanes(demanded, resultBytes, resultBytes, 0);
  }
  const bool isLanewise = isCall(opcode)
                              ? isArithmeticIntrinsic(intrinsic) ||
                                    isAmong(intrinsic, {UAverage, SAverage, UHalvingAdd, SHalvingAdd, UDifference,
                                                        SDifference, Blend, ZExtLow, SExtLow, UMulWideLow, SMulWideLow,
                                                        ConvertLow, ConvertNarrow, FromHalves, ToHalves})
                              : isPure(opcode) && opcode != Opcode::Phi;
  return isLanewise ? mapLanes(demanded, resultBytes, operandBytes, 0) : kAllBytes;
}

}  // namespace passlens::arm
