// Addresses, constants, loads and stores.
#include "targets/arm/selector.h"

namespace passlens::arm {

int64_t shortFloat(uint64_t bits, uint32_t bytes) {
  const uint32_t fractionBits = bytes == 4 ? 23 : 52;
  const uint32_t signBit = (bytes * 8) - 1;
  const uint64_t bias = lowMask(signBit - fractionBits - 1);
  const uint64_t scale = ((bits & lowMask(signBit)) >> fractionBits) - (bias - 3);
  if (scale > 7 || (bits & lowMask(fractionBits - 4)) != 0) {
    return 0;
  }
  const auto magnitude = static_cast<int64_t>((16 + ((bits >> (fractionBits - 4)) & 15)) << scale);
  return bits >> signBit != 0 ? -magnitude : magnitude;
}

uint16_t ArmSelector::accessOpcode(Register value, bool stores) const {
  const RegisterClassId registerClass = code().classOf(value);
  if (registerClass == kGeneralClass) {
    return stores ? kStore : kLoad;
  }
  return registerClass == kVectorClass ? (stores ? kVStore : kVLoad) : (stores ? kFStore : kFLoad);
}

// An address has an index or an offset, never both.
ArmSelector::Address ArmSelector::addressOf(ValueId pointer, uint16_t machineOpcode, uint32_t size) {
  AddressParts parts = matchAddress(pointer, true);
  if (parts.index && parts.offset != 0 && isInLoop()) {
    parts = matchAddress(pointer, true, 1);
  }
  if (parts.index && parts.offset == 0 && target_.fitsIndex(machineOpcode, size, parts.shift)) {
    const Operand base = Operand(use(parts.base)).at();
    Operand index = widened(parts.index, parts.shift);
    index.flags |= kAddressIndex;
    return {base, index};
  }
  parts = matchAddress(pointer, false);
  if (const FrameObjectId object = frameObjectOf(parts.base)) {
    return {Operand::frame(object).at(parts.offset)};
  }
  // In a loop the whole address is made beforehand.
  if (const GlobalId global = function().module().asGlobal(parts.base);
      global && is64Bit_ && !isInLoop() && isNearby(parts.base) &&
      function().module().globals[global].alignment >= size && parts.offset >= 0 && parts.offset < 1 << 20 &&
      parts.offset % size == 0) {
    const Operand symbol = Operand::symbol(parts.base, static_cast<int32_t>(parts.offset));
    const Register page = word();
    emit(kSymbolPage, 8, {page, symbol});
    return {Operand(page).at(), symbol.asIndex(0)};
  }
  // ARMv7's vectors have no offset, but the peephole pass can make a loop's pointer walk from one to the next.
  if (size == 16 && !is64Bit_ && parts.offset != 0 && opcode(parts.base) == Opcode::Phi) {
    claimScratch();
    return {Operand(use(parts.base)).at(parts.offset)};
  }
  return {target_.fitsOffset(machineOpcode, size, parts.offset) ? Operand(use(parts.base)).at(parts.offset)
                                                                : Operand(use(pointer)).at()};
}

void ArmSelector::materialize(Register to, ValueId constant) {
  const RegisterClassId registerClass = code().classOf(to);
  const uint32_t size = sizeOf(constant);
  if (registerClass == kGeneralClass) {
    if (const std::optional<int64_t> value = integerValue(constant)) {
      emit(kConstant, size, {to, Operand::immediate(*value)});
    } else {
      emit(isNearby(constant) ? kSymbolAddress : kLoadAddress, size, {to, Operand::symbol(constant)});
    }
  } else if (constants().isZero(constant) && registerClass != kSingleClass && target_.cpu.has(kNeon)) {
    emit(kFClear, size, {to});
  } else if (types().isVector(typeOf(constant)) && materializeShortVector(to, constant)) {
    return;
  } else if (const int64_t brief =
                 (typeOf(constant) != kFloat && typeOf(constant) != kDouble) || !target_.cpu.has(kVfp3)
                     ? 0
                     : shortFloat(constants().unsignedValue(constant), size)) {
    emit(kFImmediate, size, {to, Operand::immediate(brief)});
  } else {
    claimScratch();
    emit(registerClass == kVectorClass ? kVConstant : kFConstant, size, {to, pool(constant)});
  }
}

void ArmSelector::takeAddress(Register to, Operand address) {
  emit(address.isRegister() ? kOffset : kFrameAddress, target_.wordBytes, {to, address});
}

void ArmSelector::emitAccess(Register value, Operand address, uint32_t bytes, bool stores) {
  if (address.isRegister() && !target_.fitsOffset(accessOpcode(value, stores), bytes, address.offset)) {
    claimScratch();
  }
  emit(accessOpcode(value, stores), bytes, {value, address});
}

void ArmSelector::copyMemory(Operand to, Register from, uint32_t bytes) {
  constexpr uint32_t kLongestUnrolled = 256;
  if (bytes == 0 || (bytes <= kLongestUnrolled && target_.cpu.has(kUnalignedAccess))) {
    Selector::copyMemory(to, from, bytes);
    return;
  }
  const Register destination = word();
  const Register source = word();
  const Register count = word();
  takeAddress(destination, to);
  copy(source, from);
  emit(kConstant, target_.wordBytes, {count, Operand::immediate(bytes)});
  claimScratch();
  emit(kCopyBytes, target_.wordBytes, {destination, source, count});
}

void ArmSelector::selectAccess(ValueId instruction) {
  if (function()[instruction].ordering != Ordering::NotAtomic) {
    selectAtomic(instruction);
  } else if (opcode(instruction) != Opcode::Store || !selectLaneStore(instruction)) {
    selectPlainAccess(instruction);
  }
}

void ArmSelector::selectPlainAccess(ValueId instruction) {
  const Instruction& header = function()[instruction];
  const bool stores = header.opcode == Opcode::Store;
  const ValueId pointer = operand(instruction, stores ? 1 : 0);
  const ValueId accessed = stores ? operand(instruction, 0) : instruction;
  const uint32_t bytes = bytesOf(typeOf(accessed));
  Register value;
  if (const std::optional<ConstantBytes> constant = stores && !isGeneral(accessed) && bytes <= target_.wordBytes
                                                        ? constantBytesOf(function(), accessed)
                                                        : std::nullopt) {
    // A float that is only stored is its bits.
    value = useOrZero(constants().integer(bytes == 8 ? kI64 : kI32, constant->splat(bytes).value_or(0)));
  } else {
    value = stores ? useOrZero(accessed) : result(instruction);
  }
  if (!is64Bit_ && header.alignment() < 4 && code().classOf(value) != kGeneralClass && bytes < 16) {
    selectUnalignedFloat(value, pointer, stores);
  } else {
    const Address address = addressOf(pointer, accessOpcode(value, stores), bytes);
    emit(accessOpcode(value, stores), bytes, {value, address.base, address.index});
  }
}

// ARMv7's float loads and stores fault on an address that general ones accept.
void ArmSelector::selectUnalignedFloat(Register value, ValueId pointer, bool stores) {
  SmallVector<Register> words;
  for (uint32_t offset = 0; offset < code()[value].bytes; offset += 4) {
    words.push_back(word());
  }
  if (stores) {
    unpackWords(words, value);
  }
  const Operand address = use(pointer);
  for (uint32_t index = 0; index < words.size(); ++index) {
    emitAccess(words[index], address.at(int64_t{index} * 4), 4, stores);
  }
  if (!stores) {
    packWords(value, words);
  }
}

void ArmSelector::selectPointerAdd(ValueId instruction) {
  const AddressParts parts = matchAddress(instruction, false);
  if (parts.base == instruction || parts.base == operand(instruction, 0)) {
    emitAddition(false, false, result(instruction), operand(instruction, 0), operand(instruction, 1));
  } else {
    takeAddress(result(instruction), Operand(use(parts.base)).at(parts.offset));
  }
}

void ArmSelector::selectDynamicAlloca(ValueId instruction) {
  code().frame.movesStackPointer = true;
  const Register old = word();
  copy(old, target_.stackPointer);
  const Register lowest = emitShaped(kSub, instruction, {word(), old, use(operand(instruction, 0))});
  if (code().rules().probesStack) {
    emit(kProbeDown, target_.wordBytes, {lowest});
  } else {
    copy(target_.stackPointer, lowest);
  }
  emit(kOffset, target_.wordBytes,
       {result(instruction), Operand::frame(createFrameObject(FrameArea::Dynamic, 0, 1)).at()});
}

}  // namespace passlens::arm
