// The numbers that the input gave to metadata nodes or attribute groups. Printing them back keeps "!12" meaning what
// the user wrote, and meaning the same in every step of a trace.
#pragma once

#include <algorithm>
#include <vector>

#include "core/support/id.h"
#include "core/support/sort.h"

namespace passlens {

template <typename Key>
class WrittenNumbers {
 public:
  // A key keeps its first number.
  void record(Key key, uint32_t number) {
    // The rest of the range is for what has no written number.
    constexpr uint32_t kLargestKept = 1U << 30;
    if (number <= kLargestKept && successors_.grownTo(key) == 0) {
      successors_[key] = number + 1;
      limit_ = std::max(limit_, number + 1);
    }
  }

  bool isWritten(Key key) const { return successors_.lookup(key) != 0; }

  uint32_t operator[](Key key) const { return isWritten(key) ? successors_[key] - 1 : limit_ + key.index; }

  std::vector<Key> sorted(std::vector<Key> keys) const {
    sortStably(keys, [&](Key left, Key right) { return (*this)[left] < (*this)[right]; });
    return keys;
  }

 private:
  // One more than the number, or 0 for none.
  IdVector<Key, uint32_t> successors_;
  uint32_t limit_ = 0;
};

}  // namespace passlens
