// Hash tables with open addressing. They cannot be iterated, so no output can depend on a hash.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "core/support/id.h"

namespace passlens {

constexpr uint64_t mixHash(uint64_t hash, uint64_t value) {
  const uint64_t product = (hash ^ value) * 0x9e3779b97f4a7c15ULL;
  return product ^ (product >> 32);
}

inline uint64_t hashBytes(std::string_view bytes) {
  constexpr size_t kWord = sizeof(uint64_t);
  uint64_t hash = mixHash(0, bytes.size());
  if (bytes.size() <= kWord) {
    return mixHash(hash, packBytes(bytes.data(), bytes.size()));
  }
  for (size_t offset = 0; offset < bytes.size() - kWord; offset += kWord) {
    hash = mixHash(hash, wordAt<uint64_t>(bytes.data() + offset));
  }
  return mixHash(mixHash(hash, wordAt<uint64_t>(bytes.data() + bytes.size() - kWord)), 0);
}

// Finds entries of a store that lives elsewhere: it holds only their hashes and positions.
class HashIndex {
 public:
  static constexpr uint32_t kAbsent = 0xffffffffU;

  template <typename Matches>
  uint32_t find(uint64_t hash, Matches matches) const {
    if (slots_.empty()) {
      return kAbsent;
    }
    const auto key = static_cast<uint32_t>(hash);
    for (uint32_t position = key & mask();; position = (position + 1) & mask()) {
      const Slot& slot = slots_[position];
      if (slot.entry == kAbsent || (slot.hash == key && matches(slot.entry))) {
        return slot.entry;
      }
    }
  }

  void insert(uint64_t hash, uint32_t entry);
  void reserve(uint32_t count);
  // Takes time in proportion to the entries that it held, so that one index can serve many functions.
  void clear();

  // The matching entry; or else the one that `make` adds to the store.
  template <typename Matches, typename Make>
  uint32_t intern(uint64_t hash, Matches matches, Make make) {
    uint32_t entry = find(hash, matches);
    if (entry == kAbsent) {
      entry = make();
      insert(hash, entry);
    }
    return entry;
  }

 private:
  struct Slot {
    uint32_t hash = 0;
    uint32_t entry = kAbsent;
  };

  uint32_t mask() const { return static_cast<uint32_t>(slots_.size()) - 1; }
  void place(Slot slot);

  List<Slot> slots_;
  uint32_t count_ = 0;
};

// Numbers 64-bit keys in the order in which they first come.
class KeyIndex {
 public:
  uint32_t find(uint64_t key) const { return slots_.empty() ? HashIndex::kAbsent : slots_[placeOf(key)].number; }
  // A new key's number is the count of those before it.
  uint32_t intern(uint64_t key);
  void reserve(uint32_t count);
  // Takes time in proportion to the keys that it held.
  void clear();

 private:
  // In halves, so that a slot has no padding.
  struct Slot {
    uint32_t low = 0;
    uint32_t high = 0;
    uint32_t number = HashIndex::kAbsent;

    uint64_t key() const { return (uint64_t{high} << 32) | low; }
  };

  // Where the key is, or would go.
  uint32_t placeOf(uint64_t key) const {
    const uint32_t mask = slots_.size() - 1;
    auto place = static_cast<uint32_t>(mixHash(0, key)) & mask;
    while (slots_[place].number != HashIndex::kAbsent && slots_[place].key() != key) {
      place = (place + 1) & mask;
    }
    return place;
  }

  List<Slot> slots_;
  uint32_t count_ = 0;
};

// A map from 64-bit keys, such as a pair of ids. Insertion invalidates references to its values.
template <typename Mapped>
class IntegerMap {
 public:
  Mapped* find(uint64_t key) {
    const uint32_t entry = index_.find(key);
    return entry == HashIndex::kAbsent ? nullptr : &values_[entry].mapped;
  }

  // The value, or a default one.
  Mapped lookup(uint64_t key) const {
    const uint32_t entry = index_.find(key);
    return entry == HashIndex::kAbsent ? Mapped() : values_[entry].mapped;
  }

  Mapped& operator[](uint64_t key) {
    const uint32_t entry = index_.intern(key);
    if (entry == size()) {
      values_.push_back({Mapped()});
    }
    return values_[entry].mapped;
  }

  uint32_t size() const { return static_cast<uint32_t>(values_.size()); }
  void reserve(uint32_t count) {
    index_.reserve(count);
    values_.reserve(count);
  }

  void clear() {
    index_.clear();
    values_.clear();
  }

 private:
  struct Entry {
    Mapped mapped;
  };

  KeyIndex index_;
  List<Entry> values_;
};

constexpr uint64_t pairKey(uint32_t first, uint32_t second) {
  return (uint64_t{first} << 32) | second;
}

}  // namespace passlens
