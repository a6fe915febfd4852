// Lists of pieces that never change. A long list is a shallow tree, so that a copy with one piece replaced shares
// nearly all with its original, and a chain of insertions costs in proportion to its length.
#pragma once

#include <vector>

#include "core/ir/ids.h"

namespace passlens::legalize {

struct PieceList {
  uint32_t root = 0;
  uint32_t count = 0;
};

class PieceStore {
 public:
  // The words that all the lists take.
  size_t size() const { return slots_.size(); }
  // A list is made by pushing its pieces and then closing it.
  void push(ValueId piece) { slots_.push_back(piece.index); }
  PieceList close(uint32_t count);
  ValueId at(PieceList list, uint32_t index) const {
    uint32_t node = list.root;
    for (uint32_t shift = rootShift(list); shift != 0; shift -= kBitsPerLevel) {
      node = slots_[node + ((index >> shift) % kWidth)];
    }
    return ValueId(slots_[node + (index % kWidth)]);
  }
  PieceList replaced(PieceList list, uint32_t index, ValueId piece);

 private:
  static constexpr uint32_t kBitsPerLevel = 4;
  static constexpr uint32_t kWidth = 1U << kBitsPerLevel;

  // How far an index is shifted to choose among the root's slots.
  static uint32_t rootShift(PieceList list) {
    uint32_t shift = 0;
    while (list.count > kWidth << shift) {
      shift += kBitsPerLevel;
    }
    return shift;
  }

  // A node is a run of up to `kWidth` slots. Those of a leaf are pieces, and the others say where nodes start.
  std::vector<uint32_t> slots_;
};

}  // namespace passlens::legalize
