// Branches, intrinsics and calls.
#include "targets/arm/selector.h"

namespace passlens::arm {

namespace {

constexpr uint32_t kGeneralSaveBytes = 64;
constexpr uint32_t kVectorSaveBytes = 128;
constexpr uint32_t kFirstWideVector = 64;

}  // namespace

std::unique_ptr<Selector> ArmTarget::createSelector() const {
  return std::make_unique<ArmSelector>(*this);
}

void ArmSelector::selectBranch(ValueId instruction) {
  if (!is64Bit_ || !selectBranchOnRegister(operand(instruction, 0))) {
    const Condition condition = testCondition(operand(instruction, 0));
    emit(kBranch, 0, {edge(0), edge(1)}).condition = condition;
  }
}

void ArmSelector::selectComputedJump(ValueId instruction) {
  const bool isSwitch = opcode(instruction) == Opcode::Switch;
  Operands operands{use(operand(instruction, 0))};
  isSwitch ? appendJumpTable(instruction, operands) : appendEdges(operands);
  emit(!isSwitch ? kJumpIndirect : is64Bit_ ? kJumpTable : kBranchTable, target_.wordBytes, operands);
}

void ArmSelector::selectComparison(ValueId instruction) {
  const Condition condition = testCondition(instruction);
  emit(kSet, 4, {result(instruction)}).condition = condition;
}

void ArmSelector::selectOperation(ValueId instruction) {
  const Opcode kind = opcode(instruction);
  if (isFloatCast(kind)) {
    selectConversion(instruction);
  } else if (kind == Opcode::FAdd || kind == Opcode::FSub) {
    selectFloatSum(instruction);
  } else if (types().isVector(typeOf(operand(instruction, 0)))) {
    selectVector(instruction);
  } else {
    selectInteger(instruction);
  }
}

void ArmSelector::selectIntrinsic(ValueId call) {
  const Intrinsic intrinsic = function().intrinsic(call);
  if (isOverflowIntrinsic(intrinsic)) {
    const Condition overflowed = selectOverflow(call);
    if (isWanted(call, 1)) {
      emit(kSet, 4, {result(call, 1)}).condition = overflowed;
    }
  } else if (intrinsic == Intrinsic::CountTrailingZeros) {
    const Register reversed = emitShaped(kReverseBits, call, {temporary(typeOf(call)), use(argument(call, 0))});
    emitShaped(kLeadingZeros, call, {result(call), reversed});
  } else if (intrinsic == Intrinsic::FunnelLeft || intrinsic == Intrinsic::FunnelRight) {
    selectFunnelShift(call);
  } else if (isPairOperation(intrinsic)) {
    selectPairSum(call);
  } else if (intrinsic == Intrinsic::Fma || intrinsic == Intrinsic::FMulAdd) {
    emitMulAdd(call, {argument(call, 0), argument(call, 1), argument(call, 2)}, 0, target_.cpu.has(kFusedMultiply));
  } else if (intrinsic == Intrinsic::FpToSiSaturate || intrinsic == Intrinsic::FpToUiSaturate) {
    selectConversion(call);
  } else if (intrinsic == Intrinsic::CountOnes) {
    selectCountOnes(call);
  } else if (intrinsic == Intrinsic::Unknown) {
    selectProcessorIntrinsic(call);
  } else if (types().isVector(typeOf(call))) {
    selectVectorIntrinsic(call);
  } else {
    selectSystemIntrinsic(call);
  }
}

void ArmSelector::selectSystemIntrinsic(ValueId call) {
  switch (function().intrinsic(call)) {
    case Intrinsic::ThreadPointer:
      emitShaped(kThreadPointer, call, {result(call)});
      break;
    case Intrinsic::ThreadLocalAddress:
      selectThreadLocal(call);
      break;
    case Intrinsic::X86Pause:
      emit(kYield, 0, {});
      break;
    case Intrinsic::AArch64Hint:
    case Intrinsic::ArmHint:
      emit(kHint, 0, {Operand::immediate(integerValue(argument(call, 0)).value_or(0) & 127)});
      break;
    case Intrinsic::AArch64Isb:
      emit(kIsb, 0, {});
      break;
    case Intrinsic::ReadCycleCounter:
      emit(kReadCycles, target_.wordBytes, {result(call), is64Bit_ ? Operand() : Operand(result(call, 1))});
      break;
    case Intrinsic::GetRounding: {
      // The register counts the modes from "nearest", and C from "toward zero", the last of them.
      constexpr int64_t kModeBit = 22;
      if (target_.description.legalFloats == 0 || !target_.cpu.has(kFloatUnit)) {
        materialize(result(call), constants().integer(kI32, 1));
        break;
      }
      const Register control = emitShaped(kReadFloatControl, call, {word()});
      const Register next = emitShaped(kAdd, call, {temporary(kI32), control, Operand::immediate(1 << kModeBit)});
      emitShaped(kUnsignedField, call, {result(call), next, Operand::immediate(kModeBit), Operand::immediate(2)});
      break;
    }
    default:
      refuse(call);
  }
}

// AArch64's descriptor function keeps every register but those that its call names.
void ArmSelector::selectThreadLocal(ValueId call) {
  const Operand symbol = Operand::symbol(argument(call, 0));
  const ThreadLocalModel model = threadLocalModelOf(argument(call, 0));
  if (model == ThreadLocalModel::LocalExec) {
    emitShaped(kAddThreadOffset, call, {result(call), emitShaped(kThreadPointer, call, {word()}), symbol});
    return;
  }
  const Register offset = word();
  if (model == ThreadLocalModel::InitialExec) {
    emitShaped(kThreadOffset, call, {offset, symbol});
  } else if (is64Bit_) {
    code().frame.hasCalls = true;
    emit(kDescribedThreadOffset, 8, {symbol, {Register(0), Role::Define}, {Register(1), Role::Define}});
    copy(offset, Register(0));
  } else {
    code().frame.hasCalls = true;
    emit(kFindThreadLocal, 4, {symbol, {Register(0), Role::Define}});
    copy(result(call), Register(0));
    return;
  }
  const Register base = emitShaped(kThreadPointer, call, {word()});
  emitShaped(kAdd, call, {result(call), base, offset});
}

// A caller further up may have signed its own, whatever this function does.
void ArmSelector::stripSignature(Register address) {
  if (is64Bit_) {
    emit(kStripSignature, 8, {address});
  }
}

Operand ArmSelector::callTarget(const CallSite& site) {
  if (function().module().asGlobal(site.callee) && !bindsEagerly(site.callee)) {
    return Operand::symbol(site.callee);
  }
  if (!site.isTailCall) {
    return use(site.callee);
  }
  copyValue(target_.tailCallTarget, site.callee);
  return target_.tailCallTarget;
}

void ArmSelector::emitCall(const CallSite& site, Operands& operands) {
  const uint16_t direct = site.isTailCall ? kTailCall : kCall;
  const uint16_t indirect = site.isTailCall ? kTailCallIndirect : kCallIndirect;
  emit(operands[0].isRegister() ? indirect : direct, target_.wordBytes, operands);
}

void ArmSelector::emitReturn(const Operands& implicit) {
  emit(kReturn, target_.wordBytes, implicit);
}

// ARMv7 puts the registers just below the stack arguments, so that all form one array.
void ArmSelector::saveVariadicRegisters() {
  const CallLayout& layout = entryLayout();
  if (!is64Bit_) {
    code().frame.argumentRoom = std::max(code().frame.argumentRoom, (4 - layout.generalCount) * 4);
    const Operand area = Operand::frame(createFrameObject(FrameArea::Incoming, 16, 4, -16));
    for (uint32_t number = layout.generalCount; number < 4; ++number) {
      store(Register(number), area.at(int64_t{number} * 4), 4);
    }
    return;
  }
  const Operand area = Operand::frame(variadicSaveArea(kGeneralSaveBytes + kVectorSaveBytes, 16));
  for (uint32_t number = layout.generalCount; number < 8; ++number) {
    store(Register(number), area.at(int64_t{number} * 8), 8);
  }
  for (uint32_t number = layout.floatingCount; number < 8 && target_.cpu.volunteersVectors; ++number) {
    store(Register(kFirstWideVector + number), area.at(kGeneralSaveBytes + (int64_t{number} * 16)), 16);
  }
}

void ArmSelector::selectVariadicStart(ValueId call) {
  const CallLayout& layout = entryLayout();
  const Operand list = use(argument(call, 0));
  const int64_t first =
      !is64Bit_ && layout.generalCount < 4 ? (int64_t{layout.generalCount} - 4) * 4 : int64_t{layout.stackBytes};
  storeFrameAddress(createFrameObject(FrameArea::Incoming, 0, 1, first), 0, list.at());
  if (is64Bit_) {
    const FrameObjectId area = variadicSaveArea(kGeneralSaveBytes + kVectorSaveBytes, 16);
    storeFrameAddress(area, kGeneralSaveBytes, list.at(8));
    storeFrameAddress(area, kGeneralSaveBytes + kVectorSaveBytes, list.at(16));
    store(use(constants().signedInteger(kI32, (int64_t{layout.generalCount} - 8) * 8)), list.at(24), 4);
    store(use(constants().signedInteger(kI32, (int64_t{layout.floatingCount} - 8) * 16)), list.at(28), 4);
  }
}

}  // namespace passlens::arm
