// Integer arithmetic. Most instructions overwrite their first operand, so the result starts as a copy of it, which the
// coalescer removes where the operand dies.
#include "targets/x86_64/selector.h"

namespace passlens::x86 {

X86Selector::Source X86Selector::registerOrMemory(ValueId value) {
  return canFoldLoad(value) ? addressOf(operand(value, 0)) : Source{use(value)};
}

X86Selector::Source X86Selector::sourceOf(ValueId value) {
  const std::optional<int64_t> constant = integerValue(value);
  return constant && fitsSigned(*constant, 32) ? Source{Operand::immediate(*constant)} : registerOrMemory(value);
}

// Writing 32 bits clears the rest, and is shorter. Only what is just below zero is likely to be meant as negative.
void X86Selector::setConstant(Register to, int64_t value) {
  if (static_cast<uint64_t>(value) <= lowMask(32)) {
    emit(kConstant, 4, {to, Operand::immediate(value >= 0xffff0000 ? static_cast<int32_t>(value) : value)});
  } else {
    emit(fitsSigned(value, 32) ? kConstant : kWideConstant, 8, {to, Operand::immediate(value)});
  }
}

void X86Selector::emitTwoAddress(uint16_t machineOpcode, Register to, ValueId left, ValueId right, bool commutes) {
  const auto suitsSecond = [&](ValueId value) { return isConstant(value) || canFoldLoad(value); };
  if (commutes && !isConstant(right) &&
      (suitsSecond(left) ? !canFoldLoad(right) || isConstant(left)
                         : !canFoldLoad(right) && prefersToOverwrite(right, left))) {
    std::swap(left, right);
  }
  const Source second = sourceOf(right);
  if (machineOpcode == kMul && second.first.isImmediate()) {
    const Source first = registerOrMemory(left);
    emit(kMulConstant, sizeOf(left), {to, first.first, first.index, second.first});
    return;
  }
  copyValue(to, left);
  emit(machineOpcode, sizeOf(left), {to, second.first, second.index});
}

void X86Selector::selectInteger(ValueId instruction) {
  const Opcode kind = opcode(instruction);
  if (kind == Opcode::ZExt || kind == Opcode::SExt) {
    selectExtension(instruction);
    return;
  }
  if (!isIntegerBinary(kind)) {
    refuse(instruction);
  }
  if (has(kBmi | kBmi2) && selectBitTrick(instruction)) {
    return;
  }
  const ValueId left = operand(instruction, 0);
  const ValueId right = operand(instruction, 1);
  const Register to = result(instruction);
  const uint32_t size = sizeOf(instruction);
  const std::optional<int64_t> constant = integerValue(right);
  if (kind == Opcode::Mul) {
    selectMultiply(instruction);
  } else if (isDivision(kind)) {
    selectDivision(instruction);
  } else if (isShift(kind)) {
    copyValue(to, left);
    emit(kind == Opcode::Shl ? kShl : kind == Opcode::LShr ? kShr : kSar, size, {to, shiftAmount(right, size)});
  } else if (kind == Opcode::Sub && integerValue(left) == 0) {
    copyValue(to, right);
    emit(kNeg, size, {to});
  } else if (kind == Opcode::Xor && constant == -1) {
    copyValue(to, left);
    emit(kNot, size, {to});
  } else if (kind == Opcode::And && constant && (constant == 0xff || constant == 0xffff || constant == 0xffffffffLL)) {
    emitExtension(to, registerOrMemory(left), floorLog2(static_cast<uint64_t>(*constant)) + 1, false);
  } else if (kind == Opcode::And || kind == Opcode::Xor) {
    emitTwoAddress(kind == Opcode::And ? kAnd : kXor, result(instruction), left, right, true);
  } else if (kind == Opcode::Or) {
    if (!function()[instruction].has(kDisjoint) || !selectAsLea(instruction)) {
      emitTwoAddress(kOr, result(instruction), left, right, true);
    }
  } else if (!selectWithCarry(instruction) && (kind == Opcode::Sub || !selectAsLea(instruction))) {
    emitTwoAddress(kind == Opcode::Add ? kAdd : kSub, result(instruction), left, right, kind == Opcode::Add);
  }
}

// `a + (b << 1..3)` and `a + b + constant` are one address computation.
bool X86Selector::selectAsLea(ValueId add) {
  ValueId left = operand(add, 0);
  ValueId right = operand(add, 1);
  const std::optional<int64_t> constant = integerValue(right);
  const bool hasOffset = constant && fitsSigned(*constant, 32) && canAbsorb(left, Opcode::Add);
  if (hasOffset) {
    right = operand(left, 1);
    left = operand(left, 0);
  }
  const auto scaleOf = [&](ValueId value) {
    const int64_t amount = canAbsorb(value, Opcode::Shl) ? integerValue(operand(value, 1)).value_or(0) : 0;
    return static_cast<uint8_t>(amount > 0 && amount <= 3 ? amount : 0);
  };
  if (scaleOf(left) != 0) {
    std::swap(left, right);
  }
  const uint8_t scale = scaleOf(right);
  if (isConstant(left) || isConstant(right) ||
      (scale == 0 && (!hasOffset || canFoldLoad(left) || canFoldLoad(right)))) {
    return false;
  }
  emit(kLea, sizeOf(add),
       {result(add), Operand(use(left)).at(hasOffset ? *constant : 0),
        Operand(use(scale != 0 ? operand(right, 0) : right)).asIndex(scale)});
  return true;
}

// Adding or subtracting the result of `a < b` needs no register for it: it is the carry flag.
bool X86Selector::selectWithCarry(ValueId instruction) {
  const ValueId comparison = carryOf(operand(instruction, 1));
  if (!comparison) {
    return false;
  }
  ValueId left = operand(instruction, 0);
  Operand right = Operand::immediate(0);
  if (canAbsorb(left, opcode(instruction))) {
    right = use(operand(left, 1));
    left = operand(left, 0);
  }
  const Register first = use(operand(comparison, 0));
  const Source second = sourceOf(operand(comparison, 1));
  emit(kCmp, sizeOf(operand(comparison, 0)), {first, second.first, second.index});
  copyValue(result(instruction), left);
  emit(opcode(instruction) == Opcode::Add ? kAddCarry : kSubBorrow, sizeOf(instruction), {result(instruction), right});
  return true;
}

// Nothing that fetches the high words changes the flags.
void X86Selector::selectPairSum(ValueId call) {
  const bool adds = function().intrinsic(call) == Intrinsic::AddPairs;
  emitTwoAddress(adds ? kAdd : kSub, result(call), argument(call, 0), argument(call, 2), adds);
  if (isWanted(call, 1)) {
    emitTwoAddress(adds ? kAddCarry : kSubBorrow, result(call, 1), argument(call, 1), argument(call, 3), adds);
  }
}

void X86Selector::emitWideMultiply(bool isSigned, ValueId left, ValueId right, uint32_t size) {
  if (isConstant(right)) {
    std::swap(left, right);
  }
  const Register factor = use(right);
  copyValue(kRax, left);
  emit(isSigned ? kSMulWide : kUMulWide, size, {factor, {kRax, Role::Update}, {kRdx, Role::Define}});
}

void X86Selector::selectMultiply(ValueId instruction) {
  const ValueId left = operand(instruction, 0);
  const ValueId right = operand(instruction, 1);
  if (typeOf(instruction) == kI128) {
    const ValueId first = factorOf(left);
    emitWideMultiply(isSignedProduct(instruction), first, factorOf(right), 8);
    for (uint32_t piece = 0; piece < 2; ++piece) {
      if (isWanted(instruction, piece)) {
        copy(result(instruction, piece), piece == 0 ? kRax : kRdx);
      }
    }
    return;
  }
  // Two quick instructions take less time than a multiplication.
  const auto constant = static_cast<uint64_t>(std::max<int64_t>(integerValue(right).value_or(1), 1));
  const auto zeros = static_cast<uint32_t>(std::countr_zero(constant));
  const uint64_t odd = constant >> zeros;
  const Register to = result(instruction);
  const uint32_t size = sizeOf(instruction);
  const auto isLea = [](uint64_t factor) { return factor == 3 || factor == 5 || factor == 9; };
  const auto emitLea = [&](Register into, Operand base, Operand scaled, uint64_t scale) {
    emit(kLea, size, {into, base.at(), scaled.asIndex(static_cast<uint8_t>(floorLog2(scale)))});
    return into;
  };
  for (const uint64_t first : {9, 5, 3}) {
    const uint64_t scale = (constant - 1) / first;
    const bool isProduct = constant % first == 0 && isLea(constant / first);
    if (isProduct || (constant > 9 && constant % first == 1 && (scale == 2 || scale == 4 || scale == 8))) {
      const Register value = use(left);
      const Register partial = emitLea(temporary(typeOf(left)), value, value, first);
      emitLea(to, isProduct ? partial : value, partial, isProduct ? constant / first : scale);
      return;
    }
  }
  if (isLea(odd)) {
    const Register value = use(left);
    emitLea(to, value, value, odd);
    if (zeros != 0) {
      emit(kShl, size, {to, Operand::immediate(zeros)});
    }
  } else if (constant > 3 && (std::has_single_bit(constant - 1) || std::has_single_bit(constant + 1))) {
    const Register value = use(left);
    copy(to, value);
    emit(kShl, size, {to, Operand::immediate(floorLog2(constant + 1))});
    emit(std::has_single_bit(constant - 1) ? kAdd : kSub, size, {to, value});
  } else {
    emitTwoAddress(kMul, result(instruction), left, right, true);
  }
}

bool X86Selector::isQuotientOf(ValueId quotient, ValueId remainder) const {
  const bool arePair = (opcode(quotient) == Opcode::SDiv && opcode(remainder) == Opcode::SRem) ||
                       (opcode(quotient) == Opcode::UDiv && opcode(remainder) == Opcode::URem);
  return arePair && operand(quotient, 0) == operand(remainder, 0) && operand(quotient, 1) == operand(remainder, 1);
}

// A remainder that follows its quotient finds its result in rdx.
void X86Selector::selectDivision(ValueId instruction) {
  const Opcode kind = opcode(instruction);
  if (const ValueId before = function()[instruction].previous; isQuotientOf(before, instruction)) {
    use(before);
    copy(result(instruction), kRdx);
    return;
  }
  const bool isSigned = kind == Opcode::SDiv || kind == Opcode::SRem;
  const uint32_t size = sizeOf(instruction);
  const Register divisor = use(operand(instruction, 1));
  copyValue(kRax, operand(instruction, 0));
  if (isSigned) {
    emit(size == 4 ? kSpreadSign32 : kSpreadSign64, size, {kRax, {kRdx, Role::Define}});
  } else {
    setConstant(kRdx, 0);
  }
  const uint32_t serial =
      emit(isSigned ? kSDiv : kUDiv, size, {divisor, {kRax, Role::Update}, {kRdx, Role::Update}}).serial;
  if (const ValueId after = function()[instruction].next; isQuotientOf(instruction, after)) {
    function().noteDerivation(DerivationKind::Folded, function()[after].serial, serial);
  }
  copy(result(instruction), kind == Opcode::UDiv || kind == Opcode::SDiv ? kRax : kRdx);
}

// Only the low bits are read, so a mask or an extension is idle.
ValueId X86Selector::plainAmount(ValueId amount, uint32_t size) const {
  amount = unmasked(amount, size * 8);
  if ((opcode(amount) == Opcode::ZExt || opcode(amount) == Opcode::SExt) && typeOf(operand(amount, 0)) == kI32) {
    amount = unmasked(operand(amount, 0), size * 8);
  }
  return amount;
}

Operand X86Selector::shiftAmount(ValueId amount, uint32_t size) {
  if (const std::optional<int64_t> constant = integerValue(amount)) {
    return Operand::immediate(*constant & ((size * 8) - 1));
  }
  copyValue(kRcx, plainAmount(amount, size));
  return kRcx;
}

void X86Selector::selectFunnelShift(ValueId call) {
  const bool isLeft = function().intrinsic(call) == Intrinsic::FunnelLeft;
  const uint32_t size = sizeOf(call);
  const std::optional<int64_t> amount = integerValue(argument(call, 2));
  if (argument(call, 0) == argument(call, 1) && amount && has(kBmi2)) {
    emit(kRorx, size,
         {result(call), use(argument(call, 0)),
          Operand::immediate((isLeft ? 0 - static_cast<uint64_t>(*amount) : *amount) & ((size * 8) - 1))});
    return;
  }
  if (argument(call, 0) == argument(call, 1)) {
    copyValue(result(call), argument(call, 0));
    emit(isLeft ? kRol : kRor, size, {result(call), shiftAmount(argument(call, 2), size)});
    return;
  }
  const Register filler = use(argument(call, isLeft ? 1 : 0));
  copyValue(result(call), argument(call, isLeft ? 0 : 1));
  emit(isLeft ? kShld : kShrd, size, {result(call), filler, shiftAmount(argument(call, 2), size)});
}

// The scans leave no result for zero. A leading count is the highest bit's number, flipped.
void X86Selector::selectBitCount(ValueId call) {
  const bool isLeading = function().intrinsic(call) == Intrinsic::CountLeadingZeros;
  const uint32_t size = sizeOf(call);
  const int64_t bits = int64_t{size} * 8;
  emit(isLeading ? kBsr : kBsf, size, {result(call), use(argument(call, 0))});
  if (!constants().isOne(argument(call, 1))) {
    const Register forZero = temporary(typeOf(call));
    setConstant(forZero, isLeading ? (bits * 2) - 1 : bits);
    emit(kCmov, size, {result(call), forZero}).condition = kE;
  }
  if (isLeading) {
    emit(kXor, size, {result(call), Operand::immediate(bits - 1)});
  }
}

Condition X86Selector::selectOverflow(ValueId call) {
  const Intrinsic intrinsic = function().intrinsic(call);
  const ValueId left = argument(call, 0);
  const ValueId right = argument(call, 1);
  if (intrinsic == Intrinsic::UMulOverflow) {
    emitWideMultiply(false, left, right, sizeOf(left));
    copy(result(call), kRax);
    return kO;
  }
  const bool subtracts = intrinsic == Intrinsic::SSubOverflow || intrinsic == Intrinsic::USubOverflow;
  emitTwoAddress(subtracts                              ? kSub
                 : intrinsic == Intrinsic::SMulOverflow ? kMul
                                                        : kAdd,
                 result(call), left, right, !subtracts);
  return intrinsic == Intrinsic::UAddOverflow || intrinsic == Intrinsic::USubOverflow ? kB : kO;
}

void X86Selector::emitExtension(Register to, Source from, uint32_t bits, bool isSigned) {
  const auto size = static_cast<uint32_t>(code()[to].bytes);
  if (bits == 8 || bits == 16 || bits == 32) {
    emit(static_cast<uint16_t>((isSigned ? kSignExtend8 : kZeroExtend8) + floorLog2(bits / 8)), isSigned ? size : 8,
         {to, from.first, from.index});
    return;
  }
  const Operand distance = Operand::immediate((int64_t{size} * 8) - bits);
  copy(to, from.first.asRegister());
  if (!isSigned && bits < 32) {
    emit(kAnd, 4, {to, Operand::immediate(static_cast<int64_t>(lowMask(bits)))});
  } else {
    emit(kShl, size, {to, distance});
    emit(isSigned ? kSar : kShr, size, {to, distance});
  }
}

void X86Selector::extend(Register to, Register from, uint32_t bits, bool isSigned) {
  emitExtension(to, {from}, bits, isSigned);
}

void X86Selector::selectExtension(ValueId instruction) {
  const ValueId source = operand(instruction, 0);
  const Register to = result(instruction);
  const bool isSigned = opcode(instruction) == Opcode::SExt;
  if (isComparison(function(), source)) {
    setFromCondition(to, source);
    if (isSigned) {
      emit(kNeg, sizeOf(instruction), {to});
    }
  } else if (!isSigned && !canFoldLoad(source) && isZeroExtended(source)) {
    copy(to, use(source));
  } else {
    emitExtension(to, registerOrMemory(source), types().bits(typeOf(source)), isSigned);
  }
}

}  // namespace passlens::x86
