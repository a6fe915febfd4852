#include "targets/ptx/simulate/memory.h"

#include <algorithm>

#include "core/support/bits.h"
#include "targets/ptx/simulate/tokens.h"

namespace passlens::ptx::simulator {

namespace {

// What shared and local memory hold before they are written, so that a kernel which counts on zeros shows it.
constexpr uint8_t kGarbage = 0xa5;

std::string bytesText(uint64_t count) {
  return std::to_string(count) + (count == 1 ? " byte" : " bytes");
}

}  // namespace

void Budget::claim(uint64_t size, uint64_t& charged) {
  if (size <= charged) {
    return;
  }
  if (size - charged > byteLimit_ - bytes_) {
    throw Fault{FaultKind::Limit, "the launch needs more than " + bytesText(byteLimit_) + " of memory"};
  }
  bytes_ += size - std::exchange(charged, size);
}

// Addresses within the other spaces fit in 32 bits.
uint64_t Memory::gap() const {
  return space_ == kGlobal ? 1U << 24 : space_ == kLocal ? 1U << 10 : 1U << 15;
}

uint64_t Memory::allocate(uint64_t size, uint64_t alignment, std::string_view name, Budget& budget) {
  constexpr uint64_t kBytesPerStep = 256;
  size = std::min(size, uint64_t{1} << 48);
  budget.claim(bytes_.size() + size + ((objects_.size() + 1) * uint64_t{48}), charged_);
  budget.spendSteps(size / kBytesPerStep);
  const uint64_t start = !objects_.empty()   ? objects_.back().address + objects_.back().size + gap()
                         : space_ == kGlobal ? uint64_t{1} << 40
                                             : uint64_t{space_} << 28;
  objects_.push_back({alignUp(start, alignment), size, bytes_.size(), name});
  // Doubling a memory that is near the limit would ask for more than there is.
  constexpr size_t kMostSpare = size_t{8} << 20;
  const size_t needed = bytes_.size() + static_cast<size_t>(size);
  if (needed > bytes_.capacity()) {
    bytes_.reserve(needed + std::min(needed, kMostSpare));
  }
  bytes_.resize(needed, space_ == kShared || space_ == kLocal ? kGarbage : 0);
  return objects_.back().address;
}

void Memory::releaseAbove(uint32_t count) {
  if (count < objects_.size()) {
    bytes_.resize(objects_[count].offset);
    objects_.resize(count);
  }
}

std::vector<Memory::Object>::const_iterator Memory::objectAfter(uint64_t address) const {
  return std::partition_point(objects_.begin(), objects_.end(),
                              [&](const Object& object) { return object.address <= address; });
}

std::string Memory::describe(uint64_t address) const {
  const Object& object = *(objectAfter(address) - 1);
  return ("offset " + std::to_string(address - object.address) + " of " + mention(object.name) + " in ")
             .append(kSpaceNames[space_].substr(1)) +
         " memory";
}

uint8_t* Memory::find(uint64_t address, uint64_t size, std::string_view action) {
  const auto after = objectAfter(address);
  const Object* below = after == objects_.begin() ? nullptr : &*(after - 1);
  const uint64_t offset = below != nullptr ? address - below->address : 0;
  if (below != nullptr && offset <= below->size && size <= below->size - offset) {
    return bytes_.data() + below->offset + offset;
  }
  std::string where = address < gap() ? "it goes through a null pointer" : "no object lies near its address";
  const auto spell = [](const Object& object) {
    return mention(object.name) + ", which has " + bytesText(object.size);
  };
  if (after != objects_.end() && after->address - address < gap() / 2) {
    where = "it is at offset -" + std::to_string(after->address - address) + " of " + spell(*after);
  } else if (below != nullptr && offset < below->size + gap()) {
    where = "it is at offset " + std::to_string(offset) + " of " + spell(*below);
  }
  throw Fault{
      FaultKind::OutOfBounds,
      (std::string(action) + " of " + bytesText(size) + " is out of bounds in ").append(kSpaceNames[space_].substr(1)) +
          " memory: " + where};
}

}  // namespace passlens::ptx::simulator
