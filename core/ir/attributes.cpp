#include "core/ir/attributes.h"

#include <algorithm>

namespace passlens {

static_assert(static_cast<uint8_t>(Attribute::Quoted) < 64, "each kind needs a bit in a word");

std::string_view attributeName(Attribute attribute) {
#define PASSLENS_NAME(name, text) text,
  static constexpr std::string_view kNames[] = {PASSLENS_ATTRIBUTES(PASSLENS_NAME) "", ""};
#undef PASSLENS_NAME
  return kNames[static_cast<uint8_t>(attribute)];
}

AttributeSetId AttributeStore::internSet(std::span<const AttributeEntry> entries) {
  if (entries.empty()) {
    return {};
  }
  uint64_t hash = 0;
  uint64_t kinds = 0;
  for (const AttributeEntry& entry : entries) {
    kinds |= uint64_t{1} << static_cast<uint8_t>(entry.kind);
    hash = mixHash(mixHash(hash + kinds, pairKey(entry.name.index, entry.argument.index)),
                   entry.number + entry.type.index);
  }
  const auto matches = [&](uint32_t known) {
    const std::vector<AttributeEntry>& others = sets_[AttributeSetId(known)].entries;
    return std::equal(entries.begin(), entries.end(), others.begin(), others.end());
  };
  return AttributeSetId(
      setIndex_.intern(hash, matches, [&] { return sets_.add({kinds, {entries.begin(), entries.end()}}).index; }));
}

AttributeListId AttributeStore::internList(const AttributeList& list) {
  std::span<const AttributeSetId> parameters = list.parameters;
  while (!parameters.empty() && !parameters.back()) {
    parameters = parameters.first(parameters.size() - 1);
  }
  if (!list.function && !list.result && parameters.empty()) {
    return {};
  }
  uint64_t hash = mixHash(0, pairKey(list.function.index, list.result.index));
  for (const AttributeSetId set : parameters) {
    hash = mixHash(hash, set.index);
  }
  const auto matches = [&](uint32_t entry) {
    const AttributeList& known = lists_[AttributeListId(entry)];
    return known.function == list.function && known.result == list.result &&
           std::equal(parameters.begin(), parameters.end(), known.parameters.begin(), known.parameters.end());
  };
  return AttributeListId(listIndex_.intern(hash, matches, [&] {
    return lists_.add({list.function, list.result, {parameters.begin(), parameters.end()}}).index;
  }));
}

AttributeSetId AttributeStore::with(AttributeSetId set, const AttributeEntry& entry) {
  SmallVector<AttributeEntry, 24> changed;
  for (const AttributeEntry& old : entries(set)) {
    if (old.kind != entry.kind || old.name != entry.name) {
      changed.push_back(old);
    }
  }
  changed.push_back(entry);
  return internSet(changed);
}

AttributeSetId AttributeStore::without(AttributeSetId set, Attribute attribute) {
  if (!has(set, attribute)) {
    return set;
  }
  std::vector<AttributeEntry> changed = sets_[set].entries;
  std::erase_if(changed, [&](const AttributeEntry& old) { return old.kind == attribute; });
  return internSet(changed);
}

const AttributeEntry& AttributeStore::entryOf(AttributeSetId set, Attribute attribute) const {
  return *std::ranges::find(sets_[set].entries, attribute, &AttributeEntry::kind);
}

const AttributeEntry* AttributeStore::findNamed(AttributeSetId set, StringId name) const {
  for (const AttributeEntry& entry : entries(name ? set : AttributeSetId())) {
    if (entry.name == name) {
      return &entry;
    }
  }
  return nullptr;
}

}  // namespace passlens
