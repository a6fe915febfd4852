// The words of the text format that stand for numbers, shared by the reader and the printer.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "core/ir/attributes.h"

namespace passlens {

// Words numbered from zero. A '-' holds a number that has no word.
class WordTable {
 public:
  static constexpr uint32_t kAbsent = HashIndex::kAbsent;

  explicit WordTable(std::string_view words = {}) { add(words); }
  // Separated by spaces. A word that is already there keeps its first number.
  void add(std::string_view words);
  uint32_t find(uint64_t hash) const {
    return index_.find(hash, [&](uint32_t entry) { return hashes_[entry] == hash; });
  }
  uint32_t size() const { return static_cast<uint32_t>(words_.size()); }
  // Empty for a number that has no word.
  template <typename Number>
  std::string_view operator[](Number number) const {
    return static_cast<uint32_t>(number) < size() ? words_[static_cast<uint32_t>(number)] : std::string_view();
  }

 private:
  std::vector<std::string_view> words_;
  std::vector<uint64_t> hashes_;
  HashIndex index_;
};

// Where an attribute may stand.
constexpr uint8_t kOnFunction = 1;
constexpr uint8_t kOnParameter = 2;
constexpr uint8_t kOnResult = 4;

// What follows an attribute's name.
enum class AttributeSyntax : uint8_t { Nothing, Number, Type, Text };

struct AttributeRule {
  Attribute kind;
  uint8_t places;
  AttributeSyntax syntax;
};

// Each table is in the order of its enumeration.
struct Vocabulary {
  Vocabulary();

  WordTable simpleTypes;
  WordTable opcodes;
  WordTable floatPredicates;
  // Counted from `Predicate::Eq`.
  WordTable integerPredicates;
  // By bit.
  WordTable flags;
  WordTable orderings;
  WordTable atomicOperations;
  WordTable linkages;
  WordTable visibilities;
  WordTable dllStorages;
  WordTable threadLocalModels;
  WordTable unnamedAddresses;
  WordTable comdatSelections;
  WordTable conventions;
  // By bit.
  WordTable assemblyFlags;
  // By the two bits of one place in a Memory attribute.
  WordTable memoryAccesses;
  WordTable debugRecords;
  WordTable specializedNodes;
  WordTable attributes;
  std::vector<AttributeRule> attributeRules;
};

const Vocabulary& vocabulary();

}  // namespace passlens
