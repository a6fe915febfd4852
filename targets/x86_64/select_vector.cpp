// 128-bit vectors on SSE2.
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

Register X86Selector::emitLanewise(uint16_t machineOpcode, Register to, Register left, Operand right,
                                   uint32_t laneBytes) {
  copy(to, left);
  emit(machineOpcode, 16, {to, right}).condition = static_cast<uint8_t>(floorLog2(laneBytes));
  return to;
}

// `lanes` has two bits for each 32-bit lane, the lowest last.
Register X86Selector::permute(Register to, Register from, uint32_t lanes) {
  emit(kPermute, 16, {to, from, Operand::immediate(lanes)});
  return to;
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
    case Opcode::Mul:
      selectVectorProduct(instruction);
      break;
    default:
      refuse(instruction);
  }
}

// The even 32-bit lanes and the odd ones are multiplied apart, and the products' low halves are interleaved.
void X86Selector::selectVectorProduct(ValueId instruction) {
  const Register to = result(instruction);
  const Register left = use(operand(instruction, 0));
  const Register right = use(operand(instruction, 1));
  const Register even = emitLanewise(kVMulEven, vector(), left, right, 4);
  const Register odd = permute(vector(), left, 0b11'11'01'01);
  emit(kVMulEven, 16, {odd, permute(vector(), right, 0b11'11'01'01)});
  permute(to, even, 0b10'00);
  emit(kInterleaveLow, 16, {to, permute(vector(), odd, 0b10'00)}).condition = 2;
}

// There is only "equal" and "signed greater": the rest swap the operands, flip their signs or flip the result.
void X86Selector::selectVectorComparison(Register to, ValueId comparison) {
  Predicate predicate = function()[comparison].predicate();
  Register left = use(operand(comparison, 0));
  Register right = use(operand(comparison, 1));
  if (opcode(comparison) == Opcode::FCmp) {
    const FloatMask mask = floatMaskFor(predicate).value_or(FloatMask());
    copy(to, mask.swaps ? right : left);
    emit(kFMask, 16, {to, mask.swaps ? left : right, Operand::immediate(mask.code)}).condition =
        shapeOf(operand(comparison, 0));
    return;
  }
  const TypeId type = typeOf(operand(comparison, 0));
  const uint32_t laneBytes = laneBytesOf(operand(comparison, 0));
  if (isUnsigned(predicate)) {
    const Register signs = use(constants().integer(type, uint64_t{1} << ((laneBytes * 8) - 1)));
    left = emitLanewise(kVXor, vector(), left, signs, 1);
    right = emitLanewise(kVXor, vector(), right, signs, 1);
    predicate = toSigned(predicate);
  }
  const bool flips = predicate == Predicate::Ne || predicate == Predicate::Sge || predicate == Predicate::Sle;
  if ((flips ? inverse(predicate) : predicate) == Predicate::Slt) {
    std::swap(left, right);
  }
  emitLanewise(isEquality(predicate) ? kVEqual : kVGreater, to, left, right, laneBytes);
  if (flips) {
    emit(kVXor, 16, {to, use(constants().allOnes(type))});
  }
}

void X86Selector::selectExtractElement(ValueId instruction) {
  const uint32_t laneBytes = laneBytesOf(operand(instruction, 0));
  const uint32_t byte = laneOf(instruction) * laneBytes;
  const Register to = result(instruction);
  Register from = use(operand(instruction, 0));
  if (laneBytes < 4) {
    emit(kExtractWord, 4, {to, from, Operand::immediate(byte / 2)});
    if (byte % 2 != 0) {
      emit(kShr, 4, {to, Operand::immediate(8)});
    }
    return;
  }
  from = byte != 0 ? permute(vector(), from, 0b11'10'01'00 >> (byte / 2)) : from;
  if (isGeneral(instruction)) {
    emit(kTransfer, laneBytes, {to, from});
  } else {
    copy(to, from);
  }
}

// SSE2 can insert only a 16-bit lane, the lowest lane, or the upper half.
void X86Selector::selectInsertElement(ValueId instruction) {
  const uint32_t laneBytes = laneBytesOf(instruction);
  const uint32_t byte = laneOf(instruction) * laneBytes;
  const Register to = result(instruction);
  Register element = use(operand(instruction, 1));
  const bool isInteger = isGeneral(operand(instruction, 1));
  const bool mergesInXmm = laneBytes == 8 || (laneBytes == 4 && byte == 0);
  if (mergesInXmm == isInteger) {
    const Register source = std::exchange(element, isInteger ? vector() : temporary(kI32));
    emit(kTransfer, laneBytes, {element, source});
  }
  copyValue(to, operand(instruction, 0));
  if (mergesInXmm) {
    emit(byte == 0 ? kMergeLow : kInterleaveLow, 16, {to, element}).condition = byte != 0 ? 3 : laneBytes == 8 ? 1 : 0;
    return;
  }
  if (laneBytes == 1) {
    const Register neighbour = temporary(kI32);
    emit(kExtractWord, 4, {neighbour, to, Operand::immediate(byte / 2)});
    emit(kAnd, 4, {neighbour, Operand::immediate(byte % 2 == 0 ? 0xff00 : 0xff)});
    const Register source = std::exchange(element, temporary(kI32));
    extend(element, source, 8, false);
    emit(kShl, 4, {element, Operand::immediate(int64_t{byte % 2} * 8)});
    emit(kOr, 4, {element, neighbour});
  }
  emit(kInsertWord, 4, {to, element, Operand::immediate(byte / 2)});
  if (laneBytes == 4) {
    const Register upper = temporary(kI32);
    copy(upper, element);
    emit(kShr, 4, {upper, Operand::immediate(16)});
    emit(kInsertWord, 4, {to, upper, Operand::immediate((byte / 2) + 1)});
  }
}

void X86Selector::selectShuffle(ValueId instruction) {
  const ShuffleMask mask = shuffleMask(function(), instruction);
  const uint32_t laneBytes = laneBytesOf(instruction);
  const Register to = result(instruction);
  if (const std::optional<uint32_t> half = interleavedHalf(mask)) {
    const Register left = use(operand(instruction, 0));
    emitLanewise(*half == 0 ? kInterleaveLow : kInterleaveHigh, to, left, use(operand(instruction, 1)), laneBytes);
    return;
  }
  // As four 32-bit lanes, each with its operand and its place there.
  const uint32_t parts = laneBytes / 4;
  uint32_t sources[4];
  uint32_t places[4];
  for (uint32_t lane = 0; lane < 4; ++lane) {
    const uint32_t chosen = (static_cast<uint32_t>(std::max(mask[lane / parts], 0)) * parts) + (lane % parts);
    sources[lane] = chosen / 4;
    places[lane] = chosen % 4;
  }
  const auto source = [&](uint32_t lane) { return use(operand(instruction, sources[lane])); };
  const auto shuffle = [&](Register into, Register low, Register high, uint32_t lanes) {
    copy(into, low);
    emit(kShuffle, 16, {into, high, Operand::immediate(lanes)});
    return into;
  };
  const uint32_t lanes = places[0] | (places[1] << 2) | (places[2] << 4) | (places[3] << 6);
  if (sources[0] == sources[1] && sources[2] == sources[3]) {
    const Register low = source(0);
    sources[0] == sources[2] ? permute(to, low, lanes) : shuffle(to, low, source(2), lanes);
    return;
  }
  Register pairs[2];
  for (uint32_t lane = 0; lane < 4; lane += 2) {
    const Register first = source(lane);
    const Register second = source(lane + 1);
    pairs[lane / 2] = shuffle(vector(), first, second, places[lane] | (places[lane + 1] << 4));
  }
  shuffle(to, pairs[0], pairs[1], 0b10'00'10'00);
}

}  // namespace passlens::x86
