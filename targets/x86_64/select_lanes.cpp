// Shuffles, and the moving of single lanes into and out of vectors.
#include <algorithm>

#include "targets/x86_64/selector.h"

namespace passlens::x86 {

// It is typed by its widest repeating unit of up to four bytes, which is how a reader would see it.
ValueId X86Selector::constantOf(const ShuffleStep& step, uint32_t size) {
  bool isWords = true;
  for (uint32_t place = 0; place < size; ++place) {
    isWords = isWords && (place % 4 == 0 || step.bytes[place] == 0);
  }
  const TypeId element = isWords ? kI32 : kI8;
  SmallVector<ValueId, 32> lanes;
  for (uint32_t place = 0; place < size; place += isWords ? 4 : 1) {
    lanes.push_back(constants().integer(element, step.bytes[place]));
  }
  return constants().aggregate(types().vector(element, lanes.size()), lanes);
}

// An operand is given as a value, which may then be read from memory, or as a register.
void X86Selector::emitShuffle(Register to, const ShuffleRequest& request, std::array<ShuffleInput, 2> operands) {
  const ShufflePlan plan = *planShuffle(request, code().target().cpu.features);
  SmallVector<ShuffleInput, 8> values{
      operands[0], operands[1], {constants().zero(types().vector(kI32, request.size / 4))}};
  const auto inRegister = [&](PlanValue value) {
    values[value].held = values[value].held ? values[value].held : use(values[value].value);
    return values[value].held;
  };
  const auto useCount = [&](PlanValue value) {
    uint32_t count = 0;
    for (const ShuffleStep& step : plan.steps) {
      count += (step.first == value ? 1 : 0) + (step.second == value ? 1 : 0);
    }
    return count;
  };
  for (const ShuffleStep& step : plan.steps) {
    if (step.opcode == kFLoadFixed) {
      values.push_back({constantOf(step, request.size)});
      continue;
    }
    const Register made = values.size() == plan.result ? to : vector(request.size);
    const VectorForm form{step.opcode, request.size, step.variant};
    const Operand immediate = step.immediate >= 0        ? Operand::immediate(step.immediate)
                              : step.third != kNoOperand ? inRegister(step.third)
                                                         : Operand();
    Source second;
    if (step.second != kNoOperand) {
      const bool takesMemory = step.opcode != kMergeLow && step.opcode != kKeepLowQuarter;
      const uint32_t bytes = step.opcode == kSpread        ? 1U << step.variant
                             : step.opcode == kSpreadFloat ? 4U << step.variant
                                                           : request.size;
      second = takesMemory && !values[step.second].held && useCount(step.second) == 1
                   ? vectorSource(values[step.second].value, bytes)
                   : Source{inRegister(step.second)};
    }
    if (step.first == kNoOperand) {
      emitVector(form, made, second, immediate);
    } else {
      emitVector(form, made, inRegister(step.first), second, immediate);
    }
    values.push_back({{}, made});
  }
  if (plan.steps.empty()) {
    copy(to, inRegister(plan.result));
  }
}

// A register with the scalar in its lowest lane. An integer has zeros above its 32 or 64 bits.
Register X86Selector::inLowestLane(ValueId scalar) {
  if (!isGeneral(scalar)) {
    return use(scalar);
  }
  const Register to = vector();
  const Source source = bytesOf(typeOf(scalar)) >= 4 ? registerOrMemory(scalar) : Source{use(scalar)};
  emit(kTransfer, sizeOf(scalar), {to, source.first, source.index});
  return to;
}

void X86Selector::selectShuffle(ValueId instruction) {
  const Register to = result(instruction);
  ValueId first = operand(instruction, 0);
  const ValueId second = operand(instruction, 1);
  const uint8_t kind = has(kAvx2) && !TypeStore::isFloat(types().element(typeOf(first))) ? 1 : 0;
  if (sizeOf(instruction) < sizeOf(first)) {
    emitVector({kExtractHalf, 32, kind}, to, {use(first)}, Operand::immediate(1));
    return;
  }
  if (sizeOf(instruction) > sizeOf(first)) {
    // An instruction that writes 128 bits clears the rest.
    const bool isCleared = constants().isZero(second) &&
                           isOwnIntrinsic(function().intrinsic(withoutCasts(first, true))) &&
                           function().hasOneUse(withoutCasts(first, true));
    if (constants().isUndefOrPoison(second) || isCleared) {
      copy(to, use(first));
    } else if (constants().isZero(second)) {
      emitVector({kKeepLowHalf, 32}, to, {use(first)});
    } else {
      const Source upper = vectorSource(second, 16);
      emitVector({kInsertHalf, 32, kind}, to, use(first), upper, Operand::immediate(1));
    }
    return;
  }
  // A splat reads only the lowest lane, however that came to be there.
  const ShuffleRequest request = requestShuffle(function(), instruction);
  ShuffleInput source{first};
  if (matchesMask(shuffleMask(function(), instruction), [](uint32_t /*lane*/) { return 0U; }) && !isConstant(first)) {
    const bool isJoined = opcode(first) == Opcode::ShuffleVector && sizeOf(operand(first, 0)) < sizeOf(first);
    source.value = first = isJoined ? operand(first, 0) : first;
    if (opcode(first) == Opcode::InsertElement && laneOf(first) == 0 &&
        !(has(kAvx2) && foldableLoad(first, laneBytesOf(first)))) {
      source.held = inLowestLane(operand(first, 1));
    }
  }
  emitShuffle(to, request, {source, {second}});
}

void X86Selector::selectExtractElement(ValueId instruction) {
  const TypeId type = typeOf(operand(instruction, 0));
  const uint32_t laneBytes = laneBytesOf(operand(instruction, 0));
  const uint32_t lane = laneOf(instruction);
  const Register to = result(instruction);
  Register from = use(operand(instruction, 0));
  if (isGeneral(instruction) && lane != 0 && (has(kSse41) || laneBytes < 4)) {
    const bool isPaired = laneBytes == 1 && !has(kSse41);
    emitVector({kExtractLane, sizeOf(instruction), static_cast<uint8_t>(isPaired ? 1 : floorLog2(laneBytes))}, to,
               {from}, Operand::immediate(isPaired ? lane / 2 : lane));
    if (isPaired && lane % 2 != 0) {
      emit(kShr, 4, {to, Operand::immediate(8)});
    }
    return;
  }
  if (lane != 0) {
    ShuffleMask picks(types().lanes(type), -1);
    picks[0] = static_cast<int32_t>(lane);
    const Register moved = isGeneral(instruction) ? vector() : to;
    emitShuffle(moved, requestShuffle(types(), type, picks), {ShuffleInput{{}, from}});
    from = moved;
  }
  if (isGeneral(instruction)) {
    emit(kTransfer, sizeOf(instruction), {to, from});
  }
}

// What a short load leaves: one lane, and zeros.
void X86Selector::selectLoneLane(ValueId instruction) {
  const Register to = result(instruction);
  const ValueId element = operand(instruction, 1);
  const uint32_t bytes = bytesOf(typeOf(element));
  if (bytes < 4) {
    const Register extended = temporary(kI32);
    emitExtension(extended, registerOrMemory(element), bytes * 8, false);
    emit(kTransfer, 4, {to, extended});
  } else if (isGeneral(element) || canFoldLoad(element)) {
    const Source source = registerOrMemory(element);
    const bool isForIntegers = !TypeStore::isFloat(types().scalar(typeOf(function().firstUser(instruction))));
    emit(isGeneral(element) || isForIntegers ? kTransfer : kFLoad, bytes, {to, source.first, source.index});
  } else {
    const TypeId type = types().vector(typeOf(element), 16 / bytes);
    ShuffleMask picks(16 / bytes, static_cast<int32_t>(16 / bytes));
    picks[0] = 0;
    emitShuffle(to, requestShuffle(types(), type, picks, {false, true}), {ShuffleInput{{}, use(element)}});
  }
}

// Without an instruction that inserts them, lanes that are all new are interleaved in pairs.
bool X86Selector::selectWholeVector(ValueId last) {
  const uint32_t count = types().lanes(typeOf(last));
  if (count != 4 || has(kSse41)) {
    return false;
  }
  ValueId elements[4];
  ValueId link = last;
  for (uint32_t lane = count; lane-- > 0; link = operand(link, 0)) {
    if (opcode(link) != Opcode::InsertElement || laneOf(link) != lane ||
        (link != last && !function().hasOneUse(link))) {
      return false;
    }
    elements[lane] = operand(link, 1);
  }
  const bool isFloat = !isGeneral(elements[0]);
  const uint16_t machineOpcode = isFloat ? kInterleaveLowFloats : kInterleaveLow;
  const Register pairs[] = {vector(), vector()};
  for (uint32_t lane = 0; lane < count; lane += 2) {
    const Register first = inLowestLane(elements[lane]);
    emitVector({machineOpcode, 16, 2}, pairs[lane / 2], first, {inLowestLane(elements[lane + 1])});
  }
  emitVector({machineOpcode, 16, 3}, result(last), pairs[0], {pairs[1]});
  return true;
}

// SSE2 can insert a byte only as part of a 16-bit lane.
void X86Selector::selectInsertByte(ValueId instruction) {
  const uint32_t lane = laneOf(instruction);
  const ValueId before = operand(instruction, 0);
  const bool hasBoth = lane % 2 != 0 && canAbsorb(before, Opcode::InsertElement) && laneOf(before) == lane - 1;
  const Register base = use(hasBoth ? operand(before, 0) : before);
  const Register neighbour = temporary(kI32);
  const Register pair = temporary(kI32);
  if (hasBoth) {
    emitExtension(neighbour, registerOrMemory(operand(before, 1)), 8, false);
  } else {
    emitVector({kExtractLane, 4, 1}, neighbour, {base}, Operand::immediate(lane / 2));
    emit(kAnd, 4, {neighbour, Operand::immediate(lane % 2 == 0 ? 0xff00 : 0xff)});
  }
  emitExtension(pair, registerOrMemory(operand(instruction, 1)), 8, false);
  if (lane % 2 != 0) {
    emit(kShl, 4, {pair, Operand::immediate(8)});
  }
  emit(kOr, 4, {pair, neighbour});
  emitVector({kInsertLane, 4, 1}, result(instruction), base, {pair}, Operand::immediate(lane / 2));
}

void X86Selector::selectInsertElement(ValueId instruction) {
  const uint32_t laneBytes = laneBytesOf(instruction);
  const uint32_t lane = laneOf(instruction);
  const Register to = result(instruction);
  const ValueId base = operand(instruction, 0);
  const ValueId element = operand(instruction, 1);
  if (lane == 0 && constants().isZero(base)) {
    selectLoneLane(instruction);
  } else if (selectWholeVector(instruction)) {
    return;
  } else if (isGeneral(element) && (has(kSse41) || laneBytes == 2)) {
    const Source source = registerOrMemory(element);
    emitVector({kInsertLane, source.first.isMemory() ? laneBytes : sizeOf(element), variantOf(instruction)}, to,
               use(base), source, Operand::immediate(lane));
  } else if (laneBytes == 1) {
    selectInsertByte(instruction);
  } else if (laneBytes == 4 && has(kSse41)) {
    const Source source = registerOrMemory(element);
    emitVector({kInsertFloat, 4}, to, use(base), source, Operand::immediate(int64_t{lane} << 4));
  } else if (laneBytes == 8 && lane == 1 && canFoldLoad(element)) {
    const Source source = addressOf(operand(element, 0));
    emitVector({kLoadHigh, 16}, to, use(base), source);
  } else {
    // The other lanes of a pair are about to be replaced, or stay.
    const bool isPair = laneBytes == 8 && lane == 1 && canAbsorb(base, Opcode::InsertElement) && laneOf(base) == 0;
    const ShuffleInput kept = isPair ? ShuffleInput{{}, inLowestLane(operand(base, 1))} : ShuffleInput{base};
    ShuffleMask picks;
    for (uint32_t index = 0; index < 16 / laneBytes; ++index) {
      picks.push_back(static_cast<int32_t>(index == lane ? 16 / laneBytes : index));
    }
    emitShuffle(to, requestShuffle(types(), typeOf(instruction), picks),
                {kept, ShuffleInput{{}, inLowestLane(element)}});
  }
}

// Each half of a byte looks its count up in a table.
void X86Selector::selectByteCounts(ValueId call) {
  const uint32_t size = sizeOf(call);
  SmallVector<ValueId, 32> counts;
  for (uint32_t place = 0; place < size; ++place) {
    counts.push_back(constants().integer(kI8, std::popcount(place % 16)));
  }
  const Register table = use(constants().aggregate(typeOf(call), counts));
  const Register lowBits = use(constants().integer(typeOf(call), 15));
  const Register sources[] = {use(argument(call, 0)), vector(size)};
  const Register found[] = {vector(size), vector(size)};
  emitVector({kVShr, size, 1}, sources[1], sources[0], {Operand::immediate(4)});
  for (uint32_t half = 0; half < 2; ++half) {
    const Register places = vector(size);
    emitVector({kVAnd, size}, places, sources[half], {lowBits});
    emitVector({kPermuteBytes, size}, found[half], table, {places});
  }
  emitVector({kVAdd, size}, result(call), found[0], {found[1]});
}

// Part of a vector goes to memory with no stop in another register.
bool X86Selector::selectStoreOfPart(ValueId store) {
  const ValueId part = operand(store, 0);
  if (opcode(part) == Opcode::ShuffleVector && sizeOf(part) < sizeOf(operand(part, 0)) && function().hasOneUse(part) &&
      shuffleMask(function(), part)[0] != 0) {
    const Source address = addressOf(operand(store, 1));
    emit(kExtractHalf, 32, {address.first, address.index, use(operand(part, 0)), Operand::immediate(1)}).condition =
        has(kAvx2) ? 1 : 0;
    return true;
  }
  const uint32_t bytes = bytesOf(typeOf(part));
  if (!canAbsorb(part, Opcode::ExtractElement) ||
      !(laneOf(part) == 0 && bytes >= 4 ? isGeneral(part) || !holdsFloats(operand(part, 0), 0) : has(kSse41))) {
    return false;
  }
  const Source address = addressOf(operand(store, 1));
  const bool isLowest = laneOf(part) == 0 && bytes >= 4;
  emit(isLowest ? kTransfer : kExtractLane, bytes,
       {address.first, address.index, use(operand(part, 0)), isLowest ? Operand() : Operand::immediate(laneOf(part))})
      .condition = static_cast<uint8_t>(floorLog2(bytes));
  return true;
}

}  // namespace passlens::x86
