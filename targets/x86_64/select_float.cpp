// Floats in SSE registers, and `x86_fp80` on the x87, whose stack is empty between instructions.
#include "targets/x86_64/selector.h"

namespace passlens::x86 {

// The `p` field of a format.
uint8_t X86Selector::shapeOf(ValueId value) {
  return static_cast<uint8_t>((types().isVector(typeOf(value)) ? 2 : 0) +
                              (types().scalar(typeOf(value)) == kDouble ? 1 : 0));
}

// A vector operand in memory would have to be aligned.
X86Selector::Source X86Selector::floatSource(ValueId value) {
  if (constants().is(value, ConstantKind::Float) && !constants().isZero(value) && !isInLoop()) {
    return {pool(value).at()};
  }
  return types().isVector(typeOf(value)) ? Source{use(value)} : registerOrMemory(value);
}

void X86Selector::selectSignOperation(ValueId instruction, ValueId value, bool flips) {
  const uint32_t bits = types().bits(types().scalar(typeOf(value)));
  const uint64_t sign = uint64_t{1} << (bits - 1);
  const ValueId mask = constants().integer(types().vector(types().integer(bits), 128 / bits), flips ? sign : sign - 1);
  copyValue(result(instruction), value);
  emit(flips ? kVXor : kVAnd, 16, {result(instruction), pool(mask).at()});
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
      copyValue(both, input);
      emit(kind == Opcode::FpExt ? kWiden : kNarrow, 8, {both});
      copy(to, both);
      break;
    }
    case Opcode::SiToFp: {
      const Source source = registerOrMemory(input);
      emit(kIntToFloat, sizeOf(input), {to, source.first, source.index}).condition = shapeOf(instruction);
      break;
    }
    case Opcode::FpToSi:
      emit(kFloatToInt, sizeOf(instruction), {to, use(input)}).condition = shapeOf(input);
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
    const Source second = floatSource(right);
    emit(kFCompare, sizeOf(left), {use(left), second.first, second.index}).condition = shapeOf(left);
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
  emitTwoAddress((predicate == Predicate::FOlt) == isStraight ? kFMin : kFMax, result(select), first, second, false);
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
  emit(kTransfer, std::min(code()[words[0]].bytes, code()[to].bytes), {to, words[0]});
  if (words.size() > 1) {
    const Register high = vector();
    emit(kTransfer, 8, {high, words[1]});
    emit(kInterleaveLow, 16, {to, high}).condition = 3;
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
    emit(kTransfer, 8, {words[1], permute(vector(), from, 0b11'10'11'10)});
  }
}

}  // namespace passlens::x86
