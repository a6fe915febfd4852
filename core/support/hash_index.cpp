#include "core/support/hash_index.h"

namespace passlens {

namespace {
constexpr uint32_t kFirstSize = 32;
}

void HashIndex::insert(uint64_t hash, uint32_t entry) {
  if (++count_ > slots_.size() / 2) {
    std::vector<Slot> old(slots_.empty() ? kFirstSize : slots_.size() * 2);
    old.swap(slots_);
    for (const Slot& slot : old) {
      if (slot.entry != kAbsent) {
        place(slot);
      }
    }
  }
  place({static_cast<uint32_t>(hash), entry});
}

void HashIndex::clear() {
  if (count_ != 0) {
    slots_.assign(count_ < slots_.size() / 8 ? kFirstSize : slots_.size(), Slot());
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

}  // namespace passlens
