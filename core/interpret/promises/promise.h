// What an attribute, or metadata that means the same, says that a program will not do.
#pragma once

#include "core/interpret/machine/memory.h"
#include "core/support/small_vector.h"

namespace passlens::interpreter {

struct Promise {
  const AttributeEntry* attribute = nullptr;
  uint32_t line = 0;
  // For metadata, whose kind is the attribute's name.
  MetadataId node;

  explicit operator bool() const { return attribute != nullptr; }
  Attribute kind() const { return attribute->kind; }
  std::string_view name(const Module& module) const;
  // Such as "breaks 'noalias', promised on line 3".
  std::string breach(const Module& module) const;
};

using Promises = SmallVector<Promise, 8>;

std::string describeBreach(std::string_view promise, uint32_t line);

// The attributes of a call, and those of its callee.
struct CallPromises {
  // Other positions are those of parameters.
  static constexpr uint32_t kFunction = UINT32_MAX;
  static constexpr uint32_t kResult = UINT32_MAX - 1;

  AttributeListId lists[2];
  uint32_t lines[2] = {};

  Promises all(const Module& module, uint32_t position) const;
  Promise find(const Module& module, uint32_t position, Attribute kind) const;
};

}  // namespace passlens::interpreter
