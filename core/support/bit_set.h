// A dense set of small numbers, or of the ids that wrap them.
#pragma once

#include <bit>
#include <cstdint>

#include "core/support/small_vector.h"

namespace passlens {

class BitSet {
 public:
  BitSet() = default;
  explicit BitSet(uint32_t size) { reset(size); }

  // Empties the set and makes room for the numbers below `size`. It still grows on demand.
  void reset(uint32_t size) { words_.assign((size + 63) / 64, 0); }
  // Makes it the set of all numbers below `size`.
  void fill(uint32_t size) {
    words_.assign(size / 64, ~uint64_t{0});
    words_.push_back((uint64_t{1} << (size % 64)) - 1);
  }

  bool contains(uint32_t number) const {
    return number / 64 < words_.size() && ((words_[number / 64] >> (number % 64)) & 1) != 0;
  }

  // Returns whether the number is new.
  bool insert(uint32_t number) {
    if (number / 64 >= words_.size()) [[unlikely]] {
      words_.resize((number / 32) + 1);
    }
    uint64_t& word = words_[number / 64];
    const uint64_t before = word;
    word |= uint64_t{1} << (number % 64);
    return word != before;
  }

  void erase(uint32_t number) {
    if (number / 64 < words_.size()) {
      words_[number / 64] &= ~(uint64_t{1} << (number % 64));
    }
  }

  bool contains(auto id) const
    requires requires { id.index; }
  {
    return contains(id.index);
  }
  bool insert(auto id)
    requires requires { id.index; }
  {
    return insert(id.index);
  }
  void erase(auto id)
    requires requires { id.index; }
  {
    erase(id.index);
  }

  template <typename Visit>
  void forEach(Visit visit) const {
    for (uint32_t index = 0; index < words_.size(); ++index) {
      for (uint64_t word = words_[index]; word != 0; word &= word - 1) {
        visit((index * 64) + static_cast<uint32_t>(std::countr_zero(word)));
      }
    }
  }

 private:
  SmallVector<uint64_t, 2> words_;
};

}  // namespace passlens
