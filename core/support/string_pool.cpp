#include "core/support/string_pool.h"

#include <algorithm>

#include "core/support/bytes.h"

namespace passlens {

StringId StringPool::intern(std::string_view text) {
  constexpr size_t kChunkSize = 16384;
  const uint64_t hash = hashBytes(text);
  if (const StringId known = find(text, hash)) {
    return known;
  }
  if (text.size() > freeSize_) {
    freeSize_ = std::max(kChunkSize, text.size());
    chunks_.emplace_back(new char[freeSize_]);
    free_ = chunks_.back().get();
  }
  copyBytes(free_, text.data(), text.size());
  const StringId id = texts_.add({free_, text.size()});
  free_ += text.size();
  freeSize_ -= text.size();
  index_.insert(hash, id.index);
  return id;
}

}  // namespace passlens
