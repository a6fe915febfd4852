#include "core/interpret/promises/stored_types.h"

#include <algorithm>

#include "core/interpret/machine/memory.h"

namespace passlens::interpreter {
namespace {

// The table is not counted against the program's memory, so it follows only so many bytes.
constexpr uint32_t kMostBytes = 1U << 21;

}  // namespace

void StoredTypes::forget(uint64_t address, uint64_t bytes) {
  for (uint64_t offset = 0; offset < bytes; ++offset) {
    if (Store* store = stores_.find(address + offset)) {
      *store = {};
    }
  }
}

void StoredTypes::noteStore(const Instruction& store, uint64_t address, uint64_t bytes) {
  const MetadataId tag = module_.metadata.attached(store.attachments, knownName("tbaa"));
  for (uint64_t offset = 0; tag && offset < bytes && stores_.size() < kMostBytes; ++offset) {
    stores_[address + offset] = {tag, store.line};
  }
}

// The type, its members and theirs, and the types that all those are kinds of, up to the root.
std::vector<MetadataId> StoredTypes::partsOf(MetadataId type) const {
  std::vector<MetadataId> parts{type};
  IntegerMap<bool> isSeen;
  for (size_t index = 0; index < parts.size(); ++index) {
    for (const MetadataId operand : module_.metadata[parts[index]].operands) {
      if (operand && module_.metadata[operand].kind == MetadataKind::Tuple &&
          !std::exchange(isSeen[operand.index], true)) {
        parts.push_back(operand);
      }
    }
  }
  return parts;
}

// Types of different roots say nothing of each other.
bool StoredTypes::areUnrelated(MetadataId first, MetadataId second) {
  if (const bool* known = unrelated_.find(pairKey(first.index, second.index))) {
    return *known;
  }
  const std::vector<MetadataId> left = first ? partsOf(first) : std::vector<MetadataId>();
  const std::vector<MetadataId> right = second ? partsOf(second) : std::vector<MetadataId>();
  return unrelated_[pairKey(first.index, second.index)] =
             std::find(left.begin(), left.end(), second) == left.end() &&
             std::find(right.begin(), right.end(), first) == right.end() &&
             std::find_first_of(left.begin(), left.end(), right.begin(), right.end()) != left.end();
}

// A tag starts with the type of the whole object, and then has that of the part which is accessed.
void StoredTypes::checkLoad(const Instruction& load, uint64_t address) {
  const MetadataId tag = module_.metadata.attached(load.attachments, knownName("tbaa"));
  const Store store = stores_.lookup(address);
  if (!tag || !store.tag) {
    return;
  }
  const std::vector<MetadataId>& loaded = module_.metadata[tag].operands;
  const std::vector<MetadataId>& stored = module_.metadata[store.tag].operands;
  if (loaded.size() < 2 || stored.size() < 2) {
    return;
  }
  // A character may be any part of any object.
  const auto isCharacter = [&](MetadataId type) { return type && partsOf(type).size() <= 2; };
  if (areUnrelated(loaded[1], stored[1]) ||
      (areUnrelated(loaded[0], stored[0]) && !isCharacter(loaded[1]) && !isCharacter(stored[1]))) {
    failUndefined("a load breaks strict aliasing, since line " + std::to_string(store.line) +
                  " stored another type there");
  }
}

}  // namespace passlens::interpreter
