// Atomics, each with the ordering that it asks for. A loop of an exclusive load and store is one instruction, since a
// spill inside would undo the reservation. AArch64's accesses order by themselves; ARMv7's have fences around them.
#include "targets/arm/selector.h"

namespace passlens::arm {

namespace {

uint8_t orderingBits(Ordering ordering) {
  return (ordering == Ordering::Acquire || ordering >= Ordering::AcquireRelease ? kAcquires : 0) |
         (ordering >= Ordering::Release ? kReleases : 0);
}

}  // namespace

// A sequentially consistent store is followed by a fence, so a load needs none before it.
void ArmSelector::selectAtomic(ValueId instruction) {
  const Instruction header = function()[instruction];
  const bool isForOneThread =
      header.detail != UINT32_MAX && function().module().strings[StringId(header.detail)] == "singlethread";
  const uint8_t order = isForOneThread ? 0 : orderingBits(header.ordering) | orderingBits(header.failureOrdering);
  if (header.opcode == Opcode::Fence) {
    emit(isForOneThread ? kSignalFence : is64Bit_ && order == kAcquires ? kLoadFence : kFence, 0, {});
    return;
  }
  const bool isAccess = header.opcode == Opcode::Load || header.opcode == Opcode::Store;
  const ValueId accessed = header.opcode == Opcode::Load ? instruction : operand(instruction, isAccess ? 0 : 1);
  if (!is64Bit_ && (order & kReleases) != 0 && header.opcode != Opcode::Load) {
    emit(kFence, 0, {});
  }
  if (bytesOf(typeOf(accessed)) > target_.wordBytes) {
    selectDoubleAtomic(instruction);
  } else if (!isAccess) {
    selectAtomicUpdate(instruction, order);
  } else if (!is64Bit_ || order == 0) {
    selectPlainAccess(instruction);
  } else if (header.opcode == Opcode::Store) {
    emit(kStoreRelease, bytesOf(typeOf(accessed)), {useOrZero(accessed), Operand(use(operand(instruction, 1))).at()});
  } else {
    emit(order == kAcquires && target_.cpu.has(kRcpc) ? kLoadAcquireOnly : kLoadAcquire, bytesOf(typeOf(accessed)),
         {result(instruction), Operand(use(operand(instruction, 0))).at()});
  }
  if (!is64Bit_ && (order & kAcquires) != 0) {
    emit(kFence, 0, {});
  }
}

void ArmSelector::selectAtomicUpdate(ValueId instruction, uint8_t order) {
  const uint32_t bytes = bytesOf(typeOf(operand(instruction, 1)));
  const bool isAtOnce = target_.cpu.has(kLse);
  const Operand address = Operand(use(operand(instruction, 0))).at();
  const Register old = result(instruction);
  Register value = use(operand(instruction, 1));
  claimScratch();
  if (opcode(instruction) == Opcode::CompareExchange) {
    if (bytes < 4) {
      const Register narrow = std::exchange(value, temporary(kI32));
      extend(value, narrow, bytes * 8, false);
    }
    const Register wanted = use(operand(instruction, 2));
    if (isAtOnce) {
      copy(old, value);
      emit(kCompareAndSwap, bytes, {old, address, wanted}).condition = order;
    } else {
      emit(kCompareExchange, bytes, {old, address, value, wanted}).condition = order;
    }
    if (isAtOnce && isWanted(instruction, 1)) {
      emit(kCmp, std::max(bytes, 4U), {old, value});
    }
    if (isWanted(instruction, 1)) {
      emit(kSet, 4, {result(instruction, 1)}).condition = kEq;
    }
    return;
  }
  const AtomicOperation operation = function()[instruction].atomicOperation();
  const uint8_t variant = static_cast<uint8_t>(operation) | order;
  if (!isAtOnce) {
    const bool swaps = operation == AtomicOperation::Exchange;
    emit(swaps ? kExchange : kUpdate, bytes, {old, address, value, swaps ? Operand() : Operand(word())}).condition =
        variant;
    return;
  }
  // There are instructions to add, and to clear bits.
  if (operation == AtomicOperation::Sub || operation == AtomicOperation::And) {
    const Register given = std::exchange(value, word());
    emit(operation == AtomicOperation::Sub ? kNegate : kNot, std::max(bytes, 4U), {value, given});
  }
  emit(kUpdateAtOnce, bytes, {old, address, value}).condition = variant;
}

// ARMv7's doubleword accesses need an even register and the next, so they get fixed ones.
void ArmSelector::selectDoubleAtomic(ValueId instruction) {
  const Opcode kind = opcode(instruction);
  claimScratch();
  constexpr Register kAddress{12};
  Operands operands{Operand(kAddress).at(), {Register(0), Role::Early}, {Register(1), Role::Early}};
  const auto place = [&](ValueId value, uint32_t first) {
    for (uint32_t piece = 0; piece < 2; ++piece) {
      copyValue(Register(first + piece), value, piece);
      operands.push_back(Register(first + piece));
    }
  };
  copyValue(kAddress, operand(instruction, kind == Opcode::Store ? 1 : 0));
  if (kind == Opcode::CompareExchange) {
    place(operand(instruction, 1), 4);
  }
  if (kind != Opcode::Load) {
    place(operand(instruction, kind == Opcode::Store ? 0 : function().operandCount(instruction) - 1), 2);
  }
  emit(kind == Opcode::Load              ? kLoadDouble
       : kind == Opcode::CompareExchange ? kCompareExchangeDouble
                                         : kExchangeDouble,
       4, operands);
  for (uint32_t piece = 0; kind != Opcode::Store && piece < 2; ++piece) {
    copy(result(instruction, piece), Register(piece));
  }
  if (kind == Opcode::CompareExchange) {
    emit(kSet, 4, {result(instruction, 2)}).condition = kEq;
  }
}

}  // namespace passlens::arm
