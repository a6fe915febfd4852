// The heap, and blocks of bytes.
#include "core/interpret/library/call.h"

namespace passlens::interpreter {
namespace {

uint64_t move(const Call& call) {
  call.machine.copy(call[0], call[1], call[2]);
  return call[0];
}

uint64_t copyApart(const Call& call) {
  if (call[0] != call[1] && std::min(call[0] - call[1], call[1] - call[0]) < call[2]) {
    failUndefined("memcpy's source and destination overlap");
  }
  return move(call);
}

uint64_t fillBytes(const Call& call) {
  const PartlyDefined byte = call.machine.unpack(call.scalar(1)).resize(8);
  const auto cell = static_cast<Cell>(byte.bits.low64() | (byte.undefined.low64() << 8));
  return call.fill(call[0], call[2], call.scalar(1).isPoison ? kPoisonByte : cell);
}

uint64_t copyBetween(const Call& call, uint64_t to, uint64_t from, uint64_t bytes) {
  call.machine.copy(to, from, bytes);
  return 0;
}

// A factor that is cut short is past the limit on memory either way.
uint64_t bytesOfArray(uint64_t count, uint64_t size) {
  return std::min<uint64_t>(count, UINT32_MAX) * std::min<uint64_t>(size, UINT32_MAX);
}

uint64_t allocateZeros(const Call& call) {
  const uint64_t bytes = bytesOfArray(call[0], call[1]);
  return call.fill(call.allocate(bytes), bytes, 0);
}

uint64_t allocateThroughPointer(const Call& call) {
  if (!std::has_single_bit(call[1]) || call[1] < call.machine.layout.storeSize(kPointer)) {
    return kInvalidArgument;
  }
  call.machine.writeNumber(call[0], kPointer, call.allocate(call[2], call[1]));
  return 0;
}

uint64_t releaseArgument(const Call& call) {
  call.release(call[0]);
  return 0;
}

uint64_t compareAndExchange(const Call& call) {
  const std::span<const Cell> held = call.machine.memory.access(call[1], call[0], false);
  call.machine.spend(held.size() / 16);
  const bool isSame = std::equal(held.begin(), held.end(), call.machine.memory.access(call[2], call[0], false).begin(),
                                 [](Cell left, Cell right) { return (left & 0xff) == (right & 0xff); });
  call.machine.copy(call[isSame ? 1 : 2], call[isSame ? 3 : 1], call[0]);
  return isSame ? 1 : 0;
}

constexpr Entry kMemoryFunctions[] = {
    {"memcpy", copyApart},
    {"mempcpy", [](const Call& call) { return copyApart(call) + call[2]; }},
    {"memmove", move},
    {"bcopy", [](const Call& call) { return copyBetween(call, call[1], call[0], call[2]); }},
    {"memset", fillBytes},
    {"bzero", [](const Call& call) { return call.fill(call[0], call[1], 0); }},

    {"malloc,_Znwm", [](const Call& call) { return call.allocate(call[0]); }},
    {"_ZnwmSt11align_val_t", [](const Call& call) { return call.allocate(call[0], call[1]); }},
    {"calloc", allocateZeros},
    {"aligned_alloc", [](const Call& call) { return call.allocate(call[1], call[0]); }},
    {"posix_memalign", allocateThroughPointer},
    {"realloc", [](const Call& call) { return call.reallocate(call[0], call[1]); }},
    {"reallocarray", [](const Call& call) { return call.reallocate(call[0], bytesOfArray(call[1], call[2])); }},
    {"free,_ZdlPv", releaseArgument},

    {"__atomic_load", [](const Call& call) { return copyBetween(call, call[2], call[1], call[0]); }},
    {"__atomic_store", [](const Call& call) { return copyBetween(call, call[1], call[2], call[0]); }},
    {"__atomic_compare_exchange", compareAndExchange},
};

}  // namespace

std::span<const Entry> memoryFunctions() {
  return kMemoryFunctions;
}

uint64_t Call::allocate(uint64_t bytes, uint64_t alignment) const {
  machine.spend(std::min<uint64_t>(bytes, UINT32_MAX) / 256);
  return machine.memory.allocate(bytes, std::bit_ceil(std::min<uint64_t>(alignment, 1U << 16)), Storage::Heap,
                                 machine.execution.line);
}

uint64_t Call::reallocate(uint64_t address, uint64_t bytes) const {
  const uint64_t moved = allocate(bytes);
  if (address != 0) {
    machine.copy(moved, address, std::min<uint64_t>(bytes, machine.memory.heapObject(address).cells.size()));
  }
  release(address);
  return moved;
}

void Call::release(uint64_t address) const {
  if (address != 0) {
    machine.memory.release(machine.memory.heapObject(address));
  }
}

}  // namespace passlens::interpreter
