#include "core/interpret/memory.h"

#include <algorithm>

namespace passlens::interpreter {
namespace {

constexpr uint64_t kObjectOverhead = 32;

}  // namespace

Memory::Memory(uint32_t pointerBits, uint64_t limit)
    : gap_(pointerBits >= 64 ? 1U << 24 : 256),
      regionBytes_(uint64_t{1} << (std::min(pointerBits, 64U) - 2)),
      limit_(limit),
      heap_{1U << 16, 1U << 16, {}},
      stack_{regionBytes_ * 2, regionBytes_ * 2, {}} {}

void Memory::charge(uint64_t bytes) {
  if (bytes > limit_ - used_) {
    throw Stop{Ending::Limit, "the program needs more than the memory limit of " + std::to_string(limit_) + " bytes"};
  }
  used_ += bytes;
}

uint64_t Memory::allocate(uint64_t bytes, uint64_t alignment, Storage storage, GlobalId global) {
  charge(bytes);
  charge(kObjectOverhead);
  Region& region = storage == Storage::Stack ? stack_ : heap_;
  // Addresses are used again only when they run short, so that a dangling pointer is nearly always caught.
  if (storage == Storage::Stack && region.next - region.start > regionBytes_ / 2) {
    region.next =
        region.objects.empty() ? region.start : region.objects.back().address + region.objects.back().cells.size();
  }
  const uint64_t address = alignUp(region.next + gap_, std::max<uint64_t>(alignment, 16));
  region.next = address + bytes;
  if (region.next - region.start > regionBytes_) {
    throw Stop{Ending::Limit, "the program has used up its address space"};
  }
  region.objects.push_back({address, storage, global, std::vector<uint16_t>(static_cast<size_t>(bytes))});
  return address;
}

Object* Memory::find(uint64_t address) {
  std::vector<Object>& objects = address >= stack_.start ? stack_.objects : heap_.objects;
  const auto after = std::upper_bound(objects.begin(), objects.end(), address,
                                      [](uint64_t wanted, const Object& object) { return wanted < object.address; });
  return after == objects.begin() ? nullptr : &*(after - 1);
}

Object& Memory::heapObject(uint64_t address) {
  Object* object = find(address);
  if (object == nullptr || object->address != address || object->storage != Storage::Heap) {
    failUndefined(object != nullptr && object->address == address && object->storage == Storage::Freed
                      ? "memory is freed twice"
                      : "a pointer that did not come from malloc is freed");
  }
  return *object;
}

void Memory::release(Object& object) {
  refund(object.cells.size());
  object.cells = std::vector<uint16_t>();
  object.storage = Storage::Freed;
}

void Memory::popStack(size_t depth) {
  for (; stack_.objects.size() > depth; stack_.objects.pop_back()) {
    refund(stack_.objects.back().cells.size() + kObjectOverhead);
  }
}

std::span<uint16_t> Memory::access(uint64_t address, uint64_t bytes, bool isWrite) {
  if (bytes == 0) {
    return {};
  }
  Object* object = find(address);
  const uint64_t offset = object != nullptr ? address - object->address : 0;
  if (object != nullptr && bytes <= object->cells.size() && offset <= object->cells.size() - bytes) {
    if (isWrite && object->storage == Storage::Constant) {
      failUndefined("a write to a constant");
    }
    return std::span(object->cells).subspan(static_cast<size_t>(offset), static_cast<size_t>(bytes));
  }
  const std::string action =
      std::string(isWrite ? "a write of " : "a read of ") + std::to_string(bytes) + (bytes == 1 ? " byte" : " bytes");
  if (address < heap_.start) {
    failUndefined(action + " through a null pointer");
  }
  if (object == nullptr || (object->storage != Storage::Freed && offset > object->cells.size() + (gap_ / 2))) {
    failUndefined(action + " is out of bounds of every live object");
  }
  if (object->storage == Storage::External) {
    throw Stop{Ending::Unsupported, action + " needs a variable that the module only declares"};
  }
  failUndefined(action + (object->storage == Storage::Freed
                              ? " uses memory that was freed"
                              : " at offset " + std::to_string(offset) + " is out of bounds of an object of " +
                                    std::to_string(object->cells.size()) + " bytes"));
}

}  // namespace passlens::interpreter
