// What a statement does for one thread.
#include <algorithm>
#include <cstring>

#include "core/support/bits.h"
#include "targets/ptx/simulate/gpu.h"
#include "targets/ptx/simulate/tokens.h"

namespace passlens::ptx::simulator {

namespace {

// A function's address is this plus its number.
constexpr uint64_t kFirstRoutineAddress = uint64_t{1} << 36;

Space spaceAt(uint64_t genericAddress) {
  for (const Space space : {kShared, kConstant, kLocal}) {
    if (genericAddress - windowOf(space) < kWindowSize) {
      return space;
    }
  }
  return kGlobal;
}

}  // namespace

// An operand that was not written is zero.
const Argument& Gpu::argument(uint32_t operand, uint32_t index) const {
  static constexpr Argument kNone;
  const Group group = statement_->operands[operand];
  return index < group.count ? program_.arguments[group.first + index] : kNone;
}

uint64_t Gpu::valueOf(const Argument& argument) const {
  switch (argument.source) {
    case Source::Register:
      return (thread_->slots[thread_->firstSlot + argument.index] + argument.value) ^ (argument.isNegated ? 1 : 0);
    case Source::Variable:
      return variableAddresses_[argument.index] + argument.value;
    case Source::Function:
      return kFirstRoutineAddress + argument.index + argument.value;
    case Source::Special:
      return readSpecial(argument.index);
    default:
      return argument.value;
  }
}

void Gpu::write(const Argument& argument, uint64_t value) {
  if (argument.source == Source::Register) {
    thread_->slots[thread_->firstSlot + argument.index] = value;
  } else if (argument.source != Source::Nothing) {
    throw Fault{FaultKind::Unsupported, "the destination of " + mention(statement_->name) + " is no register"};
  }
}

// There is one multiprocessor, and its clock counts warps' instructions.
uint64_t Gpu::readSpecial(uint32_t index) const {
  const uint32_t number = thread_->number;
  if (index < 12) {
    const Dimensions vectors[] = {coordinatesOf(number, launch_.block), launch_.block, block_, launch_.grid};
    return vectors[index / 3][index % 3];
  }
  if (index == std::size(kSpecialRegisters)) {
    throw Fault{FaultKind::Unsupported, "this special register is not simulated"};
  }
  const Lanes own = 1U << (number % kWarpSize);
  const uint64_t clock = outcome_.counts[kWarpInstructions];
  const uint64_t values[std::size(kSpecialRegisters) - 12] = {number % kWarpSize,
                                                              number / kWarpSize,
                                                              own,
                                                              own - 1,
                                                              own | (own - 1),
                                                              ~(own | (own - 1)),
                                                              ~(own - 1),
                                                              launch_.sharedBytes,
                                                              clock,
                                                              clock,
                                                              clock,
                                                              clock,
                                                              kWarpSize,
                                                              1};
  return values[index - 12];
}

void Gpu::execute(Warp& warp, Lanes lanes) {
  const Statement& statement = *statement_;
  const Operation operation = statement.operation;
  const Lanes own = 1U << (thread_->number % kWarpSize);
  if (operation < Operation::Selp) {
    const Inputs inputs = {read(1), read(2), read(3), read(4)};
    write(argument(0), statement.type.isFloat() ? computeFloat(statement, operation, inputs)
                                                : computeInteger(statement, inputs, thread_->carry));
    ++thread_->next;
    return;
  }
  switch (operation) {
    case Operation::Selp:
      write(argument(0), read((read(3) & 1) != 0 ? 1 : 2) & lowMask(statement.type.bytes() * 8));
      break;
    case Operation::Mov:
      move();
      break;
    case Operation::Setp:
      setPredicates();
      break;
    case Operation::Cvt:
      write(argument(0), convert(statement, {read(1), read(2)}));
      break;
    case Operation::Cvta:
      write(argument(0),
            statement.has(Qualifier::To) ? read(1) - windowOf(statement.space) : read(1) + windowOf(statement.space));
      break;
    case Operation::IsSpace:
      write(argument(0), spaceAt(read(1)) == statement.space ? 1 : 0);
      break;
    case Operation::Load:
    case Operation::Store:
    case Operation::Atom:
    case Operation::Red:
      accessMemory();
      break;
    case Operation::Alloca:
      write(argument(0), thread_->local.allocate(read(1), std::bit_ceil(std::clamp<uint64_t>(read(2), 8, 1U << 30)),
                                                 statement.name, budget_));
      break;
    case Operation::StackSave:
      write(argument(0), thread_->local.objectCount());
      break;
    case Operation::StackRestore:
      thread_->local.releaseAbove(std::max(static_cast<uint32_t>(read(0)), thread_->firstObject));
      break;
    case Operation::Bra:
      thread_->next = argument(0).index;
      return;
    case Operation::Brx:
      if (static_cast<uint32_t>(read(0)) >= statement.operands[1].count) {
        throw Fault{FaultKind::OutOfBounds, "the index of a branch is past the end of its list of targets"};
      }
      thread_->next = argument(1, static_cast<uint32_t>(read(0))).index;
      return;
    case Operation::Call:
      call();
      return;
    case Operation::Ret:
    case Operation::Exit:
      if (operation == Operation::Exit || thread_->callers.empty()) {
        warp.alive &= ~own;
      } else {
        leave();
      }
      return;
    case Operation::Trap:
      throw Fault{FaultKind::Trap, "the kernel ran a trap"};
    case Operation::ActiveMask:
      write(argument(0), lanes);
      break;
    case Operation::Bar:
      arrive(warp);
      return;
    case Operation::Fence:
      hasFenced_ = true;
      if (races_) {
        races_->ordering().fence(thread_->number, statement.has(Qualifier::InBlock), budget_.steps());
      }
      break;
    case Operation::Nothing:
      break;
    case Operation::Unsupported:
      throw Fault{FaultKind::Unsupported, "the instruction " + mention(statement.name) + " is not simulated"};
    default:
      warp.atMeeting |= own;
      return;
  }
  ++thread_->next;
}

// A vector on either side is the parts of the other, lowest first.
void Gpu::move() {
  const ValueType type = statement_->type;
  const uint32_t bits = type.isPair ? 32 : type.bits;
  const uint32_t sources = statement_->operands[1].count;
  const uint32_t destinations = statement_->operands[0].count;
  uint64_t whole = 0;
  for (uint32_t index = 0; index < sources; ++index) {
    whole |= (valueOf(argument(1, index)) & lowMask(bits / sources)) << (bits / sources * index);
  }
  for (uint32_t index = 0; index < destinations; ++index) {
    write(argument(0, index), (whole >> (bits / destinations * index)) & lowMask(bits / destinations));
  }
}

void Gpu::setPredicates() {
  const Statement& statement = *statement_;
  const uint64_t holds = compare(statement, read(1), read(2)) ? 1 : 0;
  const uint64_t other = read(3) & 1;
  for (uint32_t side = 0; side < 2; ++side) {
    const uint64_t own = holds ^ side;
    write(argument(0, side), statement.has(Qualifier::And)  ? own & other
                             : statement.has(Qualifier::Or) ? own | other
                                                            : own ^ other);
  }
}

uint8_t* Gpu::access(uint64_t address, uint32_t size, std::string_view action, Space space) {
  if (space == kGeneric) {
    space = spaceAt(address);
    address -= windowOf(space);
  }
  Memory& memory = space == kGlobal     ? global_
                   : space == kShared   ? shared_
                   : space == kConstant ? constant_
                                        : thread_->local;
  uint8_t* const bytes = memory.find(address, size, action);
  if (address % size != 0) {
    throw Fault{FaultKind::Misaligned, std::string(action) + " of " + std::to_string(size) +
                                           " bytes is at an address that is no multiple of its size"};
  }
  return bytes;
}

uint64_t Gpu::load(uint64_t address, uint32_t size) {
  uint64_t value = 0;
  std::memcpy(&value, access(address, size, "a load"), size);
  return value;
}

void Gpu::accessMemory() {
  const Statement& statement = *statement_;
  const Operation operation = statement.operation;
  const bool isAtomic = operation >= Operation::Atom;
  const uint32_t place = operation == Operation::Load || operation == Operation::Atom ? 1 : 0;
  const uint64_t address = read(place) + (statement.space == kGeneric ? windowOf(argument(place).space) : 0);
  const Space space = statement.space == kGeneric ? spaceAt(address) : statement.space;
  if (space == kConstant ? operation != Operation::Load : isAtomic && space != kGlobal && space != kShared) {
    throw Fault{FaultKind::OutOfBounds,
                space == kConstant ? "constant memory cannot be written" : "a GPU has no atomics on local memory"};
  }
  const uint32_t size = statement.type.bytes();
  const uint32_t lanes = isAtomic ? 1 : statement.operands[1 - place].count;
  uint8_t* bytes = access(address, size * lanes,
                          isAtomic     ? "an atomic access"
                          : place == 1 ? "a load"
                                       : "a store",
                          statement.space);
  const uint8_t* const start = bytes;
  // A vector has at most 8 elements of 8 bytes.
  uint8_t before[64];
  for (uint32_t lane = 0; lane < lanes; ++lane, bytes += size) {
    uint64_t old = 0;
    std::memcpy(&old, bytes, size);
    if (operation != Operation::Load) {
      std::memcpy(before + (bytes - start), bytes, size);
      uint64_t value = valueOf(argument(place + 1, lane));
      if (statement.has(Qualifier::Cas)) {
        value = (value & lowMask(size * 8)) == old ? read(place + 2) : old;
      } else if (isAtomic) {
        value = combine(statement, old, value);
      }
      std::memcpy(bytes, &value, size);
    }
    if (place == 1) {
      write(argument(0, lane), extendFrom(statement.type, old));
    }
  }
  if ((space == kGlobal || space == kShared) && std::has_single_bit(size * lanes)) {
    watchAccess(space, address - (statement.space == kGeneric ? windowOf(space) : 0), size * lanes, before, start);
  }
  hasPolled_ = hasPolled_ || operation == Operation::Atom ||
               (place == 1 && (statement.has(Qualifier::Volatile) || statement.has(Qualifier::Relaxed) ||
                               statement.has(Qualifier::Acquire)));
  outcome_.counts[kGenericAccesses] += statement.space == kGeneric ? 1 : 0;
  if (space != kParameter && space != kConstant) {
    ++outcome_.counts[space == kGlobal ? kGlobalAccesses : space == kShared ? kSharedAccesses : kLocalAccesses];
  }
}

void Gpu::enter(const Routine& routine) {
  constexpr uint32_t kSlotsPerStep = 1024;
  Thread& thread = *thread_;
  budget_.claim((thread.slots.size() + uint64_t{routine.slotCount} + (thread.callers.size() * 2)) * 8, thread.charged);
  budget_.spendSteps(routine.slotCount / kSlotsPerStep);
  thread.next = routine.firstStatement;
  thread.firstSlot = static_cast<uint32_t>(thread.slots.size());
  thread.firstObject = thread.local.objectCount();
  thread.slots.resize(thread.slots.size() + routine.slotCount);
}

// The caller's `.param` variables are there for this call alone, so the callee gets their addresses and no copies.
void Gpu::call() {
  Thread& thread = *thread_;
  const uint64_t number = read(1) - kFirstRoutineAddress;
  if (number >= program_.routines.size()) {
    throw Fault{FaultKind::OutOfBounds, "a call goes through a pointer that is no function's address"};
  }
  const Routine& callee = program_.routines[static_cast<size_t>(number)];
  const uint32_t resultCount = statement_->operands[0].count;
  const uint32_t count = statement_->operands[2].count;
  if (resultCount != callee.results.size() || count != callee.parameters.size()) {
    throw Fault{FaultKind::Unsupported, "a call does not match the prototype of " + mention(callee.name)};
  }
  budget_.spendSteps((resultCount + count) / kWarpSize);
  if (!callee.isDefined) {
    Inputs inputs = {};
    for (uint32_t index = 0; index < std::min<size_t>(count, inputs.size()); ++index) {
      const auto size = static_cast<uint32_t>(std::clamp<uint64_t>(callee.parameters[index].size, 1, 8));
      const uint64_t given = valueOf(argument(2, index));
      inputs[index] = argument(2, index).space == kParameter ? load(given + windowOf(kLocal), size) : given;
    }
    const uint64_t result = callLibrary(callee.name, inputs);
    if (argument(0).space == kParameter) {
      const auto size = static_cast<uint32_t>(std::clamp<uint64_t>(callee.results[0].size, 1, 8));
      std::memcpy(access(read(0), size, "a store", kLocal), &result, size);
    } else {
      write(argument(0), result);
    }
    ++thread.next;
    return;
  }
  const Thread::Caller caller = {thread.next, thread.firstSlot, thread.firstObject};
  enter(callee);
  const uint32_t firstSlot = std::exchange(thread.firstSlot, caller.firstSlot);
  for (uint32_t index = 0; index < resultCount + count; ++index) {
    thread.slots[firstSlot + index] =
        valueOf(index < resultCount ? argument(0, index) : argument(2, index - resultCount));
  }
  thread.firstSlot = firstSlot;
  thread.callers.push_back(caller);
}

void Gpu::leave() {
  Thread& thread = *thread_;
  const Thread::Caller caller = thread.callers.back();
  const Group results = program_.statements[caller.call].operands[0];
  thread.callers.pop_back();
  thread.local.releaseAbove(std::exchange(thread.firstObject, caller.firstObject));
  const uint32_t firstSlot = std::exchange(thread.firstSlot, caller.firstSlot);
  for (uint32_t index = 0; index < results.count; ++index) {
    write(program_.arguments[results.first + index], thread.slots[firstSlot + index]);
  }
  thread.slots.resize(firstSlot);
  thread.next = caller.call + 1;
}

}  // namespace passlens::ptx::simulator
