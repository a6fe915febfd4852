#include "core/interpret/promises/promise.h"

#include <algorithm>

namespace passlens::interpreter {
namespace {

AttributeSetId setAt(const AttributeStore& store, AttributeListId list, uint32_t position) {
  if (position == CallPromises::kFunction) {
    return store.ofFunction(list);
  }
  return position == CallPromises::kResult ? store.ofResult(list) : store.ofParameter(list, position);
}

}  // namespace

std::string_view Promise::name(const Module& module) const {
  return attribute->name ? module.strings[attribute->name] : attributeName(kind());
}

std::string Promise::breach(const Module& module) const {
  std::string text(node ? "!" : "");
  text += name(module);
  if (attribute->argument || kind() == Attribute::Captures) {
    text.append("(").append(attribute->argument ? module.strings[attribute->argument] : "none").append(")");
  }
  return describeBreach(text, line);
}

std::string describeBreach(std::string_view promise, uint32_t line) {
  return "breaks '" + std::string(promise) + "', promised on line " + std::to_string(line);
}

// Front ends repeat much of a function's list at each call.
Promises CallPromises::all(const Module& module, uint32_t position) const {
  Promises promises;
  for (size_t side = 0; side < 2; ++side) {
    for (const AttributeEntry& entry : module.attributes.entries(setAt(module.attributes, lists[side], position))) {
      if (std::none_of(promises.begin(), promises.end(),
                       [&](const Promise& known) { return *known.attribute == entry; })) {
        promises.push_back({&entry, lines[side]});
      }
    }
  }
  return promises;
}

Promise CallPromises::find(const Module& module, uint32_t position, Attribute kind) const {
  for (size_t side = 0; side < 2; ++side) {
    if (const AttributeEntry* entry = module.attributes.find(setAt(module.attributes, lists[side], position), kind)) {
      return {entry, lines[side]};
    }
  }
  return {};
}

}  // namespace passlens::interpreter
