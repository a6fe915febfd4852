// Lanes and halves of vectors, as they come from scalars and memory and go there; and constant vectors.
#include "targets/arm/selector.h"

namespace passlens::arm {

namespace {

// Whether `movi` can put it in a lane: one byte anywhere, perhaps with ones below it, or bytes of all zeros or ones.
bool isShortLane(uint64_t value, uint32_t laneBytes) {
  bool isByteMask = true;
  for (uint32_t shift = 0; shift < laneBytes * 8; shift += 8) {
    const uint64_t rest = value & ~(uint64_t{0xff} << shift);
    if (laneBytes < 8 && (rest == 0 || (laneBytes == 4 && shift < 24 && rest == lowMask(shift)))) {
      return true;
    }
    isByteMask &= (((value >> shift) + 1) & 0xfe) == 0;
  }
  return laneBytes == 8 && isByteMask;
}

}  // namespace

ValueId ArmSelector::withoutBitcasts(ValueId value) const {
  while ((opcode(value) == Opcode::Bitcast || opcode(value) == Opcode::Freeze) &&
         !types().isInteger(typeOf(operand(value, 0)))) {
    value = operand(value, 0);
  }
  return value;
}

bool ArmSelector::isSoleSource(ValueId value) const {
  for (const ValueId source = withoutBitcasts(value); value != source; value = operand(value, 0)) {
    if (!function().hasOneUse(value)) {
      return false;
    }
  }
  return isAbsorbable(value);
}

// The call of a processor's intrinsic that the value is a 64-bit result of, and which.
std::pair<ValueId, uint32_t> ArmSelector::shortResultOf(ValueId value) const {
  const bool isMember = opcode(value) == Opcode::ExtractValue;
  const ValueId call = isMember ? operand(value, 0) : value;
  if (function().intrinsic(call) != Intrinsic::Unknown || !types().isVector(typeOf(value)) ||
      bytesOf(typeOf(value)) != 8) {
    return {};
  }
  return {call, isMember ? function().module().indices(function()[value].detail)[0] : 0};
}

// It looks through whatever only moves 64 bits about. The source's other half may be anything.
ArmSelector::Half ArmSelector::lowHalfOf(ValueId value) {
  constexpr uint32_t kDeepest = 4;
  Half half{withoutBitcasts(value)};
  for (uint32_t depth = 0; depth < kDeepest; ++depth) {
    const ValueId source = half.source;
    const Opcode kind = opcode(source);
    if (kind == Opcode::ExtractElement && typeOf(source) == kDouble) {
      half = {withoutBitcasts(operand(source, 0)), laneOf(source) == 1};
    } else if (kind == Opcode::InsertElement && typeOf(operand(source, 1)) == kDouble &&
               laneOf(source) == (half.isUpper ? 1 : 0)) {
      const ValueId inserted = withoutBitcasts(operand(source, 1));
      if (!shortResultOf(inserted).first && opcode(inserted) != Opcode::ExtractElement) {
        break;
      }
      half = {inserted};
    } else if (kind == Opcode::ShuffleVector) {
      const ByteMask mask = byteMaskOf(function(), source, kAllBytes);
      const auto bytes = std::span(mask).subspan(half.isUpper ? 8 : 0, 8);
      bool isRun = bytes[0] % 8 == 0;
      for (int32_t byte = 0; byte < 8; ++byte) {
        isRun &= bytes[static_cast<size_t>(byte)] == bytes[0] + byte || bytes[static_cast<size_t>(byte)] < 0;
      }
      if (!isRun) {
        break;
      }
      half = {withoutBitcasts(operand(source, bytes[0] / 16)), bytes[0] % 16 == 8};
    } else {
      break;
    }
  }
  return half;
}

// A 64-bit result is made in a whole register, and goes to its own only for a user that needs it there.
Register ArmSelector::wholeResult(ValueId call, uint32_t member) {
  const Register own = result(call, member);
  if (code().classOf(own) == kVectorClass) {
    return own;
  }
  Register& whole = companions_[pairKey(call.index, member)];
  whole = whole ? whole : vector();
  return whole;
}

// A vector register that has the value; one of 64 bits is in its low half.
Register ArmSelector::useVector(ValueId value) {
  const bool isShort = bytesOf(typeOf(value)) == 8;
  if (!isShort && demanded(value) > kLowBytes) {
    return use(value);
  }
  if (const std::optional<ConstantBytes> constant = isShort ? constantBytesOf(function(), value) : std::nullopt) {
    uint64_t bits = 0;
    for (uint32_t byte = 0; byte < 8; ++byte) {
      bits |= uint64_t{constant->bytes[byte]} << (byte * 8);
    }
    return use(constants().fromBits(types().vector(kDouble, 2), WideInteger(64, bits)));
  }
  const Half half = lowHalfOf(value);
  if (const auto [call, member] = shortResultOf(half.source); call) {
    return wholeResult(call, member);
  }
  if (!half.isUpper && bytesOf(typeOf(half.source)) == 16) {
    return use(half.source);
  }
  if (!isShort) {
    return use(value);
  }
  const Register moved = vector();
  if (half.isUpper) {
    emitVector(kVExtract, 0, {moved, use(half.source), use(half.source), Operand::immediate(8)});
  } else {
    emit(kMoveLow, 8, {moved, use(value)});
  }
  return moved;
}

bool ArmSelector::materializeShortVector(Register to, ValueId constant) {
  const std::optional<ConstantBytes> bytes =
      target_.cpu.has(kNeon) ? constantBytesOf(function(), constant) : std::nullopt;
  const uint8_t half = code().classOf(to) == kVectorClass ? 0 : kHalfWidth;
  for (uint8_t lane = 0; bytes && lane < 4; ++lane) {
    const uint32_t laneBytes = 1U << lane;
    const std::optional<uint64_t> value = bytes->splat(laneBytes);
    const uint64_t flipped = ~value.value_or(0) & lowMask(laneBytes * 8);
    const int64_t brief = value && (lane == 2 || (lane == 3 && is64Bit_)) ? shortFloat(*value, laneBytes) : 0;
    if (value && (isShortLane(*value, laneBytes) || isShortLane(flipped, laneBytes))) {
      const bool isStraight = isShortLane(*value, laneBytes);
      emitVector(isStraight ? kVImmediate : kVNotImmediate, lane | half,
                 {to, Operand::immediate(static_cast<int64_t>(isStraight ? *value : flipped))});
      return true;
    }
    if (brief != 0) {
      emitVector(kFImmediate, lane | half, {to, Operand::immediate(brief)});
      return true;
    }
  }
  return false;
}

// Only AArch64 lets a lane's address be any that a byte could have, where the processor is strict.
bool ArmSelector::canFoldLaneLoad(ValueId value) const {
  return canFoldLoad(value) &&
         (target_.cpu.has(kUnalignedAccess) || function()[value].alignment() >= bytesOf(typeOf(value)));
}

// Only half of ARMv7's vectors overlap single registers, so a float lane goes by way of one of those.
void ArmSelector::selectExtractElement(ValueId instruction) {
  const ValueId whole = operand(instruction, 0);
  const Register to = result(instruction);
  const uint8_t lane = laneSizeOf(whole);
  const Operand source = Operand(useVector(whole)).with(static_cast<uint8_t>(laneOf(instruction)));
  if (code().classOf(to) == kSingleClass) {
    const uint32_t pair = groupCount_++ % 4;
    const Register single(target_.classes[kSingleClass].order[size_t{pair} * 4]);
    emitVector(kDuplicate, lane | kHalfWidth, {lowVector(pair), source, {single, Role::Define}});
    copy(to, single);
  } else if (code().classOf(to) == kGeneralClass) {
    emitVector(kReadLane, lane, {to, source});
  } else if (source.modifier == 0) {
    emit(kMoveLow, 8, {to, source});
  } else {
    emitVector(kReadFloatLane, lane, {to, source});
  }
}

// A load or a move into the first lane alone clears the others on AArch64.
bool ArmSelector::selectFirstLane(ValueId instruction) {
  const ValueId element = operand(instruction, 1);
  const uint32_t bytes = bytesOf(typeOf(element));
  const std::optional<ConstantBytes> others = constantBytesOf(function(), operand(instruction, 0));
  const auto rest = static_cast<ByteSet>(demanded(instruction) & ~lowMask(bytes));
  const bool isAlone = rest == 0 || (others && (others->known & rest) == 0);
  if (laneOf(instruction) != 0 || !(isAlone || (is64Bit_ && others && others->splat(1, rest) == 0))) {
    return false;
  }
  const Register to = result(instruction);
  const Half half = lowHalfOf(instruction);
  const bool isLoad = canFoldLaneLoad(element);
  if (isLoad && (is64Bit_ || (bytes == 8 && function()[element].alignment() >= 4 &&
                              matchAddress(operand(element, 0), false).offset != 0))) {
    const Address address = addressOf(operand(element, 0), kFLoad, bytes);
    emit(kFLoad, bytes, {to, address.base, address.index}).condition = kHalfWidth;
  } else if (isLoad) {
    MachineInstruction& made = emit(kLoadLane, 16, {to, Operand(use(operand(element, 0))).at()});
    made.condition = laneSizeOf(instruction);
    code().operands(made)[0].role = Role::Define;
  } else if (const auto [call, member] = shortResultOf(half.source); call && (isAlone || is64Bit_)) {
    // Each of AArch64's 64-bit forms clears the upper half.
    copy(to, wholeResult(call, member));
  } else if (is64Bit_ && isGeneral(element) && (bytes >= 4 || isAlone)) {
    emit(kTransfer, std::max(bytes, 4U), {to, use(element)});
  } else if (isAlone && !isGeneral(element) && (is64Bit_ || bytes == 8)) {
    emit(kMoveLow, 8, {to, use(element)});
  } else if (isAlone) {
    emit(kUndefined, 0, {to});
    insertLane(instruction);
  } else {
    return false;
  }
  return true;
}

void ArmSelector::insertLane(ValueId instruction) {
  const ValueId element = operand(instruction, 1);
  const uint8_t lane = laneSizeOf(instruction);
  const Operand to = Operand(result(instruction)).with(static_cast<uint8_t>(laneOf(instruction)));
  const bool isFromLane = opcode(element) == Opcode::ExtractElement;
  if (canFoldLaneLoad(element)) {
    emitVector(kLoadLane, lane, {to, Operand(use(operand(element, 0))).at()});
  } else if (isFromLane && (is64Bit_ || lane == 3)) {
    emitVector(kMoveLane, lane,
               {to, Operand(useVector(operand(element, 0))).with(static_cast<uint8_t>(laneOf(element)))});
  } else if (isGeneral(element)) {
    emitVector(kWriteLane, lane, {to, useOrZero(element)});
  } else if (const auto [call, member] = shortResultOf(withoutBitcasts(element)); call) {
    emitVector(kMoveLane, lane, {to, wholeResult(call, member)});
  } else if (is64Bit_ || lane == 3) {
    emitVector(kMoveLane, lane, {to, use(element)});
  } else {
    const Register carrier = word();
    emit(kTransfer, 4, {carrier, use(element)});
    emitVector(kWriteLane, lane, {to, carrier});
  }
}

void ArmSelector::selectInsertElement(ValueId instruction) {
  if (!selectFirstLane(instruction)) {
    copy(result(instruction), useVector(operand(instruction, 0)));
    insertLane(instruction);
  }
}

bool ArmSelector::selectLaneStore(ValueId store) {
  const ValueId element = operand(store, 0);
  const ValueId pointer = operand(store, 1);
  const uint32_t bytes = bytesOf(typeOf(element));
  const bool isLane = opcode(element) == Opcode::ExtractElement;
  if ((!isLane && !shortResultOf(withoutBitcasts(element)).first) ||
      function()[store].ordering != Ordering::NotAtomic ||
      (!target_.cpu.has(kUnalignedAccess) && function()[store].alignment() < bytes)) {
    return false;
  }
  const Operand source = Operand(useVector(isLane ? operand(element, 0) : element))
                             .with(static_cast<uint8_t>(isLane ? laneOf(element) : 0));
  if (source.modifier == 0 &&
      (is64Bit_ || (bytes == 8 && function()[store].alignment() >= 4 && matchAddress(pointer, false).offset != 0))) {
    const Address address = addressOf(pointer, kFStore, bytes);
    emit(kFStore, bytes, {source, address.base, address.index}).condition = kHalfWidth;
  } else {
    emitVector(kStoreLane, static_cast<uint8_t>(floorLog2(bytes)), {source, Operand(use(pointer)).at()});
  }
  return true;
}

// The lane is taken from where it was before it was inserted.
void ArmSelector::selectSplat(ValueId shuffle, ValueId source, uint8_t lane, uint32_t number) {
  const Register to = result(shuffle);
  const uint8_t shape = lane < 3 && demanded(shuffle) <= kLowBytes ? lane | kHalfWidth : lane;
  const ValueId insertion = withoutBitcasts(source);
  const bool isInserted =
      opcode(insertion) == Opcode::InsertElement && laneSizeOf(insertion) == lane && laneOf(insertion) == number;
  const ValueId element = isInserted ? operand(insertion, 1) : ValueId();
  if (element && isSoleSource(source) && canFoldLaneLoad(element) && (is64Bit_ || lane < 3)) {
    emitVector(kLoadAll, shape, {to, Operand(use(operand(element, 0))).at()});
    return;
  }
  if (element && isGeneral(element) && opcode(element) != Opcode::ExtractElement) {
    emitVector(kDuplicateGeneral, shape, {to, use(element)});
    return;
  }
  const Operand from = !element ? Operand(useVector(source)).with(static_cast<uint8_t>(number))
                       : opcode(element) == Opcode::ExtractElement
                           ? Operand(useVector(operand(element, 0))).with(static_cast<uint8_t>(laneOf(element)))
                           : Operand(use(element));
  if (is64Bit_ || lane < 3) {
    emitVector(kDuplicate, shape, {to, from});
  } else {
    emitHalves(to, from, from);
  }
}

// Each operand is a lane of 64 bits, or none.
void ArmSelector::emitHalves(Register to, Operand low, Operand high) {
  if (low.isRegister() && low.modifier == 0 && code().classOf(low.asRegister()) == kVectorClass) {
    copy(to, low.asRegister());
  } else if (high.modifier == 1) {
    copy(to, high.asRegister());
    high = {};
    if (low.isRegister()) {
      emitVector(kMoveLane, 3, {to, low});
    }
  } else {
    emit(kUndefined, 0, {to});
    if (low.isRegister()) {
      emitVector(kMoveLane, 3, {to, low});
    }
  }
  if (high.isRegister()) {
    emitVector(kMoveLane, 3, {Operand(to).with(1), high});
  }
}

}  // namespace passlens::arm
