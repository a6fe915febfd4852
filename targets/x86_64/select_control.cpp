// Conditions, branches, intrinsics and calls.
#include "targets/x86_64/selector.h"

namespace passlens::x86 {

namespace {

Condition conditionFor(Predicate predicate) {
  constexpr Condition kConditions[] = {kE, kNe, kA, kAe, kB, kBe, kG, kGe, kL, kLe};
  return kConditions[static_cast<uint8_t>(predicate) - static_cast<uint8_t>(Predicate::Eq)];
}

}  // namespace

std::unique_ptr<Selector> X86Target::createSelector() const {
  return std::make_unique<X86Selector>();
}

void X86Selector::selectSimple(const Selection& row, ValueId instruction) {
  const Register to = result(instruction);
  const ValueId first = input(instruction, 0);
  switch (row.form) {
    case kPlain:
      emitPlain(row.instruction, instruction);
      break;
    case kInPlace:
      if (row.instruction == kBswap && has(kMovbe) && canFoldLoad(first)) {
        const Source address = addressOf(operand(first, 0));
        emit(kLoadSwapped, sizeOf(instruction), {to, address.first, address.index});
      } else {
        copyValue(to, first);
        emit(row.instruction, sizeOf(instruction), {to});
      }
      break;
    case kFromMemory: {
      const Source source = registerOrMemory(first);
      emit(row.instruction, sizeOf(instruction), {to, source.first, source.index});
      break;
    }
    default:
      if (!selectContraction(instruction)) {
        selectVectorRow(row, instruction);
      }
  }
}

void X86Selector::selectBranch(ValueId instruction) {
  const Condition condition = testCondition(operand(instruction, 0), true);
  emit(kBranch, 0, {edge(0), edge(1)}).condition = condition;
}

void X86Selector::selectComputedJump(ValueId instruction) {
  if (opcode(instruction) == Opcode::Switch) {
    Operands operands{word(), word(), use(operand(instruction, 0))};
    appendJumpTable(instruction, operands);
    emit(kJumpTable, 8, operands).condition = code().rules().tracksIndirectBranches ? kUntracked : 0;
  } else {
    Operands operands{use(operand(instruction, 0))};
    appendEdges(operands);
    emit(kJumpIndirect, 8, operands);
  }
}

void X86Selector::selectOperation(ValueId instruction) {
  const TypeId input = typeOf(operand(instruction, 0));
  if (types().isVector(input) && !isFloatArithmetic(opcode(instruction))) {
    selectVector(instruction);
  } else if (input == kX86Fp80 || typeOf(instruction) == kX86Fp80) {
    selectX87(instruction);
  } else if (isGeneral(instruction) && !TypeStore::isFloat(input)) {
    selectInteger(instruction);
  } else {
    selectFloat(instruction);
  }
}

void X86Selector::selectIntrinsic(ValueId call) {
  const Intrinsic intrinsic = function().intrinsic(call);
  if (isOverflowIntrinsic(intrinsic)) {
    const Condition overflowed = selectOverflow(call);
    if (isWanted(call, 1)) {
      emit(kSet, 4, {result(call, 1)}).condition = overflowed;
    }
    return;
  }
  if (selectLaneIntrinsic(call)) {
    return;
  }
  if (familyOf(intrinsic) == IntrinsicFamily::ToWhole) {
    selectRounding(call);
    return;
  }
  switch (intrinsic) {
    case Intrinsic::Fma:
    case Intrinsic::FMulAdd:
      selectFused(call, argument(call, 0), argument(call, 1), argument(call, 2), 0);
      break;
    case Intrinsic::CountOnes:
      selectByteCounts(call);
      break;
    case Intrinsic::LRint:
    case Intrinsic::LLRint:
      emit(kRoundToInt, sizeOf(call), {result(call), use(argument(call, 0))}).condition = variantOf(argument(call, 0));
      break;
    case Intrinsic::FAbs:
      selectSignOperation(call, argument(call, 0), false);
      break;
    case Intrinsic::CountLeadingZeros:
    case Intrinsic::CountTrailingZeros:
      selectBitCount(call);
      break;
    case Intrinsic::FunnelLeft:
    case Intrinsic::FunnelRight:
      selectFunnelShift(call);
      break;
    case Intrinsic::AddPairs:
    case Intrinsic::SubtractPairs:
      selectPairSum(call);
      break;
    case Intrinsic::ThreadLocalAddress:
      selectThreadLocal(call);
      break;
    case Intrinsic::ThreadPointer:
      emit(kThreadPointer, 8, {result(call)});
      break;
    case Intrinsic::X86Pause:
    case Intrinsic::AArch64Hint:
    case Intrinsic::AArch64Isb:
    case Intrinsic::ArmHint:
      emit(kPause, 0, {});
      break;
    case Intrinsic::ReadCycleCounter:
      selectCycleCounter(call);
      break;
    case Intrinsic::Unknown:
      selectProcessorIntrinsic(call);
      break;
    case Intrinsic::GetRounding: {
      // The control word's two bits pick from a table of the four answers, two bits each.
      const Operand control = scratchMemory();
      emit(kX87Control, 2, {control});
      emit(kZeroExtend16, 4, {kRcx, control});
      emit(kShr, 4, {kRcx, Operand::immediate(9)});
      emit(kAnd, 4, {kRcx, Operand::immediate(6)});
      setConstant(result(call), 0b00'10'11'01);
      emit(kShr, 4, {result(call), kRcx});
      emit(kAnd, 4, {result(call), Operand::immediate(3)});
      break;
    }
    default:
      refuse(call);
  }
}

void X86Selector::selectCycleCounter(ValueId call) {
  const Register high = word();
  emit(kReadCycles, 8, {{kRax, Role::Define}, {kRdx, Role::Define}});
  copy(result(call), kRax);
  copy(high, kRdx);
  emit(kShl, 8, {high, Operand::immediate(32)});
  emit(kOr, 8, {result(call), high});
}

void X86Selector::selectThreadLocal(ValueId call) {
  const Operand symbol = Operand::symbol(argument(call, 0));
  const ThreadLocalModel model = threadLocalModelOf(argument(call, 0));
  if (model == ThreadLocalModel::GeneralDynamic) {
    code().frame.hasCalls = true;
    emit(kFindThreadLocal, 8, {symbol.with(kThreadIndex).at(), {kRax, Role::Define}});
    copy(result(call), kRax);
    return;
  }
  emit(kThreadPointer, 8, {result(call)});
  emit(kAdd, 8,
       {result(call),
        model == ThreadLocalModel::LocalExec ? symbol.with(kFixedThreadOffset) : symbol.with(kThreadOffset).at()});
}

Condition X86Selector::comparePairs(ValueId call) {
  const Register difference = word();
  const Source high = sourceOf(argument(call, 3));
  const Source low = sourceOf(argument(call, 2));
  copyValue(difference, argument(call, 1));
  emit(kCmp, 8, {use(argument(call, 0)), low.first, low.index});
  emit(kSubBorrow, 8, {difference, high.first, high.index});
  return conditionFor(predicateOfPair(function().intrinsic(call)));
}

// `(x >> n) & 1` or `x & (1 << n)`, or a bit that no immediate reaches.
std::optional<Condition> X86Selector::testOneBit(ValueId masked, Predicate predicate) {
  const uint32_t size = sizeOf(masked);
  const std::optional<int64_t> mask = integerValue(operand(masked, 1));
  ValueId tested = operand(masked, 0);
  Operand place;
  if (mask && !fitsSigned(*mask, 32) && std::has_single_bit(static_cast<uint64_t>(*mask))) {
    place = Operand::immediate(floorLog2(static_cast<uint64_t>(*mask)));
  } else if (mask == 1 && canAbsorb(tested, Opcode::LShr) && !isConstant(operand(tested, 1))) {
    place = use(plainAmount(operand(tested, 1), size));
    tested = operand(tested, 0);
  }
  for (uint32_t side = 0; side < 2 && !mask; ++side) {
    if (const ValueId power = operand(masked, side);
        place.kind == OperandKind::None && canAbsorb(power, Opcode::Shl) && integerValue(operand(power, 0)) == 1) {
      place = use(plainAmount(operand(power, 1), size));
      tested = operand(masked, 1 - side);
    }
  }
  if (place.kind == OperandKind::None) {
    return std::nullopt;
  }
  emit(kTestBit, size, {use(tested), place});
  return predicate == Predicate::Eq ? kAe : kB;
}

Condition X86Selector::compareIntegers(ValueId comparison) {
  Predicate predicate = function()[comparison].predicate();
  ValueId left = operand(comparison, 0);
  ValueId right = operand(comparison, 1);
  if (isConstant(left)) {
    std::swap(left, right);
    predicate = swapped(predicate);
  }
  const uint32_t size = sizeOf(left);
  const std::optional<int64_t> constant = integerValue(right);
  if (constant == 0 && isEquality(predicate) && canAbsorb(left, Opcode::And)) {
    if (const std::optional<Condition> tested = testOneBit(left, predicate)) {
      return *tested;
    }
    const Source mask = sourceOf(operand(left, 1));
    const Source tested = mask.first.isMemory() ? Source{use(operand(left, 0))} : registerOrMemory(operand(left, 0));
    const Source& first = mask.first.isMemory() ? mask : tested;
    emit(kTest, size, {first.first, first.index, mask.first.isMemory() ? tested.first : mask.first});
    return conditionFor(predicate);
  }
  // A narrow value in memory is compared where it is, with a constant in its range.
  const bool widensUnsigned = canAbsorb(left, Opcode::ZExt);
  if (constant && (widensUnsigned || canAbsorb(left, Opcode::SExt)) && canFoldLoad(operand(left, 0))) {
    const uint32_t bytes = bytesOf(typeOf(operand(left, 0)));
    if (widensUnsigned ? static_cast<uint64_t>(*constant) <= lowMask(bytes * 8) : fitsSigned(*constant, bytes * 8)) {
      const Source address = addressOf(operand(operand(left, 0), 0));
      emit(kCmp, bytes,
           {address.first, address.index, Operand::immediate(signExtend(static_cast<uint64_t>(*constant), bytes * 8))});
      return conditionFor(widensUnsigned ? toUnsigned(predicate) : predicate);
    }
  }
  const Source second = sourceOf(right);
  const Source first = second.first.isMemory() ? Source{use(left)} : registerOrMemory(left);
  if (constant == 0 && !first.first.isMemory()) {
    emit(kTest, size, {first.first, first.first});
    return predicate == Predicate::Slt ? kS : predicate == Predicate::Sge ? kNs : conditionFor(predicate);
  }
  emit(kCmp, size, {first.first, first.index, second.first, second.index});
  return conditionFor(predicate);
}

// Sets the flags. A comparison is made afresh for each user, which costs no more than testing a saved result.
Condition X86Selector::testCondition(ValueId condition, bool mayTakeTwoJumps) {
  if (opcode(condition) == Opcode::ICmp) {
    const std::optional<Condition> tested = compareByIntrinsic(condition);
    return tested ? *tested : compareIntegers(condition);
  }
  if (isPairComparison(function().intrinsic(condition))) {
    return comparePairs(condition);
  }
  if (const ValueId call = takeOverflow(condition)) {
    return selectOverflow(call);
  }
  if (opcode(condition) != Opcode::FCmp) {
    emit(kTest, 1, {use(condition), Operand::immediate(1)});
    return kNe;
  }
  const Condition outcome = compareFloats(condition);
  return mayTakeTwoJumps ? outcome : asOneCondition(outcome);
}

Condition X86Selector::asOneCondition(Condition outcome) {
  if (outcome < kNeOrP) {
    return outcome;
  }
  const Register differs = temporary(kI32);
  const Register unordered = temporary(kI32);
  emit(kSet, 4, {differs}).condition = kNe;
  emit(kSet, 4, {unordered}).condition = kP;
  emit(kOr, 4, {differs, unordered});
  return outcome == kNeOrP ? kNe : kE;
}

void X86Selector::setFromCondition(Register to, ValueId condition) {
  const Condition holds = testCondition(condition, false);
  emit(kSet, 8, {to}).condition = holds;
}

void X86Selector::selectSelect(ValueId instruction) {
  if (selectMinimumOrMaximum(instruction)) {
    return;
  }
  ValueId kept = operand(instruction, 2);
  ValueId moved = operand(instruction, 1);
  const bool reverses = !diesHere(kept) && !isConstant(kept) && (diesHere(moved) || isConstant(moved));
  if (reverses) {
    std::swap(kept, moved);
  }
  const Register source = use(moved);
  const uint8_t condition = testCondition(operand(instruction, 0), false) ^ (reverses ? 1 : 0);
  copyValue(result(instruction), kept);
  const uint16_t machineOpcode = isGeneral(instruction)            ? kCmov
                                 : typeOf(instruction) == kX86Fp80 ? kX87Select
                                                                   : kFSelect;
  emit(machineOpcode, sizeOf(instruction), {result(instruction), source}).condition = condition;
}

// A tail call's target must outlast the epilogue, so it waits in a register that is neither saved nor an argument.
Operand X86Selector::callTarget(const CallSite& site) {
  if (function().module().asGlobal(site.callee)) {
    const Operand symbol = Operand::symbol(site.callee);
    return bindsEagerly(site.callee) ? symbol.with(kGot).at() : symbol.with(isNearby(site.callee) ? kDirect : kPlt);
  }
  if (!site.isTailCall) {
    return use(site.callee);
  }
  copyValue(kR11, site.callee);
  return kR11;
}

void X86Selector::emitCall(const CallSite& site, Operands& operands) {
  if (site.isVariadic) {
    setConstant(kRax, site.floatingCount);
    operands.push_back(kRax);
    std::rotate(operands.begin() + 1, operands.end() - 1, operands.end());
  }
  const bool isUntracked = code().rules().tracksIndirectBranches && operands[0].isRegister() &&
                           function().callAttributeText(site.instruction, "nocf_check");
  emit(site.isTailCall ? kTailCall : kCall, 8, operands).condition = isUntracked ? kUntracked : 0;
}

void X86Selector::emitReturn(const Operands& implicit) {
  emit(kReturn, 8, implicit);
}

void X86Selector::saveVariadicRegisters() {
  const Operand area = Operand::frame(variadicSaveArea(176, 16));
  for (uint32_t index = entryLayout().generalCount; index < std::size(kIntegerArguments); ++index) {
    store(kIntegerArguments[index], area.at(int64_t{index} * 8), 8);
  }
  const uint32_t savedCount = code().target().cpu.volunteersVectors ? kXmmArgumentCount : 0;
  for (uint32_t index = entryLayout().floatingCount; index < savedCount; ++index) {
    store(Register(kFirstXmm + index), area.at(48 + (int64_t{index} * 16)), 16);
  }
}

void X86Selector::selectVariadicStart(ValueId call) {
  const Operand list = use(argument(call, 0));
  emit(kStore, 4, {list.at(0), Operand::immediate(int64_t{entryLayout().generalCount} * 8)});
  emit(kStore, 4, {list.at(4), Operand::immediate(48 + (int64_t{entryLayout().floatingCount} * 16))});
  storeFrameAddress(createFrameObject(FrameArea::Incoming, 0, 1, entryLayout().stackBytes), 0, list.at(8));
  storeFrameAddress(variadicSaveArea(176, 16), 0, list.at(16));
}

}  // namespace passlens::x86
