#include "core/interpret/machine/memory.h"

#include <algorithm>

#include "core/interpret/machine/watcher.h"

namespace passlens::interpreter {
namespace {

constexpr uint64_t kObjectOverhead = 32;
constexpr uint64_t kNullPageBytes = 1U << 16;
constexpr uint32_t kMostFreedKept = 4096;

// The address space has eight parts. The first is empty, and the next three are the homes of globals, the heap and the
// stack. As on real machines, addresses leave a pointer's top bits to the program.
constexpr uint32_t kAddressBits = 47;
constexpr uint32_t kHomeBits = 14;
constexpr uint64_t kFirstHomePart = 1;
constexpr uint64_t kHomePartCount = 3;
constexpr uint64_t kCommonHeapPart = 4;
constexpr uint64_t kCommonStackPart = 7;

}  // namespace

Memory::Memory(uint32_t pointerBits, uint64_t limit, Choices& choices)
    : choices_(choices),
      partShift_(std::clamp(pointerBits, 32U, kAddressBits) - 3),
      homeShift_(partShift_ - kHomeBits),
      gap_(pointerBits >= kAddressBits ? 1U << 16 : 256),
      limit_(limit) {}

void Memory::charge(uint64_t bytes) {
  if (bytes > limit_ - used_) {
    throw Stop{Ending::Limit, "the program needs more than the memory limit of " + std::to_string(limit_) + " bytes"};
  }
  used_ += bytes;
}

// The next object's address in a region of so many bytes, or 0 if it has no room.
uint64_t Memory::fit(const Region& region, uint64_t start, uint64_t size, uint64_t bytes, uint64_t alignment,
                     uint64_t noise) const {
  const uint64_t after = region.end != 0 ? region.end + (noise % gap_) : start + (noise % (size / 2));
  const uint64_t address = alignUp(after + gap_, std::max<uint64_t>(alignment, 16));
  return address + bytes + gap_ <= start + size ? address : 0;
}

bool Memory::share(Region& home, uint64_t bytes, uint64_t alignment, uint32_t site, const Slot& slot) {
  Object* last = home.objects.empty() ? nullptr : &home.objects.back();
  if (last == nullptr || !last->isDead || last->site != site || last->cells.size() != bytes ||
      last->address % alignment != 0) {
    return false;
  }
  ++last->sharerCount;
  stack_.push_back(last->address);
  if (!slot.startsDead) {
    markLifetime(*last, slot.holder, true);
  }
  return true;
}

void Memory::markLifetime(Object& slot, uint64_t holder, bool isStart) {
  if (slot.sharerCount != 0 && !slot.isDead && slot.holder != holder) {
    if (isStart) {
      throw SlotsCollide{};
    }
    return;
  }
  const std::span<Cell> cells = access(slot.address, slot.cells.size(), true);
  std::fill(cells.begin(), cells.end(), kUndefinedByte);
  slot.isDead = !isStart;
  slot.holder = holder;
}

uint64_t Memory::allocate(uint64_t bytes, uint64_t alignment, Storage storage, uint32_t site, const Slot* slot) {
  charge(bytes);
  charge(kObjectOverhead);
  const bool isStack = storage == Storage::Stack;
  const uint64_t noise = choices_.isVaried() ? choices_.placement(site) : 0;
  Region* region = nullptr;
  uint64_t address = 0;
  if (site != kNoSite) {
    const uint64_t kind = isStack ? 2 : storage == Storage::Heap ? 1 : 0;
    const uint64_t part = kFirstHomePart + ((kind + choices_.variation()) % kHomePartCount);
    const uint64_t home =
        (part << kHomeBits) | (choices_.isVaried() ? noise >> (64 - kHomeBits) : site & lowMask(kHomeBits));
    region = &homes_[home];
    if (slot != nullptr && sharesSlots && share(*region, bytes, alignment, site, *slot)) {
      return stack_.back();
    }
    address = fit(*region, home << homeShift_, uint64_t{1} << homeShift_, bytes, alignment, noise);
  }
  if (address == 0) {
    region = isStack ? &commonStack_ : &commonHeap_;
    const uint64_t parts = isStack ? 1 : kCommonStackPart - kCommonHeapPart;
    address = fit(*region, (isStack ? kCommonStackPart : kCommonHeapPart) << partShift_, parts << partShift_, bytes,
                  alignment, noise);
  }
  if (address == 0) {
    throw Stop{Ending::Limit, "the program has used up its address space"};
  }
  const Cell fill = isStack || storage == Storage::Heap ? kUndefinedByte : 0;
  region->objects.push_back({address, storage, site, std::vector<Cell>(static_cast<size_t>(bytes), fill),
                             slot != nullptr && slot->startsDead});
  region->end = address + bytes;
  if (watcher != nullptr) {
    watcher->noteAllocation(region->objects.back());
  }
  if (isStack) {
    stack_.push_back(address);
  }
  return address;
}

Memory::Region* Memory::regionOf(uint64_t address) {
  const uint64_t part = address >> partShift_;
  if (part < kCommonHeapPart) {
    return homes_.find(address >> homeShift_);
  }
  return part < kCommonStackPart ? &commonHeap_ : &commonStack_;
}

Object* Memory::find(uint64_t address) {
  Region* region = regionOf(address);
  if (region == nullptr || region->objects.empty()) {
    return nullptr;
  }
  std::vector<Object>& objects = region->objects;
  if (objects.back().address <= address) {
    return &objects.back();
  }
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

// A freed object is remembered for a while, only for the sake of a better message.
void Memory::release(Object& object) {
  if (watcher != nullptr) {
    watcher->noteRelease(object);
  }
  refund(object.cells.size());
  object.cells = std::vector<Cell>();
  object.storage = Storage::Freed;
  Region& region = *regionOf(object.address);
  if (++region.freedCount > std::max<size_t>(kMostFreedKept, region.objects.size() / 2)) {
    std::erase_if(region.objects, [](const Object& other) { return other.storage == Storage::Freed; });
    refund(std::exchange(region.freedCount, 0) * kObjectOverhead);
  }
}

void Memory::popStack(size_t depth) {
  for (; stack_.size() > depth; stack_.pop_back()) {
    Region& region = *regionOf(stack_.back());
    std::vector<Object>& objects = region.objects;
    refund(objects.back().cells.size() + kObjectOverhead);
    if (objects.back().sharerCount != 0) {
      --objects.back().sharerCount;
      objects.back().isDead = true;
      continue;
    }
    objects.pop_back();
    region.end = objects.empty() ? 0 : objects.back().address + objects.back().cells.size();
  }
}

std::span<Cell> Memory::access(uint64_t address, uint64_t bytes, bool isWrite) {
  if (bytes == 0) {
    return {};
  }
  Object* object = find(address);
  if (object == nullptr || bytes > object->cells.size() || address - object->address > object->cells.size() - bytes) {
    failAccess(address, bytes, isWrite);
  }
  if (isWrite && object->storage == Storage::Constant) {
    failUndefined("a write to a constant");
  }
  if (watcher != nullptr) {
    watcher->noteAccess(*object, address, bytes, isWrite);
  }
  return std::span(object->cells).subspan(static_cast<size_t>(address - object->address), static_cast<size_t>(bytes));
}

uint64_t Memory::define(uint64_t address, uint64_t bytes) {
  Object* object = find(address);
  uint64_t count = 0;
  for (; object != nullptr && count < bytes && address + count - object->address < object->cells.size(); ++count) {
    object->cells[static_cast<size_t>(address + count - object->address)] &= 0xff;
  }
  return count;
}

void Memory::failAccess(uint64_t address, uint64_t bytes, bool isWrite) {
  const Object* object = find(address);
  const uint64_t offset = object != nullptr ? address - object->address : 0;
  const std::string action =
      std::string(isWrite ? "a write of " : "a read of ") + std::to_string(bytes) + (bytes == 1 ? " byte" : " bytes");
  if (address < kNullPageBytes) {
    failUndefined(action + " through a null pointer");
  }
  // Far past an object of the stack or the heap, there may have been another.
  if (object == nullptr || (object->storage <= Storage::Heap && offset > object->cells.size() + (gap_ / 2))) {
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
