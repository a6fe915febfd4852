// Floats in SSE registers, and `x86_fp80` on the x87, whose stack is empty between instructions.
#include "targets/x86_64/selector.h"

namespace passlens::x86 {

void X86Selector::selectSignOperation(ValueId instruction, ValueId value, bool flips) {
  const uint32_t bits = types().bits(types().scalar(typeOf(value)));
  const uint32_t size = std::max(sizeOf(value), 16U);
  const uint64_t sign = uint64_t{1} << (bits - 1);
  const ValueId mask =
      constants().integer(types().vector(types().integer(bits), size * 8 / bits), flips ? sign : sign - 1);
  const Source second = types().isVector(typeOf(value)) ? vectorSource(mask, size) : Source{pool(mask).at()};
  emitVector({flips ? kFXor : kFAnd, size}, result(instruction), use(value), second);
}

// The result overwrites one input, so that is one which dies here if there is any, and another may be in memory.
void X86Selector::selectFused(ValueId instruction, ValueId left, ValueId right, ValueId addend, uint8_t negations,
                              uint16_t machineOpcode) {
  for (ValueId* input : {&left, &right, &addend}) {
    if (opcode(*input) == Opcode::FNeg && (machineOpcode == kFused || input == &addend)) {
      negations ^= input == &addend ? kNegatesAddend : kNegatesProduct;
      *input = operand(*input, 0);
    }
  }
  const uint32_t size = sizeOf(instruction);
  const auto isInMemory = [&](ValueId value) {
    return foldableLoad(value, size) || (isConstant(value) && !isInLoop());
  };
  if (isInMemory(left) ? !isInMemory(right) && diesHere(right) : !diesHere(left) && diesHere(right)) {
    std::swap(left, right);
  }
  // A first argument is likely to be where the result is wanted.
  const bool keepsAddend =
      diesHere(addend) && (!diesHere(left) || (!isInMemory(addend) && left != Function::argument(0)));
  if (keepsAddend && isInMemory(left)) {
    std::swap(left, right);
  }
  const uint32_t order = keepsAddend ? 2 : isInMemory(right) && !isInMemory(addend) ? 0 : 1;
  const ValueId orders[3][3] = {{left, addend, right}, {left, right, addend}, {addend, left, right}};
  const Register second = use(orders[order][1]);
  const Source third = vectorSource(orders[order][2], size);
  copyValue(result(instruction), orders[order][0]);
  emit(machineOpcode, size, {result(instruction), second, third.first, third.index}).condition =
      static_cast<uint8_t>(variantOf(instruction) | negations | (order << 4));
}

// A sum and a product that both allow it round only once.
bool X86Selector::selectContraction(ValueId sum) {
  const bool subtracts = opcode(sum) == Opcode::FSub;
  if (!has(kFma) || (opcode(sum) != Opcode::FAdd && !subtracts) || !function()[sum].has(kAllowContract)) {
    return false;
  }
  for (uint32_t side = 0; side < 2; ++side) {
    if (const ValueId product = operand(sum, side);
        canAbsorb(product, Opcode::FMul) && function()[product].has(kAllowContract)) {
      selectFused(sum, operand(product, 0), operand(product, 1), operand(sum, 1 - side),
                  !subtracts  ? 0
                  : side == 0 ? kNegatesAddend
                              : kNegatesProduct);
      return true;
    }
  }
  return false;
}

// The immediate has the direction, or 4 for the current one, and 8 to raise no "inexact".
void X86Selector::selectRounding(ValueId call) {
  const Intrinsic intrinsic = function().intrinsic(call);
  const Operand mode = Operand::immediate(intrinsic == Intrinsic::RoundEven ? 8
                                          : intrinsic == Intrinsic::Floor   ? 9
                                          : intrinsic == Intrinsic::Ceil    ? 10
                                          : intrinsic == Intrinsic::Trunc   ? 11
                                          : intrinsic == Intrinsic::Rint    ? 4
                                                                            : 12);
  if (types().isVector(typeOf(call))) {
    emitVector({kRoundLanes, sizeOf(call), variantOf(call)}, result(call),
               vectorSource(argument(call, 0), sizeOf(call)), mode);
  } else {
    emitVector({kRound, sizeOf(call), variantOf(call)}, result(call), use(argument(call, 0)), {}, mode);
  }
}

void X86Selector::selectFloat(ValueId instruction) {
  const Opcode kind = opcode(instruction);
  const ValueId input = operand(instruction, 0);
  const Register to = result(instruction);
  switch (kind) {
    case Opcode::FNeg:
      selectSignOperation(instruction, input, true);
      break;
    case Opcode::FpExt:
    case Opcode::FpTrunc: {
      // The conversion is in place, in a register that is wide enough for both.
      const Register both = temporary(kDouble);
      emitVector({kind == Opcode::FpExt ? kWiden : kNarrow, 8}, both, use(input), {});
      copy(to, both);
      break;
    }
    case Opcode::SiToFp: {
      const Source source = registerOrMemory(input);
      emit(kIntToFloat, sizeOf(input), {to, source.first, source.index}).condition = variantOf(instruction);
      break;
    }
    case Opcode::FpToSi:
      emit(kFloatToInt, sizeOf(instruction), {to, use(input)}).condition = variantOf(input);
      break;
    default:
      refuse(instruction);
  }
}

// An unordered result sets the zero, parity and carry flags, so "above" is ordered and "below" is not.
Condition X86Selector::compareFloats(ValueId comparison) {
  Predicate predicate = function()[comparison].predicate();
  ValueId left = operand(comparison, 0);
  ValueId right = operand(comparison, 1);
  if (predicate == Predicate::FOlt || predicate == Predicate::FOle || predicate == Predicate::FUgt ||
      predicate == Predicate::FUge) {
    std::swap(left, right);
    predicate = swapped(predicate);
  }
  if (typeOf(left) == kX86Fp80) {
    emit(kX87Compare, 16, {use(left), use(right)});
  } else {
    const Source second = vectorSource(right, sizeOf(right));
    emit(kFCompare, sizeOf(left), {use(left), second.first, second.index}).condition = variantOf(left);
  }
  constexpr Condition kConditions[] = {kO, kEAndNp, kA, kAe, kO, kO, kNe, kNp, kP, kE, kO, kO, kB, kBe, kNeOrP};
  return kConditions[static_cast<uint8_t>(predicate)];
}

// `minsd` is exactly `a < b ? a : b`, NaNs and zeros included.
bool X86Selector::selectMinimumOrMaximum(ValueId select) {
  const ValueId condition = operand(select, 0);
  if (opcode(condition) != Opcode::FCmp || (typeOf(select) != kFloat && typeOf(select) != kDouble)) {
    return false;
  }
  Predicate predicate = function()[condition].predicate();
  ValueId first = operand(select, 1);
  ValueId second = operand(select, 2);
  if (predicate == Predicate::FUge || predicate == Predicate::FUle) {
    std::swap(first, second);
    predicate = inverse(predicate);
  }
  const bool isStraight = operand(condition, 0) == first && operand(condition, 1) == second;
  const bool isCrossed = operand(condition, 0) == second && operand(condition, 1) == first;
  if ((predicate != Predicate::FOlt && predicate != Predicate::FOgt) || (!isStraight && !isCrossed)) {
    return false;
  }
  emitVectorPair({(predicate == Predicate::FOlt) == isStraight ? kFMin : kFMax, sizeOf(select), variantOf(select)},
                 result(select), first, second, false);
  return true;
}

void X86Selector::selectX87(ValueId instruction) {
  const Opcode kind = opcode(instruction);
  const ValueId input = operand(instruction, 0);
  const Register to = result(instruction);
  const Operand memory = scratchMemory();
  switch (kind) {
    case Opcode::FpExt:
      store(use(input), memory, sizeOf(input));
      emit(kX87Widen, sizeOf(input), {to, memory});
      break;
    case Opcode::FpTrunc:
      emit(kX87Narrow, sizeOf(instruction), {memory, use(input)});
      load(to, memory, sizeOf(instruction));
      break;
    case Opcode::SiToFp: {
      Register wide = use(input);
      if (sizeOf(input) == 4) {
        const Register narrow = std::exchange(wide, word());
        extend(wide, narrow, 32, true);
      }
      store(wide, memory, 8);
      emit(kX87FromInt, 8, {to, memory});
      break;
    }
    case Opcode::FpToSi: {
      constexpr int64_t kTowardZeroAllMasked = 0x0f7f;
      emit(kStore, 2, {memory.at(10), Operand::immediate(kTowardZeroAllMasked)});
      emit(kX87ToInt, 8, {memory, use(input), memory.at(8), memory.at(10)});
      load(to, memory, sizeOf(instruction));
      break;
    }
    default:
      refuse(instruction);
  }
}

void X86Selector::packWords(Register to, std::span<const Register> words) {
  if (code().classOf(to) == kX87Class) {
    const Operand memory = scratchMemory();
    store(words[0], memory, 8);
    store(words[1], memory.at(8), 2);
    load(to, memory, 10);
    return;
  }
  if (words.size() > 2) {
    const Register halves[] = {vector(), vector()};
    packWords(halves[0], words.first(2));
    packWords(halves[1], words.subspan(2));
    emitVector({kInsertHalf, 32}, to, halves[0], {halves[1]}, Operand::immediate(1));
    return;
  }
  const Register low = words.size() > 1 ? vector() : to;
  emit(kTransfer, std::min(code()[words[0]].bytes, code()[to].bytes), {low, words[0]});
  if (words.size() > 1) {
    const Register high = vector();
    emit(kTransfer, 8, {high, words[1]});
    emitVector({kInterleaveLow, 16, 3}, to, low, {high});
  }
}

void X86Selector::unpackWords(std::span<const Register> words, Register from) {
  if (code().classOf(from) == kX87Class) {
    const Operand memory = scratchMemory();
    store(from, memory, 10);
    load(words[0], memory, 8);
    load(words[1], memory.at(8), 2);
    return;
  }
  emit(kTransfer, code()[words[0]].bytes, {words[0], from});
  if (words.size() > 1) {
    const Register high = vector();
    emit(kPermute, 16, {high, from, Operand::immediate(0b11'10'11'10)});
    emit(kTransfer, 8, {words[1], high});
  }
  if (words.size() > 2) {
    const Register upper = vector();
    emit(kExtractHalf, 32, {upper, from, Operand::immediate(1)});
    unpackWords(words.subspan(2), upper);
  }
}

}  // namespace passlens::x86
