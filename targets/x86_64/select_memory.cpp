// Addresses, constants, loads, stores and atomics.
#include "targets/x86_64/selector.h"

namespace passlens::x86 {

// Position-independent code reaches a symbol from the instruction pointer, which leaves no room for an index.
X86Selector::Source X86Selector::addressOf(ValueId pointer) {
  const AddressParts parts = matchAddress(pointer, true);
  Source address;
  if (const FrameObjectId object = frameObjectOf(parts.base)) {
    address.first = Operand::frame(object).at(parts.offset);
  } else if (!parts.index && isNearby(parts.base)) {
    address.first = Operand::symbol(parts.base).at(parts.offset);
  } else {
    address.first = Operand(use(parts.base)).at(parts.offset);
  }
  if (parts.index) {
    address.index = Operand(use(parts.index)).asIndex(static_cast<uint8_t>(parts.shift));
  }
  return address;
}

void X86Selector::materialize(Register to, ValueId constant) {
  const RegisterClassId registerClass = code().classOf(to);
  if (registerClass == kX87Class) {
    emit(kX87Move, 16, {to, pool(constant).at()});
  } else if (registerClass == kXmmClass) {
    materializeVector(to, constant);
  } else if (const std::optional<int64_t> value = integerValue(constant)) {
    setConstant(to, typeOf(constant) == kI32 ? static_cast<uint32_t>(*value) : *value);
  } else if (isNearby(constant)) {
    emit(kLeaFixed, 8, {to, Operand::symbol(constant).at()});
  } else {
    emit(kLoadFixed, 8, {to, Operand::symbol(constant).with(kGot).at()});
  }
}

// A wide constant that has one number in every lane takes that number's room in the pool.
void X86Selector::materializeVector(Register to, ValueId constant) {
  const uint32_t size = sizeOf(constant);
  const ValueId lane = size == 32 ? constants().splatValue(constant) : ValueId();
  if (constants().isZero(constant)) {
    emit(kFClear, 16, {to});
  } else if (constants().isAllOnes(constant) && (size <= 16 || has(kAvx2))) {
    emit(kAllOnes, std::max(size, 16U), {to});
  } else if (lane && laneBytesOf(constant) >= 4) {
    emit(kSpreadFixed, size, {to, pool(lane).at()}).condition = laneBytesOf(constant) == 8 ? 1 : 0;
  } else {
    emit(kFLoadFixed, size, {to, pool(constant).at()});
  }
}

void X86Selector::takeAddress(Register to, Operand address) {
  emit(address.isRegister() ? kLea : kLeaFixed, 8, {to, address});
}

void X86Selector::emitLoad(Register to, Source address, uint32_t bytes) {
  const RegisterClassId registerClass = code().classOf(to);
  if (registerClass == kGeneralClass && bytes < 4) {
    emit(bytes == 1 ? kZeroExtend8 : kZeroExtend16, 8, {to, address.first, address.index});
  } else {
    emit(registerClass == kGeneralClass ? kLoad
         : registerClass == kXmmClass   ? kFLoad
                                        : kX87Move,
         bytes, {to, address.first, address.index});
  }
}

void X86Selector::emitStore(Register from, Source address, uint32_t bytes) {
  const RegisterClassId registerClass = code().classOf(from);
  emit(registerClass == kGeneralClass ? kStore
       : registerClass == kXmmClass   ? kFStore
                                      : kX87Move,
       bytes, {address.first, address.index, from});
}

void X86Selector::copyMemory(Operand to, Register from, uint32_t bytes) {
  constexpr uint32_t kLongestUnrolled = 128;
  if (bytes <= kLongestUnrolled) {
    Selector::copyMemory(to, from, bytes);
    return;
  }
  copy(kRsi, from);
  takeAddress(kRdi, to);
  setConstant(kRcx, bytes);
  emit(kCopyBytes, 8, {{kRdi, Role::Update}, {kRsi, Role::Update}, {kRcx, Role::Update}});
}

// `*p = *p + x` and its kin work on memory. Their low bits depend on no higher ones, so any width will do.
bool X86Selector::selectUpdateInPlace(ValueId store) {
  ValueId value = operand(store, 0);
  const TypeId stored = typeOf(value);
  value = canAbsorb(value, Opcode::Trunc) ? operand(value, 0) : value;
  const Opcode kind = opcode(value);
  if ((kind != Opcode::Add && kind != Opcode::Sub && !isBitwise(kind)) || !canAbsorb(value, kind) ||
      !types().isInteger(stored) || types().bits(typeOf(value)) > 64) {
    return false;
  }
  for (uint32_t side = 0; side < (kind == Opcode::Sub ? 1U : 2U); ++side) {
    ValueId old = operand(value, side);
    old = canAbsorb(old, Opcode::ZExt) || canAbsorb(old, Opcode::SExt) ? operand(old, 0) : old;
    if (!canFoldLoad(old) || operand(old, 0) != operand(store, 1) || typeOf(old) != stored) {
      continue;
    }
    const uint32_t bytes = bytesOf(stored);
    const std::optional<int64_t> constant = integerValue(operand(value, 1 - side));
    const Operand other = constant && fitsSigned(*constant, 32)
                              ? Operand::immediate(signExtend(static_cast<uint64_t>(*constant), bytes * 8))
                              : Operand(use(operand(value, 1 - side)));
    const Source address = addressOf(operand(store, 1));
    const uint16_t machineOpcode = kind == Opcode::Add   ? kAdd
                                   : kind == Opcode::Sub ? kSub
                                   : kind == Opcode::And ? kAnd
                                   : kind == Opcode::Or  ? kOr
                                                         : kXor;
    emit(machineOpcode, bytes, {address.first, address.index, other});
    return true;
  }
  return false;
}

void X86Selector::selectAccess(ValueId instruction) {
  if (opcode(instruction) == Opcode::Store) {
    selectStore(instruction);
    return;
  }
  const uint32_t bytes = bytesOf(typeOf(instruction));
  const AddressParts parts =
      function()[instruction].has(kVolatile) ? matchAddress(operand(instruction, 0), false) : AddressParts();
  // The stack guard is read so.
  if (function().intrinsic(parts.base) == Intrinsic::ThreadPointer && isGeneral(instruction) && bytes >= 4) {
    emit(kThreadLoad, bytes, {result(instruction), Operand::immediate(parts.offset)});
  } else {
    emitLoad(result(instruction), addressOf(operand(instruction, 0)), bytes);
  }
}

void X86Selector::selectStore(ValueId instruction) {
  const ValueId value = operand(instruction, 0);
  const uint32_t bytes = bytesOf(typeOf(value));
  const bool isSimple = function()[instruction].isSimpleAccess();
  if (isSimple && (selectUpdateInPlace(instruction) || selectStoreOfPart(instruction))) {
    return;
  }
  const Source address = addressOf(operand(instruction, 1));
  if (isSimple && has(kMovbe) && function().intrinsic(value) == Intrinsic::ByteSwap && canAbsorb(value, Opcode::Call)) {
    emit(kStoreSwapped, bytes, {address.first, address.index, use(argument(value, 0))});
    return;
  }
  std::optional<int64_t> constant = integerValue(value);
  if (constants().is(value, ConstantKind::Float) && bytes <= 8) {
    constant = constants().signedValue(value);
  }
  if (constant && fitsSigned(*constant, 32)) {
    emit(kStore, bytes, {address.first, address.index, Operand::immediate(*constant)});
  } else {
    emitStore(use(value), address, bytes);
  }
  if (function()[instruction].ordering == Ordering::Sequential) {
    emit(kFence, 0, {});
  }
}

// A plain step is an addition, which lets a pointer that walks through a loop keep its register.
void X86Selector::selectPointerAdd(ValueId instruction) {
  const AddressParts parts = matchAddress(instruction, true);
  const bool isPlain = parts.base == operand(instruction, 0) && parts.shift == 0 && !frameObjectOf(parts.base) &&
                       !isConstant(parts.base);
  if (isPlain || parts.base == instruction) {
    emitTwoAddress(kAdd, result(instruction), operand(instruction, 0), operand(instruction, 1), true);
    return;
  }
  const Source address = addressOf(instruction);
  emit(address.first.isRegister() || parts.index ? kLea : kLeaFixed, 8,
       {result(instruction), address.first, address.index});
}

void X86Selector::selectDynamicAlloca(ValueId instruction) {
  code().frame.movesStackPointer = true;
  const Register bytes = use(operand(instruction, 0));
  if (code().rules().probesStack) {
    const Register lowest = word();
    copy(lowest, kRsp);
    emit(kSub, 8, {lowest, bytes});
    emit(kProbeDown, 8, {lowest});
  } else {
    emit(kSub, 8, {kRsp, bytes});
  }
  emit(kLea, 8, {result(instruction), Operand::frame(createFrameObject(FrameArea::Dynamic, 0, 1)).at()});
}

// Locked instructions are full barriers, and plain accesses already acquire and release.
void X86Selector::selectAtomic(ValueId instruction) {
  const Instruction& header = function()[instruction];
  if (header.opcode == Opcode::Fence) {
    if (header.ordering == Ordering::Sequential) {
      emit(kFence, 0, {});
    }
    return;
  }
  const uint32_t bytes = bytesOf(typeOf(operand(instruction, 1)));
  const Operand address = Operand(use(operand(instruction, 0))).at();
  if (header.opcode == Opcode::CompareExchange) {
    const Register replacement = use(operand(instruction, 2));
    copyValue(kRax, operand(instruction, 1));
    emit(kCompareExchange, bytes, {address, replacement, {kRax, Role::Update}});
    copy(result(instruction, 0), kRax);
    emit(kSet, 4, {result(instruction, 1)}).condition = kE;
    return;
  }
  copyValue(result(instruction), operand(instruction, 1));
  if (header.atomicOperation() == AtomicOperation::Sub) {
    emit(kNeg, sizeOf(instruction), {result(instruction)});
  }
  emit(header.atomicOperation() == AtomicOperation::Exchange ? kExchange : kExchangeAdd, bytes,
       {address, result(instruction)});
}

}  // namespace passlens::x86
