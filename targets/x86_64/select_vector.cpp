// Arithmetic on vectors and floats in SSE registers, in the old form or the VEX one.
#include "core/ir/constant_folding.h"
#include "targets/x86_64/selector.h"

namespace passlens::x86 {

std::optional<FloatMask> floatMaskFor(Predicate predicate) {
  // In the order of `cmpps`'s immediates.
  using enum Predicate;
  constexpr Predicate kPredicates[] = {FOeq, FOlt, FOle, FUno, FUne, FUge, FUgt, FOrd};
  for (uint8_t code = 0; code < 8; ++code) {
    if (kPredicates[code] == predicate || kPredicates[code] == swapped(predicate)) {
      return FloatMask{code, kPredicates[code] != predicate};
    }
  }
  return std::nullopt;
}

uint8_t X86Selector::variantOf(ValueId value) const {
  const TypeId element = types().scalar(typeOf(value));
  if (!TypeStore::isFloat(element)) {
    return static_cast<uint8_t>(floorLog2(bytesOf(element)));
  }
  return static_cast<uint8_t>((types().isVector(typeOf(value)) ? 2 : 0) + (element == kDouble ? 1 : 0));
}

// Casts between vectors and `freeze` leave the bits where they are.
ValueId X86Selector::withoutCasts(ValueId value, bool mustBeSole) const {
  while ((opcode(value) == Opcode::Freeze ||
          (opcode(value) == Opcode::Bitcast && types().isVector(typeOf(operand(value, 0))))) &&
         (!mustBeSole || function().hasOneUse(value))) {
    value = operand(value, 0);
  }
  return value;
}

// The load that an instruction which reads so many bytes of the value can do itself. An old one needs all 16 aligned.
ValueId X86Selector::foldableLoad(ValueId value, uint32_t bytes) const {
  value = withoutCasts(value, true);
  if (canAbsorb(value, Opcode::InsertElement) && laneOf(value) == 0 && bytesOf(typeOf(operand(value, 1))) >= bytes) {
    value = operand(value, 1);
  }
  const bool isAligned = canFoldLoad(value) && (bytes < 16 || has(kAvx) || function()[value].alignment() >= 16);
  return isAligned && bytesOf(typeOf(value)) >= bytes ? value : ValueId();
}

X86Selector::Source X86Selector::vectorSource(ValueId value, uint32_t bytes) {
  const ValueId plain = withoutCasts(value, false);
  if (isConstant(plain) && !constants().isZero(plain) && !constants().isAllOnes(plain) &&
      !constants().isUndefOrPoison(plain) && !isInLoop()) {
    return {pool(plain).at()};
  }
  const ValueId load = foldableLoad(value, bytes);
  return load ? addressOf(operand(load, 0)) : Source{use(value)};
}

void X86Selector::emitVector(const VectorForm& form, Register to, Register first, Source second, Operand last) {
  if (!has(kAvx)) {
    copy(to, first);
  }
  finishVector(form, emit(form.opcode, form.size,
                          {to, has(kAvx) ? Operand(first) : Operand(), second.first, second.index, last}));
}

// A scalar's stack slot is too small, and not aligned, for an instruction that reads a whole register.
void X86Selector::finishVector(const VectorForm& form, MachineInstruction& instruction) {
  instruction.condition = form.variant;
  for (Operand& source : code().operands(instruction)) {
    if (source.isVirtual() && code()[source.asRegister()].bytes < form.size) {
      source.flags &= static_cast<uint8_t>(~kMayBeSlot);
    }
  }
}

void X86Selector::emitVector(const VectorForm& form, Register to, Source only, Operand last) {
  finishVector(form, emit(form.opcode, form.size, {to, only.first, only.index, last}));
}

// The second may be in memory, and the first is overwritten unless there is AVX.
void X86Selector::emitVectorPair(const VectorForm& form, Register to, ValueId left, ValueId right, bool commutes,
                                 Operand last) {
  const auto rank = [&](ValueId value) {
    return foldableLoad(value, form.size) ? 2 : isConstant(withoutCasts(value, false)) ? 1 : 0;
  };
  const bool needsCopy = !has(kAvx) && isConstant(right) && isInLoop() && rank(left) == 2;
  if (commutes && !needsCopy &&
      (rank(left) > rank(right) ||
       (rank(right) == 0 && !has(kAvx) && prefersToOverwrite(withoutCasts(right, true), withoutCasts(left, true))))) {
    std::swap(left, right);
  }
  const Source second = vectorSource(right, form.size);
  emitVector(form, to, use(left), second, last);
}

bool X86Selector::isTwo(ValueId value) const {
  const ValueId lane = isConstant(value) ? constants().splatValue(value) : ValueId();
  return constants().is(lane, ConstantKind::Float) &&
         constants().bits(lane) == floatFromDouble(formatOf(typeOf(lane)), 2);
}

void X86Selector::selectVectorRow(const Selection& row, ValueId instruction) {
  const Register to = result(instruction);
  const ValueId first = input(instruction, 0);
  VectorForm form{row.instruction, sizeOf(instruction), variantOf(instruction)};
  if (row.instruction == kFMul && isTwo(input(instruction, 1))) {
    emitVector({kFAdd, form.size, form.variant}, to, use(first), {use(first)});
    return;
  }
  switch (row.form) {
    case kUnary:
      emitVector(form, to, vectorSource(first, form.size));
      break;
    case kLowLane:
      emitVector(form, to, use(first), {});
      break;
    case kWidening: {
      const uint32_t from = floorLog2(laneBytesOf(first));
      const uint32_t bytes = types().lanes(typeOf(instruction)) << from;
      form.variant = static_cast<uint8_t>(form.variant | (from << 2));
      emitVector(form, to, vectorSource(first, bytes));
      break;
    }
    case kNarrowing:
      form.size = sizeOf(first);
      if (row.instruction == kFloatsToHalves) {
        emitVector(form, to, {use(first)}, Operand::immediate(4));
      } else {
        emitVector(form, to, vectorSource(first, form.size));
      }
      break;
    case kUniformShift: {
      const uint64_t amount = constants().unsignedValue(constants().splatValue(input(instruction, 1)));
      if (amount == 1 && row.instruction == kVShl) {
        emitVector({kVAdd, form.size, form.variant}, to, use(first), {use(first)});
      } else {
        emitVector(form, to, use(first),
                   {Operand::immediate(static_cast<int64_t>(amount % (uint64_t{laneBytesOf(first)} * 8)))});
      }
      break;
    }
    case kShiftByCount:
      emitVector(form, to, use(first), {use(input(instruction, 1))});
      break;
    case kPacking: {
      // A wide one packs each half of its sources apart, which leaves the middle quarters exchanged.
      const Register packed = form.size == 32 ? vector(32) : to;
      emitVectorPair(form, packed, first, input(instruction, 1), false);
      if (form.size == 32) {
        emitVector({kPermuteQuarters, 32}, to, {packed}, Operand::immediate(0b11'01'10'00));
      }
      break;
    }
    default:
      emitVectorPair(form, to, first, input(instruction, 1), row.form == kCommutative);
  }
}

void X86Selector::selectVector(ValueId instruction) {
  switch (opcode(instruction)) {
    case Opcode::SExt:
      selectVectorComparison(result(instruction), operand(instruction, 0));
      break;
    case Opcode::ExtractElement:
      selectExtractElement(instruction);
      break;
    case Opcode::InsertElement:
      selectInsertElement(instruction);
      break;
    case Opcode::ShuffleVector:
      selectShuffle(instruction);
      break;
    case Opcode::And:
    case Opcode::Or:
    case Opcode::Xor:
      selectVectorLogic(instruction);
      break;
    default:
      refuse(instruction);
  }
}

// It is made by a float instruction, or by logic on what is.
bool X86Selector::holdsFloats(ValueId value, uint32_t depth) const {
  value = withoutCasts(value, false);
  if (opcode(value) == Opcode::SExt) {
    return opcode(operand(value, 0)) == Opcode::FCmp;
  }
  if (isBitwise(opcode(value))) {
    return depth != 0 && (holdsFloats(operand(value, 0), depth - 1) || holdsFloats(operand(value, 1), depth - 1));
  }
  return opcode(value) != Opcode::InsertElement && TypeStore::isFloat(types().scalar(typeOf(value)));
}

void X86Selector::selectVectorLogic(ValueId instruction) {
  constexpr uint32_t kDeepest = 3;
  const uint32_t size = sizeOf(instruction);
  const bool isFloat = (size == 32 && !has(kAvx2)) || holdsFloats(instruction, kDeepest);
  const Opcode kind = opcode(instruction);
  for (uint32_t side = 0; side < 2 && kind == Opcode::And; ++side) {
    const ValueId flipped = withoutCasts(operand(instruction, side), false);
    if (opcode(flipped) == Opcode::Xor && constants().isAllOnes(operand(flipped, 1))) {
      emitVectorPair({isFloat ? kFAndNot : kVAndNot, size}, result(instruction), operand(flipped, 0),
                     operand(instruction, 1 - side), false);
      return;
    }
  }
  const uint16_t machineOpcode = kind == Opcode::And  ? (isFloat ? kFAnd : kVAnd)
                                 : kind == Opcode::Or ? (isFloat ? kFOr : kVOr)
                                                      : (isFloat ? kFXor : kVXor);
  emitVectorPair({machineOpcode, size}, result(instruction), operand(instruction, 0), operand(instruction, 1), true);
}

void X86Selector::selectVectorComparison(Register to, ValueId comparison) {
  const Predicate predicate = function()[comparison].predicate();
  ValueId left = operand(comparison, 0);
  ValueId right = operand(comparison, 1);
  VectorForm form{opcode(comparison) == Opcode::FCmp ? kFMask
                  : predicate == Predicate::Eq       ? kVEqual
                                                     : kVGreater,
                  sizeOf(left), variantOf(left)};
  const FloatMask mask = floatMaskFor(predicate).value_or(FloatMask());
  if (form.opcode == kFMask && mask.swaps) {
    std::swap(left, right);
  }
  form.variant = static_cast<uint8_t>(form.variant | (form.opcode == kFMask ? mask.code << 2 : 0));
  emitVectorPair(form, to, left, right, predicate == swapped(predicate));
}

// What has the same signs in lanes of this size, for an instruction that reads no other bits.
ValueId X86Selector::signsOf(ValueId mask, uint32_t laneBytes) const {
  const ValueId comparison = opcode(mask) == Opcode::SExt ? operand(mask, 0) : ValueId();
  const bool testsSign = opcode(comparison) == Opcode::ICmp && function()[comparison].predicate() == Predicate::Sgt &&
                         constants().isZero(operand(comparison, 0)) && laneBytesOf(mask) == laneBytes;
  return testsSign ? operand(comparison, 1) : mask;
}

// The old forms take the mask in xmm0.
void X86Selector::emitBlend(const VectorForm& form, Register to, ValueId whenClear, ValueId whenSet, ValueId mask) {
  const Register first = use(whenClear);
  const Source second = vectorSource(whenSet, form.size);
  const Register signs = use(mask);
  if (has(kAvx)) {
    emitVector(form, to, first, second, signs);
    return;
  }
  copy(to, first);
  copy(Register(kFirstXmm), signs);
  emitVector(form, to, second, Register(kFirstXmm));
}

bool X86Selector::selectLaneIntrinsic(ValueId call) {
  const Intrinsic intrinsic = function().intrinsic(call);
  if (familyOf(intrinsic) != IntrinsicFamily::Lanes) {
    return false;
  }
  const ValueId mask = argument(call, intrinsic == Intrinsic::LoadWhere || intrinsic == Intrinsic::StoreWhere ? 1 : 0);
  const uint32_t laneBytes = laneBytesOf(mask);
  const ValueId signs = signsOf(mask, laneBytes == 2 ? 1 : laneBytes);
  VectorForm form{0, sizeOf(mask), static_cast<uint8_t>(laneBytes == 8 ? 3 : 2)};
  if (intrinsic == Intrinsic::Blend) {
    form.opcode = laneBytes < 4 ? kBlendBytesBy : kBlendLanesBy;
    emitBlend(form, result(call), argument(call, 2), argument(call, 1), signs);
  } else if (intrinsic == Intrinsic::SignBits) {
    form.opcode = laneBytes == 1 ? kByteSigns : kLaneSigns;
    emitVector(form, result(call), {use(signs)});
  } else if (const Source address = addressOf(argument(call, 0)); intrinsic == Intrinsic::LoadWhere) {
    form.opcode = kLoadWhere;
    emitVector(form, result(call), use(signs), address);
  } else {
    emit(kStoreWhere, form.size, {address.first, address.index, use(signs), use(argument(call, 2))}).condition =
        form.variant;
  }
  return true;
}

}  // namespace passlens::x86
