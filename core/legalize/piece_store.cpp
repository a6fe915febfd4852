#include "core/legalize/piece_store.h"

#include <algorithm>
#include <utility>

namespace passlens::legalize {

PieceList PieceStore::close(uint32_t count) {
  auto level = static_cast<uint32_t>(slots_.size()) - count;
  while (slots_.size() - level > kWidth) {
    const auto end = static_cast<uint32_t>(slots_.size());
    for (uint32_t node = level; node < end; node += kWidth) {
      slots_.push_back(node);
    }
    level = end;
  }
  return {level, count};
}

PieceList PieceStore::replaced(PieceList list, uint32_t index, ValueId piece) {
  const auto root = static_cast<uint32_t>(slots_.size());
  uint32_t node = list.root;
  for (uint32_t shift = rootShift(list);; shift -= kBitsPerLevel) {
    const uint32_t first = (index >> shift) / kWidth * kWidth;
    const uint32_t width = std::min(kWidth, ((list.count - 1) >> shift) + 1 - first);
    const size_t copy = slots_.size();
    slots_.resize(copy + width);
    std::copy_n(&slots_[node], width, &slots_[copy]);
    uint32_t& slot = slots_[copy + (index >> shift) - first];
    if (shift == 0) {
      slot = piece.index;
      return {root, list.count};
    }
    node = std::exchange(slot, static_cast<uint32_t>(slots_.size()));
  }
}

}  // namespace passlens::legalize
