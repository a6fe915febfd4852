#include "core/support/hash_index.h"

#include <bit>

namespace passlens {

namespace {

constexpr uint32_t kFirstSize = 32;

// A small table grows faster, since moving its entries costs more than the room does.
uint32_t largerSize(uint32_t size) {
  constexpr uint32_t kSmallSize = 4096;
  return size == 0 ? kFirstSize : size < kSmallSize ? size * 4 : size * 2;
}

}  // namespace

void HashIndex::insert(uint64_t hash, uint32_t entry) {
  if (++count_ > slots_.size() / 2) {
    reserve(largerSize(slots_.size()) / 2);
  }
  place({static_cast<uint32_t>(hash), entry});
}

[[gnu::noinline]] void HashIndex::reserve(uint32_t count) {
  if (count <= slots_.size() / 2) {
    return;
  }
  const List<Slot> old = std::exchange(slots_, {std::bit_ceil(count) * 2, Slot()});
  for (const Slot& slot : old) {
    if (slot.entry != kAbsent) {
      place(slot);
    }
  }
}

void HashIndex::clear() {
  if (count_ != 0) {
    slots_.assign(count_ < slots_.size() / 16 ? kFirstSize : slots_.size(), Slot());
    count_ = 0;
  }
}

void HashIndex::place(Slot slot) {
  uint32_t position = slot.hash & mask();
  while (slots_[position].entry != kAbsent) {
    position = (position + 1) & mask();
  }
  slots_[position] = slot;
}

uint32_t KeyIndex::intern(uint64_t key) {
  if (count_ >= slots_.size() / 2) [[unlikely]] {
    reserve(largerSize(slots_.size()) / 2);
  }
  Slot& slot = slots_[placeOf(key)];
  if (slot.number == HashIndex::kAbsent) {
    slot = {static_cast<uint32_t>(key), static_cast<uint32_t>(key >> 32), count_++};
  }
  return slot.number;
}

[[gnu::noinline]] void KeyIndex::reserve(uint32_t count) {
  if (count <= slots_.size() / 2) {
    return;
  }
  const List<Slot> old = std::exchange(slots_, {std::bit_ceil(count) * 2, Slot()});
  for (const Slot& slot : old) {
    if (slot.number != HashIndex::kAbsent) {
      slots_[placeOf(slot.key())] = slot;
    }
  }
}

void KeyIndex::clear() {
  if (count_ != 0) {
    slots_.assign(count_ < slots_.size() / 16 ? kFirstSize : slots_.size(), Slot());
    count_ = 0;
  }
}

}  // namespace passlens
