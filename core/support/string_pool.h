// Interned strings: equal texts have equal ids.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "core/support/hash_index.h"
#include "core/support/id.h"

namespace passlens {

using StringId = Id<struct StringTag>;

// Texts never move, so a view stays good for as long as the pool or a copy of it lives.
class StringPool {
 public:
  StringPool() = default;
  StringPool(const StringPool& other) : texts_(other.texts_), index_(other.index_), chunks_(other.chunks_) {}
  StringPool& operator=(const StringPool&) = delete;

  StringId intern(std::string_view text);
  // No id if the text was never interned.
  StringId find(std::string_view text) const { return find(text, hashBytes(text)); }
  // Empty for no id.
  std::string_view operator[](StringId id) const { return id ? texts_[id] : std::string_view(); }
  uint32_t size() const { return texts_.size(); }

 private:
  StringId find(std::string_view text, uint64_t hash) const {
    return StringId(index_.find(hash, [&](uint32_t entry) {
      const std::string_view known = texts_[StringId(entry)];
      return known.size() == text.size() && areSameBytes(known.data(), text.data(), text.size());
    }));
  }

  IdVector<StringId, std::string_view> texts_;
  HashIndex index_;
  // Copies share the chunks, and each writes only to those that it allocated.
  std::vector<std::shared_ptr<char[]>> chunks_;
  char* free_ = nullptr;
  size_t freeSize_ = 0;
};

}  // namespace passlens
