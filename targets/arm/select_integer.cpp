// Integer arithmetic. The last operand of most instructions can be a constant, or a register with a shift for free.
#include "targets/arm/selector.h"

namespace passlens::arm {

Register ArmSelector::useOrZero(ValueId value) {
  return is64Bit_ && integerValue(value) == 0 ? kZeroRegister : use(value);
}

bool ArmSelector::isShifted(ValueId value, bool mayWiden) const {
  const Opcode kind = opcode(value);
  if (kind == Opcode::ZExt || kind == Opcode::SExt) {
    return mayWiden && is64Bit_ && typeOf(operand(value, 0)) == kI32 && canAbsorb(value, kind) &&
           !canFoldLoad(operand(value, 0));
  }
  // Only the bitwise operations, which never widen, take a rotated operand on both machines.
  if (function().intrinsic(value) == Intrinsic::FunnelLeft) {
    const int64_t amount = integerValue(argument(value, 2)).value_or(0);
    return !mayWiden && argument(value, 0) == argument(value, 1) && amount > 0 &&
           amount < types().bits(typeOf(value)) && canAbsorb(value, Opcode::Call);
  }
  const int64_t amount = isShift(kind) ? integerValue(operand(value, 1)).value_or(0) : 0;
  return amount > 0 && amount < types().bits(typeOf(value)) && canAbsorb(value, kind);
}

// A register shifted left by a little, with any extension from 32 bits folded in.
Operand ArmSelector::widened(ValueId value, uint32_t shift) {
  const bool widens = !isShift(opcode(value)) && isShifted(value, true);
  Operand result = Operand(use(widens ? operand(value, 0) : value)).with(static_cast<uint8_t>(shift));
  result.offset = !widens ? kNoWidening : opcode(value) == Opcode::ZExt ? kUxtw : kSxtw;
  return result;
}

Operand ArmSelector::shifted(ValueId value, bool mayWiden) {
  constexpr uint32_t kLongestWidenedShift = 4;
  if (!isShifted(value, mayWiden)) {
    return use(value);
  }
  const Opcode kind = opcode(value);
  if (kind == Opcode::Call) {
    const int64_t distance = types().bits(typeOf(value)) - integerValue(argument(value, 2)).value_or(0);
    return Operand(use(argument(value, 0))).with(static_cast<uint8_t>(kRor + distance));
  }
  if (!isShift(kind)) {
    return widened(value, 0);
  }
  const auto amount = static_cast<uint32_t>(integerValue(operand(value, 1)).value_or(0));
  if (mayWiden && kind == Opcode::Shl && amount <= kLongestWidenedShift) {
    return widened(operand(value, 0), amount);
  }
  return Operand(use(operand(value, 0)))
      .with(static_cast<uint8_t>((kind == Opcode::Shl    ? kLsl
                                  : kind == Opcode::LShr ? kLsr
                                                         : kAsr) +
                                 amount));
}

// Without a destination it is a comparison. Adding a negated constant sets the same flags, but for 0 and the least.
void ArmSelector::emitAddition(bool subtracts, bool setsFlags, Operand to, ValueId left, ValueId right) {
  const uint32_t size = sizeOf(left);
  const std::optional<int64_t> constant = integerValue(right);
  const uint64_t bits = static_cast<uint64_t>(constant.value_or(0)) & lowMask(size * 8);
  const uint64_t negated = (0 - bits) & lowMask(size * 8);
  Operand last;
  if (constant && target_.isArithmeticImmediate(bits)) {
    last = Operand::immediate(static_cast<int64_t>(bits));
  } else if (constant && target_.isArithmeticImmediate(negated)) {
    last = Operand::immediate(static_cast<int64_t>(negated));
    subtracts = !subtracts;
  } else {
    last = shifted(right, true);
  }
  const uint16_t adding = to.kind == OperandKind::None ? kCmn : setsFlags ? kAddFlags : kAdd;
  const uint16_t subtracting = to.kind == OperandKind::None ? kCmp : setsFlags ? kSubFlags : kSub;
  emit(subtracts ? subtracting : adding, size, {to, use(left), last});
}

void ArmSelector::selectInteger(ValueId instruction) {
  const Opcode kind = opcode(instruction);
  if (kind == Opcode::ZExt || kind == Opcode::SExt) {
    selectExtension(instruction);
  } else if (kind == Opcode::Add || kind == Opcode::Sub) {
    selectAddition(instruction);
  } else if (kind == Opcode::Mul) {
    selectMultiply(instruction);
  } else if (isBitwise(kind)) {
    selectBitwise(instruction);
  } else if (isShift(kind)) {
    if (selectShiftedField(instruction)) {
      return;
    }
    const uint32_t bits = sizeOf(instruction) * 8;
    const ValueId amount = operand(instruction, 1);
    const std::optional<int64_t> constant = integerValue(amount);
    // Only a left shift can be by nothing. It must still be made, to clear a register's upper half.
    const bool isLeft = kind == Opcode::Shl || (constant && (*constant & (bits - 1)) == 0);
    const Operand distance = constant ? Operand::immediate(*constant & (bits - 1))
                                      : Operand(use(is64Bit_ ? unmasked(amount, bits) : amount));
    emitShaped(isLeft                 ? kShl
               : kind == Opcode::LShr ? kShr
                                      : kSar,
               instruction, {result(instruction), use(operand(instruction, 0)), distance});
  } else if (kind == Opcode::URem || kind == Opcode::SRem) {
    const Register left = use(operand(instruction, 0));
    const Register right = use(operand(instruction, 1));
    const Register quotient = temporary(typeOf(instruction));
    emitShaped(kind == Opcode::SRem ? kSDiv : kUDiv, instruction, {quotient, left, right});
    emitShaped(kMulSub, instruction, {result(instruction), quotient, right, left});
  } else {
    refuse(instruction);
  }
}

// `a < b` is the borrow of `a - b`, and `a + b < a` is the carry of `a + b`.
bool ArmSelector::selectWithCarry(ValueId instruction) {
  const ValueId comparison = carryOf(operand(instruction, 1));
  if (!comparison) {
    return false;
  }
  const bool subtracts = opcode(instruction) == Opcode::Sub;
  const ValueId sum = operand(comparison, 0);
  const ValueId addend = operand(comparison, 1);
  if (!subtracts && (opcode(sum) != Opcode::Add || (operand(sum, 0) != addend && operand(sum, 1) != addend))) {
    return false;
  }
  const ValueId left = operand(instruction, 0);
  const bool hasBoth = canAbsorb(left, opcode(instruction));
  const Register first = use(hasBoth ? operand(left, 0) : left);
  const Operand second = hasBoth    ? Operand(use(operand(left, 1)))
                         : is64Bit_ ? Operand(kZeroRegister)
                                    : Operand::immediate(0);
  emitAddition(subtracts, true, {}, subtracts ? sum : operand(sum, 0), subtracts ? addend : operand(sum, 1));
  emitShaped(subtracts ? kSubBorrow : kAddCarry, instruction, {result(instruction), first, second});
  return true;
}

// The last operand of an instruction that takes the carry. Only ARMv7's can be a constant.
Operand ArmSelector::highOperand(ValueId value) {
  const std::optional<int64_t> constant = is64Bit_ ? std::nullopt : integerValue(value);
  if (constant && target_.isArithmeticImmediate(static_cast<uint32_t>(*constant))) {
    return Operand::immediate(static_cast<uint32_t>(*constant));
  }
  return useOrZero(value);
}

// ARMv7 adds a full product to a pair.
bool ArmSelector::selectPairProductSum(ValueId call) {
  for (const uint32_t side : {2U, 0U}) {
    const ValueId low = argument(call, side);
    const ValueId high = argument(call, side + 1);
    if (!canAbsorb(low, Opcode::Trunc) || !canAbsorb(high, Opcode::Trunc) ||
        !canAbsorb(operand(high, 0), Opcode::LShr)) {
      continue;
    }
    const ValueId product = operand(low, 0);
    if (opcode(product) != Opcode::Mul || operand(operand(high, 0), 0) != product || isWanted(product, 0) ||
        isWanted(product, 1)) {
      continue;
    }
    const Register left = use(factorOf(operand(product, 0)));
    const Register right = use(factorOf(operand(product, 1)));
    copyValue(result(call), argument(call, 2 - side));
    copyValue(result(call, 1), argument(call, 3 - side));
    emit(isSignedProduct(product) ? kSMulAddPair : kUMulAddPair, 4, {result(call), result(call, 1), left, right});
    return true;
  }
  return false;
}

void ArmSelector::selectPairSum(ValueId call) {
  const bool subtracts = function().intrinsic(call) == Intrinsic::SubtractPairs;
  if (!is64Bit_ && !subtracts && selectPairProductSum(call)) {
    return;
  }
  // A sum's constant goes last, in each word.
  const auto operandsAt = [&](uint32_t index) {
    const bool swaps = !subtracts && isConstant(argument(call, index));
    return std::pair(argument(call, swaps ? index + 2 : index), argument(call, swaps ? index : index + 2));
  };
  const auto [leftLow, rightLow] = operandsAt(0);
  if (!isWanted(call, 1)) {
    emitAddition(subtracts, false, result(call), leftLow, rightLow);
    return;
  }
  const auto [leftHigh, rightHigh] = operandsAt(1);
  const Register first = useOrZero(leftHigh);
  const Operand second = highOperand(rightHigh);
  emitAddition(subtracts, true, isWanted(call, 0) ? Operand(result(call)) : Operand(), leftLow, rightLow);
  emit(subtracts ? kSubBorrow : kAddCarry, target_.wordBytes, {result(call, 1), first, second});
}

void ArmSelector::selectAddition(ValueId instruction) {
  if (selectWithCarry(instruction) || selectConditionalStep(instruction)) {
    return;
  }
  const bool subtracts = opcode(instruction) == Opcode::Sub;
  const Register to = result(instruction);
  ValueId left = operand(instruction, 0);
  ValueId right = operand(instruction, 1);
  const auto isProduct = [&](ValueId value) { return canAbsorb(value, Opcode::Mul); };
  if (!subtracts &&
      (isConstant(left) || (!isConstant(right) && !isProduct(right) && (isProduct(left) || isShifted(left, true))))) {
    std::swap(left, right);
  }
  const std::optional<int64_t> minuend = subtracts ? integerValue(left) : std::nullopt;
  if (minuend == 0) {
    emitShaped(kNegate, instruction,
               {to, is64Bit_ && isShift(opcode(right)) ? shifted(right, false) : Operand(use(right))});
  } else if (subtracts && !is64Bit_ && isShifted(left, true) && !isShifted(right, true) && !isConstant(right) &&
             !isProduct(right)) {
    emitShaped(kReverseSub, instruction, {to, use(right), shifted(left, true)});
  } else if (minuend && !is64Bit_ && target_.isArithmeticImmediate(static_cast<uint32_t>(*minuend))) {
    emitShaped(kReverseSub, instruction, {to, use(right), Operand::immediate(static_cast<uint32_t>(*minuend))});
  } else if (!isProduct(right)) {
    emitAddition(subtracts, false, to, left, right);
  } else if (subtracts || !selectProductOfWords(to, right, left)) {
    emitShaped(subtracts ? kMulSub : kMulAdd, instruction,
               {to, use(operand(right, 0)), use(operand(right, 1)), use(left)});
  }
}

// A mask of the low bits, perhaps after a shift right, is a field.
bool ArmSelector::selectField(ValueId instruction) {
  const uint32_t bits = sizeOf(instruction) * 8;
  const uint64_t mask = static_cast<uint64_t>(integerValue(operand(instruction, 1)).value_or(0)) & lowMask(bits);
  if (opcode(instruction) != Opcode::And || mask == 0 || (mask & (mask + 1)) != 0) {
    return false;
  }
  ValueId source = operand(instruction, 0);
  const int64_t width = floorLog2(mask) + 1;
  int64_t first = 0;
  if (opcode(source) == Opcode::LShr && isShifted(source, false) &&
      integerValue(operand(source, 1)).value_or(0) + width <= bits) {
    first = integerValue(operand(source, 1)).value_or(0);
    source = operand(source, 0);
  } else if (target_.isLogicalImmediate(mask, bits / 8)) {
    return false;
  }
  emitShaped(kUnsignedField, instruction,
             {result(instruction), use(source), Operand::immediate(first), Operand::immediate(width)});
  return true;
}

// A shift left and then right takes a field, and on AArch64 a shift left of a field or an extended word places it.
bool ArmSelector::selectShiftedField(ValueId shift) {
  const int64_t bits = int64_t{sizeOf(shift)} * 8;
  const int64_t amount = integerValue(operand(shift, 1)).value_or(0);
  const ValueId inner = operand(shift, 0);
  const Opcode kind = opcode(inner);
  if (amount <= 0 || amount >= bits || !isAbsorbable(inner)) {
    return false;
  }
  const auto emitField = [&](uint16_t machineOpcode, int64_t first, int64_t width) {
    emitShaped(machineOpcode, shift,
               {result(shift), use(operand(inner, 0)), Operand::immediate(first), Operand::immediate(width)});
    return true;
  };
  if (opcode(shift) != Opcode::Shl) {
    const int64_t raised = kind == Opcode::Shl ? integerValue(operand(inner, 1)).value_or(0) : 0;
    return raised > 0 && raised <= amount &&
           emitField(opcode(shift) == Opcode::AShr ? kSignedField : kUnsignedField, amount - raised, bits - amount);
  }
  const uint64_t mask = kind == Opcode::And ? static_cast<uint64_t>(integerValue(operand(inner, 1)).value_or(0)) : 0;
  const bool isExtension = (kind == Opcode::ZExt || kind == Opcode::SExt) && typeOf(operand(inner, 0)) != kI1 &&
                           !canFoldLoad(operand(inner, 0));
  const int64_t width = isExtension                ? types().bits(typeOf(operand(inner, 0)))
                        : (mask & (mask + 1)) == 0 ? std::popcount(mask)
                                                   : 0;
  return is64Bit_ && width > 0 &&
         emitField(kind == Opcode::SExt ? kPlaceSigned : kPlaceUnsigned, amount, std::min(width, bits - amount));
}

void ArmSelector::selectBitwise(ValueId instruction) {
  if (selectField(instruction) || selectJunction(instruction)) {
    return;
  }
  const Opcode kind = opcode(instruction);
  const uint32_t size = sizeOf(instruction);
  ValueId left = operand(instruction, 0);
  ValueId right = operand(instruction, 1);
  const auto isNot = [&](ValueId value) {
    return (kind == Opcode::And || is64Bit_) && canAbsorb(value, Opcode::Xor) && integerValue(operand(value, 1)) == -1;
  };
  if (isConstant(left) || (!isConstant(right) && !isNot(right) && (isNot(left) || isShifted(left, false)))) {
    std::swap(left, right);
  }
  const std::optional<int64_t> constant = integerValue(right);
  const uint64_t bits = static_cast<uint64_t>(constant.value_or(0)) & lowMask(size * 8);
  uint16_t machineOpcode = kind == Opcode::And ? kAnd : kind == Opcode::Or ? kOr : kXor;
  Operand last;
  if (kind == Opcode::Xor && constant == -1) {
    emit(kNot, size, {result(instruction), shifted(left, false)});
    return;
  } else if (constant && target_.isLogicalImmediate(bits, size)) {
    last = Operand::immediate(static_cast<int64_t>(bits));
  } else if (constant && kind == Opcode::And && !is64Bit_ && target_.isLogicalImmediate(~bits & lowMask(32), size)) {
    machineOpcode = kAndNot;
    last = Operand::immediate(static_cast<uint32_t>(~bits));
  } else {
    const uint16_t flipping = kind == Opcode::And ? kAndNot : kind == Opcode::Or ? kOrNot : kXorNot;
    machineOpcode = isNot(right) ? flipping : machineOpcode;
    last = shifted(isNot(right) ? operand(right, 0) : right, false);
  }
  emit(machineOpcode, size, {result(instruction), use(left), last});
}

// AArch64 multiplies the low words of two registers into 64 bits, which saves extending them.
bool ArmSelector::selectProductOfWords(Register to, ValueId product, ValueId addend) {
  if (!is64Bit_ || typeOf(product) != kI64) {
    return false;
  }
  const bool isSigned = opcode(operand(product, 0)) == Opcode::SExt;
  const auto wordOf = [&](ValueId factor) {
    if (opcode(factor) == (isSigned ? Opcode::SExt : Opcode::ZExt) && typeOf(operand(factor, 0)) == kI32) {
      return operand(factor, 0);
    }
    if (!isSigned && opcode(factor) == Opcode::And && integerValue(operand(factor, 1)) == 0xffffffffLL) {
      return operand(factor, 0);
    }
    const bool isHighWord = opcode(factor) == Opcode::LShr && integerValue(operand(factor, 1)) >= 32;
    const int64_t constant = integerValue(factor).value_or(INT64_MIN);
    return (isSigned ? fitsSigned(constant, 32) : isHighWord || constant >> 32 == 0) ? factor : ValueId();
  };
  const ValueId left = wordOf(operand(product, 0));
  const ValueId right = wordOf(operand(product, 1));
  if (!left || !right) {
    return false;
  }
  const uint16_t plain = isSigned ? kSMulWords : kUMulWords;
  const uint16_t adding = isSigned ? kSMulAddLong : kUMulAddLong;
  emit(addend ? adding : plain, 8, {to, use(left), use(right), addend ? Operand(use(addend)) : Operand()});
  return true;
}

// A step multiplies by a power of two plus or minus 1. Two steps, or a step and a shift, beat making the constant and
// multiplying, but not in a loop, which has the constant at hand.
bool ArmSelector::selectProductByShifts(ValueId product) {
  const int64_t constant =
      bytesOf(typeOf(product)) <= target_.wordBytes ? integerValue(operand(product, 1)).value_or(0) : 0;
  if (!fitsSigned(constant, 31) || std::abs(constant) < 3) {
    return false;
  }
  const auto isPower = [](int64_t number) { return number > 1 && std::has_single_bit(static_cast<uint64_t>(number)); };
  const auto isStep = [&](int64_t factor) {
    return isPower(factor - 1) || isPower(1 - factor) || (!is64Bit_ && isPower(factor + 1));
  };
  const auto step = [&](Register to, Register from, int64_t factor) {
    const bool adds = isPower(factor - 1);
    const auto distance = static_cast<uint8_t>(floorLog2(static_cast<uint64_t>(adds ? factor : std::abs(factor) + 1)));
    return emitShaped(adds ? kAdd : factor < 0 ? kSub : kReverseSub, product, {to, from, Operand(from).with(distance)});
  };
  const Register to = result(product);
  if (isStep(constant)) {
    step(to, use(operand(product, 0)), constant);
    return true;
  }
  if (isInLoop()) {
    return false;
  }
  const int zeros = std::countr_zero(static_cast<uint64_t>(constant));
  if (isStep(constant >> zeros)) {
    emitShaped(
        kShl, product,
        {to, step(temporary(typeOf(product)), use(operand(product, 0)), constant >> zeros), Operand::immediate(zeros)});
    return true;
  }
  if (isPower(constant + 1)) {
    const Register source = use(operand(product, 0));
    const Operand distance = Operand::immediate(floorLog2(static_cast<uint64_t>(constant + 1)));
    emitShaped(kSub, product, {to, emitShaped(kShl, product, {temporary(typeOf(product)), source, distance}), source});
    return true;
  }
  for (int64_t factor = 3; factor < std::abs(constant); factor = (factor * 2) - 1) {
    if (constant % factor == 0 && isStep(constant / factor)) {
      step(to, step(temporary(typeOf(product)), use(operand(product, 0)), factor), constant / factor);
      return true;
    }
  }
  return false;
}

void ArmSelector::selectMultiply(ValueId instruction) {
  const Register to = result(instruction);
  const bool isExtended =
      opcode(operand(instruction, 0)) == Opcode::SExt || opcode(operand(instruction, 0)) == Opcode::ZExt;
  if ((isExtended && selectProductOfWords(to, instruction, {})) || selectProductByShifts(instruction) ||
      selectProductOfWords(to, instruction, {})) {
    return;
  }
  if (bytesOf(typeOf(instruction)) <= target_.wordBytes) {
    emitShaped(kMul, instruction, {to, use(operand(instruction, 0)), use(operand(instruction, 1))});
    return;
  }
  const bool isSigned = isSignedProduct(instruction);
  const Register left = use(factorOf(operand(instruction, 0)));
  const Register right = use(factorOf(operand(instruction, 1)));
  if (!is64Bit_) {
    emit(isSigned ? kSMulLong : kUMulLong, 4, {to, result(instruction, 1), left, right});
    return;
  }
  if (isWanted(instruction, 0)) {
    emit(kMul, 8, {to, left, right});
  }
  if (isWanted(instruction, 1)) {
    emit(isSigned ? kSMulHigh : kUMulHigh, 8, {result(instruction, 1), left, right});
  }
}

// Both machines go only to the right.
void ArmSelector::selectFunnelShift(ValueId call) {
  const bool isLeft = function().intrinsic(call) == Intrinsic::FunnelLeft;
  const int64_t bits = int64_t{sizeOf(call)} * 8;
  const Register high = use(argument(call, 0));
  const std::optional<int64_t> constant = integerValue(argument(call, 2));
  if (!constant) {
    const Register amount = use(unmasked(argument(call, 2), static_cast<uint32_t>(bits)));
    emitShaped(kRotate, call,
               {result(call), high, isLeft ? emitShaped(kNegate, call, {temporary(typeOf(call)), amount}) : amount});
    return;
  }
  const int64_t distance = (isLeft ? wrappingNegate(*constant) : *constant) & (bits - 1);
  if (distance == 0) {
    copyValue(result(call), argument(call, isLeft ? 0 : 1));
  } else if (argument(call, 0) == argument(call, 1)) {
    emitShaped(kRotate, call, {result(call), high, Operand::immediate(distance)});
  } else if (is64Bit_) {
    emitShaped(kExtract, call, {result(call), high, use(argument(call, 1)), Operand::immediate(distance)});
  } else {
    const Register upper = emitShaped(kShl, call, {word(), high, Operand::immediate(bits - distance)});
    emitShaped(kOr, call,
               {result(call), upper, Operand(use(argument(call, 1))).with(static_cast<uint8_t>(kLsr + distance))});
  }
}

Condition ArmSelector::selectOverflow(ValueId call) {
  const Intrinsic intrinsic = function().intrinsic(call);
  emitAddition(intrinsic == Intrinsic::SSubOverflow || intrinsic == Intrinsic::USubOverflow, true, result(call),
               argument(call, 0), argument(call, 1));
  return intrinsic == Intrinsic::UAddOverflow ? kHs : intrinsic == Intrinsic::USubOverflow ? kLo : kVs;
}

// The `r` of a format takes the result's size from `condition`.
void ArmSelector::extend(Register to, Register from, uint32_t bits, bool isSigned) {
  if (bits == 8 || bits == 16 || bits == 32) {
    emit(isSigned     ? kSignExtend
         : bits == 32 ? kZeroExtend32
                      : kZeroExtend,
         bits / 8, {to, from})
        .condition = code()[to].bytes;
  } else {
    emit(isSigned ? kSignedField : kUnsignedField, code()[to].bytes,
         {to, from, Operand::immediate(0), Operand::immediate(bits)});
  }
}

void ArmSelector::selectExtension(ValueId instruction) {
  const ValueId source = operand(instruction, 0);
  const Register to = result(instruction);
  const bool isSigned = opcode(instruction) == Opcode::SExt;
  if (isComparison(function(), source)) {
    const Condition condition = testCondition(source);
    emit(isSigned ? kSetMask : kSet, sizeOf(instruction), {to}).condition = condition;
  } else if (canFoldLoad(source)) {
    const uint16_t machineOpcode = isSigned ? kLoadSigned : kLoad;
    const Address address = addressOf(operand(source, 0), machineOpcode, bytesOf(typeOf(source)));
    emit(machineOpcode, bytesOf(typeOf(source)), {to, address.base, address.index}).condition = code()[to].bytes;
  } else if (opcode(source) == Opcode::ExtractElement &&
             (!isSigned || (typeOf(source) != kI32 && typeOf(instruction) == kI32))) {
    const ValueId whole = operand(source, 0);
    emitVector(isSigned ? kReadSignedLane : kReadLane, laneSizeOf(whole),
               {to, Operand(useVector(whole)).with(static_cast<uint8_t>(laneOf(source)))});
  } else if (!isSigned && isZeroExtended(source)) {
    copy(to, use(source));
  } else {
    extend(to, use(source), types().bits(typeOf(source)), isSigned);
  }
}

}  // namespace passlens::arm
