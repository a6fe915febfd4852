// Sizes, alignments and field offsets, by the rules of a `target datalayout` string.
#pragma once

#include <string_view>
#include <vector>

#include "core/ir/types.h"

namespace passlens {

class DataLayout {
 public:
  explicit DataLayout(const TypeStore& types) : types_(&types) { parse(""); }
  void rebind(const TypeStore& types) { types_ = &types; }
  // Replaces the rules. Returns false if the text is malformed.
  bool parse(std::string_view text);

  bool isBigEndian() const { return bigEndian_; }
  uint32_t pointerBits(uint32_t addressSpace = 0) const { return pointerRule(addressSpace).bits; }
  // The width of the arithmetic that getelementptr does.
  uint32_t indexBits(uint32_t addressSpace = 0) const { return pointerRule(addressSpace).indexBits; }
  uint32_t allocaAddressSpace() const { return allocaAddressSpace_; }
  uint32_t programAddressSpace() const { return programAddressSpace_; }
  uint32_t globalAddressSpace() const { return globalAddressSpace_; }

  // Whether the type has a size that is known now: scalable vectors, opaque structs and functions have none.
  bool hasFixedSize(TypeId type) const { return facts(type).fixed; }
  uint64_t sizeInBits(TypeId type) const { return facts(type).bits; }
  // The bytes that a store writes.
  uint64_t storeSize(TypeId type) const { return (sizeInBits(type) + 7) / 8; }
  // The distance between the elements of an array.
  uint64_t allocationSize(TypeId type) const { return facts(type).allocationSize; }
  uint32_t alignment(TypeId type) const { return facts(type).alignment; }
  uint32_t preferredAlignment(TypeId type) const { return facts(type).preferredAlignment; }
  // Of a struct's field, or an array's or vector's element.
  uint64_t partOffset(TypeId type, uint64_t index) const;
  // The last part of a struct or array that starts at or before an offset within it.
  uint64_t partAtOffset(TypeId type, uint64_t offset) const;

 private:
  struct Rule {
    char letter;
    // A width; for a pointer, its address space.
    uint32_t key;
    uint32_t alignment;
    uint32_t preferredAlignment;
    uint32_t bits = 0;
    uint32_t indexBits = 0;
  };

  struct Facts {
    uint64_t bits = 0;
    uint64_t allocationSize = 0;
    // 0 until the facts are computed.
    uint32_t alignment = 0;
    uint32_t preferredAlignment = 0;
    uint32_t firstOffset = 0;
    bool fixed = true;
  };

  const Facts& facts(TypeId type) const {
    return facts_.contains(type) && facts_[type].alignment != 0 ? facts_[type] : computeFacts(type);
  }
  const Facts& computeFacts(TypeId root) const;
  Facts factsFromParts(TypeId type) const;
  Facts structFacts(const Type& type) const;
  bool parseSpecification(std::string_view text);
  const Rule* findRule(char letter, uint64_t key) const;
  const Rule& integerRule(uint32_t bits) const;
  const Rule& pointerRule(uint32_t addressSpace) const {
    const Rule* rule = addressSpace != 0 ? findRule('p', addressSpace) : nullptr;
    return rule != nullptr ? *rule : rules_[0];
  }

  const TypeStore* types_;
  // The first is that of pointers in address space 0.
  std::vector<Rule> rules_;
  bool bigEndian_ = false;
  uint32_t allocaAddressSpace_ = 0;
  uint32_t programAddressSpace_ = 0;
  uint32_t globalAddressSpace_ = 0;
  mutable IdVector<TypeId, Facts> facts_;
  mutable std::vector<uint64_t> offsets_;
};

}  // namespace passlens
