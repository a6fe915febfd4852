// Floats and 128-bit vectors.
#include "targets/arm/selector.h"

namespace passlens::arm {

// A vector instruction's `condition` is the logarithm of its lanes' bytes.
uint8_t ArmSelector::shapeOf(ValueId value) const {
  const TypeId type = typeOf(value);
  return static_cast<uint8_t>(types().isVector(type) ? floorLog2(bytesOf(types().element(type))) : 0);
}

// Returns the first operand.
Register ArmSelector::emitShaped(uint16_t machineOpcode, ValueId model, std::initializer_list<Operand> operands) {
  emit(machineOpcode, sizeOf(model), operands).condition = shapeOf(model);
  return operands.begin()->asRegister();
}

void ArmSelector::selectSimple(const Selection& row, ValueId instruction) {
  emitPlain(row.instruction, instruction).condition = shapeOf(instruction);
}

// ARMv7 converts with the integer in a floating-point register.
void ArmSelector::selectConversion(ValueId instruction) {
  const Opcode kind = opcode(instruction);
  const bool toFloat = kind == Opcode::SiToFp || kind == Opcode::UiToFp;
  const ValueId input = operand(instruction, 0);
  const uint16_t machineOpcode = kind == Opcode::SiToFp   ? kFromSigned
                                 : kind == Opcode::UiToFp ? kFromUnsigned
                                 : kind == Opcode::FpToSi ? kToSigned
                                                          : kToUnsigned;
  const ValueId floating = toFloat ? instruction : input;
  if (is64Bit_) {
    const auto integerBytes = static_cast<uint8_t>(sizeOf(toFloat ? input : instruction));
    emit(machineOpcode, sizeOf(floating), {result(instruction), use(input)}).condition = integerBytes;
  } else {
    const Register carrier = temporary(kSingleClass, 4);
    emit(toFloat ? uint16_t{kTransfer} : machineOpcode, sizeOf(floating), {carrier, use(input)});
    emit(toFloat ? machineOpcode : uint16_t{kTransfer}, sizeOf(floating), {result(instruction), carrier});
  }
}

Condition ArmSelector::compareFloats(ValueId comparison) {
  constexpr Condition kConditions[] = {kEq, kEq, kGt, kGe, kMi, kLs, kEq, kVc, kVs, kEq, kHi, kPl, kLt, kLe, kNe};
  emitShaped(kFCompare, operand(comparison, 0), {use(operand(comparison, 0)), use(operand(comparison, 1))});
  return kConditions[static_cast<uint8_t>(function()[comparison].predicate())];
}

// A missing word is padding, and gets the one before it.
void ArmSelector::packWords(Register to, std::span<const Register> words) {
  const auto wordAt = [&](size_t index) { return words[std::min(index, words.size() - 1)]; };
  if (is64Bit_ || code().classOf(to) == kSingleClass) {
    emit(kTransfer, std::min(code()[words[0]].bytes, code()[to].bytes), {to, words[0]});
    if (words.size() > 1) {
      emit(kWriteLane, 16, {to, words[1], Operand::immediate(1)}).condition = 3;
    }
    return;
  }
  emit(kJoinDouble, 8, {to, words[0], wordAt(1)});
  if (words.size() > 2) {
    emit(kJoinUpper, 8, {to, words[2], wordAt(3)});
  }
}

void ArmSelector::unpackWords(std::span<const Register> words, Register from) {
  const auto wordAt = [&](size_t index) { return index < words.size() ? words[index] : word(); };
  if (is64Bit_ || code().classOf(from) == kSingleClass) {
    emit(kTransfer, code()[words[0]].bytes, {words[0], from});
    if (words.size() > 1) {
      emit(kReadLane, 16, {words[1], from, Operand::immediate(1)}).condition = 3;
    }
    return;
  }
  emit(kSplitDouble, 8, {words[0], wordAt(1), from});
  if (words.size() > 2) {
    emit(kSplitUpper, 8, {words[2], wordAt(3), from});
  }
}

void ArmSelector::selectVector(ValueId instruction) {
  const Opcode kind = opcode(instruction);
  if (kind == Opcode::SExt) {
    selectVectorComparison(result(instruction), operand(instruction, 0));
  } else if (kind == Opcode::ExtractElement || kind == Opcode::InsertElement) {
    selectLane(instruction);
  } else if (kind == Opcode::ShuffleVector) {
    selectShuffle(instruction);
  } else if (isShift(kind)) {
    selectVectorShift(instruction);
  } else {
    refuse(instruction);
  }
}

void ArmSelector::selectVectorShift(ValueId instruction) {
  const Opcode kind = opcode(instruction);
  const Register value = use(operand(instruction, 0));
  const ValueId uniform = constants().splatValue(operand(instruction, 1));
  const int64_t constant = uniform ? integerValue(uniform).value_or(0) : 0;
  if (constant > 0 && constant < types().bits(typeOf(uniform))) {
    emitShaped(kind == Opcode::Shl    ? kVShl
               : kind == Opcode::LShr ? kVShr
                                      : kVSar,
               instruction, {result(instruction), value, Operand::immediate(constant)});
    return;
  }
  Register amount = use(operand(instruction, 1));
  amount = kind == Opcode::Shl ? amount : emitShaped(kVNeg, instruction, {vector(), amount});
  emitShaped(kind == Opcode::AShr ? kVShiftSigned : kVShiftUnsigned, instruction, {result(instruction), value, amount});
}

// Every predicate is one of these, with its operands swapped, its result flipped, or both.
void ArmSelector::selectVectorComparison(Register to, ValueId comparison) {
  using enum Predicate;
  constexpr Predicate kPredicates[] = {Eq, Sgt, Sge, Ugt, Uge, FOeq, FOgt, FOge};
  const ValueId left = operand(comparison, 0);
  const ValueId right = operand(comparison, 1);
  for (const bool flips : {false, true}) {
    const Predicate wanted = flips ? inverse(function()[comparison].predicate()) : function()[comparison].predicate();
    for (uint32_t index = 0; index < std::size(kPredicates); ++index) {
      const bool isStraight = kPredicates[index] == wanted;
      if (isStraight || kPredicates[index] == swapped(wanted)) {
        const Register mask =
            emitShaped(static_cast<uint16_t>(kVEqual + index), left,
                       {flips ? vector() : to, use(isStraight ? left : right), use(isStraight ? right : left)});
        if (flips) {
          emitShaped(kVNot, left, {to, mask});
        }
        return;
      }
    }
  }
  refuse(comparison);
}

// Only half of ARMv7's vectors overlap single registers, so a float lane goes by way of a general one.
void ArmSelector::selectLane(ValueId instruction) {
  const ValueId whole = operand(instruction, 0);
  const Operand lane = Operand::immediate(laneOf(instruction));
  const bool inserts = opcode(instruction) == Opcode::InsertElement;
  const Register element = inserts ? use(operand(instruction, 1)) : result(instruction);
  const Register carrier = code().classOf(element) == kSingleClass ? word() : element;
  const bool isInteger = code().classOf(carrier) == kGeneralClass;
  if (!inserts) {
    emitShaped(isInteger ? kReadLane : kReadFloatLane, whole, {carrier, use(whole), lane});
  }
  if (carrier != element) {
    emit(kTransfer, 4, {inserts ? carrier : element, inserts ? element : carrier});
  }
  if (inserts) {
    copyValue(result(instruction), whole);
    emitShaped(isInteger ? kWriteLane : kWriteFloatLane, whole, {result(instruction), carrier, lane});
  }
}

// Any shuffle is a table lookup in each operand, the bytes from the other being zero.
void ArmSelector::selectShuffle(ValueId instruction) {
  const ShuffleMask mask = shuffleMask(function(), instruction);
  const uint32_t laneBytes = 16 / mask.size();
  const auto highest = static_cast<uint32_t>(std::max(*std::max_element(mask.begin(), mask.end()), 0));
  if (matchesMask(mask, [&](uint32_t /*lane*/) { return highest; }) && (is64Bit_ || laneBytes < 8)) {
    emitShaped(kDuplicate, instruction,
               {result(instruction), use(operand(instruction, highest / mask.size())),
                Operand::immediate(highest % mask.size())});
    return;
  }
  const uint32_t sourceCount = (highest / mask.size()) + 1;
  Register parts[2];
  for (uint32_t source = 0; source < sourceCount; ++source) {
    SmallVector<ValueId, 16> bytes;
    for (uint32_t byte = 0; byte < 16; ++byte) {
      const auto lane = static_cast<uint32_t>(mask[byte / laneBytes]) - (source * mask.size());
      bytes.push_back(constants().integer(kI8, lane < mask.size() ? (lane * laneBytes) + (byte % laneBytes) : 0xff));
    }
    const ValueId indices = constants().aggregate(types().vector(kI8, 16), bytes);
    parts[source] = emitShaped(
        kLookup, instruction,
        {sourceCount == 1 ? result(instruction) : vector(), use(operand(instruction, source)), use(indices)});
  }
  if (sourceCount == 2) {
    emitShaped(kVOr, instruction, {result(instruction), parts[0], parts[1]});
  }
}

}  // namespace passlens::arm
