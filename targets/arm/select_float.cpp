// Floats, and the operations that a row of the table names an instruction for.
#include "targets/arm/selector.h"

namespace passlens::arm {

// Returns the first operand.
Register ArmSelector::emitShaped(uint16_t machineOpcode, ValueId model, std::initializer_list<Operand> operands) {
  emit(machineOpcode, sizeOf(model), operands).condition = shapeOf(model);
  return operands.begin()->asRegister();
}

void ArmSelector::selectSimple(const Selection& row, ValueId instruction) {
  const IntrinsicFamily family = familyOf(function().intrinsic(instruction));
  if (family == IntrinsicFamily::Lanes) {
    selectVectorCall(instruction);
  } else if (family == IntrinsicFamily::Reduction) {
    emitReduction(instruction, row.instruction, laneSizeOf(argument(instruction, 0)) | row.form);
  } else if (types().isVector(typeOf(instruction))) {
    Computation computation{row.instruction, static_cast<uint8_t>(shapeOf(instruction) | row.form)};
    while (computation.inputs.size() + 1 < std::string_view(target_.opcode(row.instruction).roles).size()) {
      computation.inputs.push_back(input(instruction, computation.inputs.size()));
    }
    if ((row.form & kEachLane) == 0) {
      emitComputation(result(instruction), computation);
      return;
    }
    SmallVector<Register> sources;
    for (const ValueId source : computation.inputs) {
      sources.push_back(useVector(source));
    }
    emitForEachLane(row.instruction, instruction, sources);
  } else {
    emitPlain(row.instruction, instruction);
  }
}

// The result takes the place of the first source.
void ArmSelector::emitForEachLane(uint16_t machineOpcode, ValueId instruction, std::span<const Register> sources) {
  const bool isTied = target_.opcode(machineOpcode).roles[0] == 'x';
  Operands operands(isTied ? 0 : 1, lowVector(0));
  for (uint32_t index = 0; index < sources.size(); ++index) {
    operands.push_back(lowVector(index));
  }
  for (auto index = static_cast<uint32_t>(sources.size()); index-- > 0;) {
    copy(lowVector(index), sources[index]);
  }
  emit(machineOpcode, 16, operands).condition = shapeOf(instruction) | kEachLane;
  copy(result(instruction), lowVector(0));
}

// The variant's low bit negates the product, and the next one the addend. Each family of opcodes is in that order.
void ArmSelector::emitMulAdd(ValueId instruction, std::array<ValueId, 3> inputs, uint16_t variant, bool isFused) {
  const bool isVector = types().isVector(typeOf(instruction));
  for (uint32_t index = 0; index < 3; ++index) {
    if (opcode(inputs[index]) == Opcode::FNeg && (index < 2 || !isVector)) {
      inputs[index] = operand(inputs[index], 0);
      variant ^= index < 2 ? 1 : 2;
    }
  }
  if (is64Bit_ && isVector) {
    emitComputation(
        result(instruction),
        {static_cast<uint16_t>(kFusedInto + variant), shapeOf(instruction), {inputs[2], inputs[0], inputs[1]}});
    return;
  }
  Register sources[3];
  for (uint32_t index = 0; index < 3; ++index) {
    sources[index] = isVector ? useVector(inputs[index]) : use(inputs[index]);
  }
  if (is64Bit_) {
    emitShaped(kFused + variant, instruction, {result(instruction), sources[0], sources[1], sources[2]});
    return;
  }
  const auto machineOpcode = static_cast<uint16_t>((isFused ? kFusedInto : kFMulAdd) + variant);
  if (isVector) {
    emitForEachLane(machineOpcode, instruction, std::array{sources[2], sources[0], sources[1]});
    return;
  }
  copy(result(instruction), sources[2]);
  emitShaped(machineOpcode, instruction, {result(instruction), sources[0], sources[1]});
}

// ARMv7 can also add a product that it rounds first, which needs no leave.
void ArmSelector::selectFloatSum(ValueId instruction) {
  const bool subtracts = opcode(instruction) == Opcode::FSub;
  const bool isVector = types().isVector(typeOf(instruction));
  for (const uint32_t side : {1U, 0U}) {
    const ValueId product = operand(instruction, side);
    if (!canAbsorb(product, Opcode::FMul) || (isVector && subtracts && side == 0)) {
      continue;
    }
    const bool fuses = target_.cpu.has(kFusedMultiply) && function()[instruction].has(kAllowContract) &&
                       function()[product].has(kAllowContract);
    if (fuses || !is64Bit_) {
      emitMulAdd(instruction, {operand(product, 0), operand(product, 1), operand(instruction, 1 - side)},
                 !subtracts  ? 0
                 : side == 1 ? 1
                             : 2,
                 fuses);
      return;
    }
  }
  selectSimple({.kind = opcode(instruction),
                .instruction = subtracts ? kFSub : kFAdd,
                .form = is64Bit_ ? uint8_t{0} : kEachLane},
               instruction);
}

// ARMv7 converts with the integer in a floating-point register. Both machines saturate.
void ArmSelector::selectConversion(ValueId instruction) {
  const Opcode kind = opcode(instruction);
  const ValueId source = input(instruction, 0);
  if (kind == Opcode::FpExt || kind == Opcode::FpTrunc) {
    emit(kConvertFloat, sizeOf(instruction), {result(instruction), use(source)}).condition =
        static_cast<uint8_t>(sizeOf(source));
    return;
  }
  const bool toFloat = kind == Opcode::SiToFp || kind == Opcode::UiToFp;
  const bool toSigned = kind == Opcode::FpToSi || function().intrinsic(instruction) == Intrinsic::FpToSiSaturate;
  const uint16_t machineOpcode = kind == Opcode::SiToFp ? kFromSigned
                                 : toFloat              ? kFromUnsigned
                                 : toSigned             ? kToSigned
                                                        : kToUnsigned;
  const ValueId floating = toFloat ? instruction : source;
  if (is64Bit_) {
    const auto integerBytes = static_cast<uint8_t>(sizeOf(toFloat ? source : instruction));
    emit(machineOpcode, sizeOf(floating), {result(instruction), use(source)}).condition = integerBytes;
  } else {
    const Register carrier = temporary(kSingleClass, 4);
    emit(toFloat ? uint16_t{kTransfer} : machineOpcode, sizeOf(floating), {carrier, use(source)});
    emit(toFloat ? machineOpcode : uint16_t{kTransfer}, sizeOf(floating), {result(instruction), carrier});
  }
}

Condition ArmSelector::compareFloats(ValueId comparison) {
  constexpr Condition kConditions[] = {kEq, kEq, kGt, kGe, kMi, kLs, kEq, kVc, kVs, kEq, kHi, kPl, kLt, kLe, kNe};
  const ValueId right = operand(comparison, 1);
  emitShaped(kFCompare, right,
             {use(operand(comparison, 0)), constants().isZero(right) ? Operand::immediate(0) : Operand(use(right))});
  return kConditions[static_cast<uint8_t>(function()[comparison].predicate())];
}

// A missing word is padding, and gets the one before it.
void ArmSelector::packWords(Register to, std::span<const Register> words) {
  const auto wordAt = [&](size_t index) { return words[std::min(index, words.size() - 1)]; };
  if (is64Bit_ || code().classOf(to) == kSingleClass) {
    emit(kTransfer, std::max<uint32_t>(std::min(code()[words[0]].bytes, code()[to].bytes), 4), {to, words[0]});
    if (words.size() > 1) {
      emitVector(kWriteLane, 3, {Operand(to).with(1), words[1]});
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
      emitVector(kReadLane, 3, {words[1], Operand(from).with(1)});
    }
    return;
  }
  emit(kSplitDouble, 8, {words[0], wordAt(1), from});
  if (words.size() > 2) {
    emit(kSplitUpper, 8, {words[2], wordAt(3), from});
  }
}

}  // namespace passlens::arm
