#include "core/ir/data_layout.h"

#include <algorithm>

#include "core/support/bits.h"
#include "core/support/small_vector.h"

namespace passlens {

namespace {

// Reads "64:32:32"; an empty first number is 0.
bool parseNumbers(std::string_view text, SmallVector<uint32_t, 5>& numbers) {
  constexpr uint32_t kLimit = 1U << 24;
  numbers.push_back(0);
  for (const char character : text) {
    if (character == ':') {
      numbers.push_back(0);
    } else if (character >= '0' && character <= '9' && numbers.back() < kLimit) {
      numbers.back() = (numbers.back() * 10) + static_cast<uint32_t>(character - '0');
    } else {
      return false;
    }
  }
  return numbers.back() < kLimit;
}

uint32_t naturalAlignment(uint64_t bits) {
  return static_cast<uint32_t>(std::bit_ceil(std::clamp<uint64_t>((bits + 7) / 8, 1, 1U << 30)));
}

}  // namespace

bool DataLayout::parse(std::string_view text) {
  rules_ = {{'p', 0, 8, 8, 64, 64}, {'a', 0, 1, 8}, {'i', 8, 1, 1}, {'i', 16, 2, 2}, {'i', 32, 4, 4}, {'i', 64, 4, 8}};
  bigEndian_ = false;
  allocaAddressSpace_ = 0;
  programAddressSpace_ = 0;
  globalAddressSpace_ = 0;
  facts_.clear();
  offsets_.clear();
  for (size_t start = 0; !text.empty() && start <= text.size();) {
    const size_t end = std::min(text.find('-', start), text.size());
    if (start == end || !parseSpecification(text.substr(start, end - start))) {
      return false;
    }
    start = end + 1;
  }
  return true;
}

bool DataLayout::parseSpecification(std::string_view text) {
  const char letter = text[0];
  if (letter == 'e' || letter == 'E') {
    bigEndian_ = letter == 'E';
    return text.size() == 1;
  }
  if (letter == 'S') {
    SmallVector<uint32_t, 5> bits;
    return parseNumbers(text.substr(1), bits) && bits.size() == 1 && bits[0] % 8 == 0 && (bits[0] & (bits[0] - 1)) == 0;
  }
  if (std::string_view("mnFs").find(letter) != std::string_view::npos) {
    return true;
  }
  text.remove_prefix(letter == 'p' ? std::min(text.find_first_not_of("pue"), text.size()) : 1);
  SmallVector<uint32_t, 5> numbers;
  if (!parseNumbers(text, numbers)) {
    return false;
  }
  if (letter == 'A' || letter == 'P' || letter == 'G') {
    (letter == 'A' ? allocaAddressSpace_ : letter == 'P' ? programAddressSpace_ : globalAddressSpace_) = numbers[0];
    return numbers.size() == 1 && !text.empty();
  }
  const uint32_t first = letter == 'p' ? 2 : 1;
  if (std::string_view("pifva").find(letter) == std::string_view::npos || numbers.size() <= first) {
    return false;
  }
  const uint32_t alignment = letter == 'a' ? std::max(numbers[first], 8U) : numbers[first];
  const uint32_t preferred = numbers.size() > first + 1 ? std::max(numbers[first + 1], 8U) : alignment;
  if (alignment < 8 || preferred < alignment || !std::has_single_bit(alignment) || !std::has_single_bit(preferred)) {
    return false;
  }
  Rule rule{letter, numbers[0], alignment / 8, preferred / 8};
  if (letter == 'p') {
    rule.bits = numbers[1];
    rule.indexBits = numbers.size() > 4 ? numbers[4] : rule.bits;
    if (rule.indexBits == 0 || rule.indexBits > rule.bits) {
      return false;
    }
  }
  if (const Rule* old = findRule(letter, rule.key)) {
    rules_[static_cast<size_t>(old - rules_.data())] = rule;
  } else {
    rules_.push_back(rule);
  }
  return true;
}

const DataLayout::Rule* DataLayout::findRule(char letter, uint64_t key) const {
  for (const Rule& rule : rules_) {
    if (rule.letter == letter && rule.key == key) {
      return &rule;
    }
  }
  return nullptr;
}

// The narrowest rule that is wide enough, or else the widest.
const DataLayout::Rule& DataLayout::integerRule(uint32_t bits) const {
  const Rule* best = findRule('i', 8);
  for (const Rule& rule : rules_) {
    if (rule.letter == 'i' && (best->key < bits ? rule.key > best->key : rule.key >= bits && rule.key < best->key)) {
      best = &rule;
    }
  }
  return *best;
}

uint64_t DataLayout::partOffset(TypeId type, uint64_t index) const {
  if (types_->isStruct(type)) {
    const uint32_t first = facts(type).firstOffset;
    return offsets_[first + static_cast<size_t>(index)];
  }
  return allocationSize(types_->element(type)) * index;
}

uint64_t DataLayout::partAtOffset(TypeId type, uint64_t offset) const {
  if (!types_->isStruct(type)) {
    return offset / allocationSize(types_->element(type));
  }
  const uint32_t firstOffset = facts(type).firstOffset;
  const auto offsets = std::span(offsets_).subspan(firstOffset, types_->members(type).size());
  return static_cast<uint64_t>(std::upper_bound(offsets.begin(), offsets.end(), offset) - offsets.begin()) - 1;
}

// Computes the parts before the whole, with a stack of its own, since named structs can nest to any depth.
const DataLayout::Facts& DataLayout::computeFacts(TypeId root) const {
  facts_.resize(types_->size());
  SmallVector<TypeId, 16> pending{root};
  while (!pending.empty()) {
    const TypeId type = pending.back();
    const uint32_t depth = pending.size();
    const auto require = [&](TypeId part) {
      if (facts_[part].alignment == 0) {
        pending.push_back(part);
      }
    };
    if (types_->isStruct(type)) {
      std::for_each(types_->members(type).begin(), types_->members(type).end(), require);
    } else if (types_->isAggregate(type) || types_->isAnyVector(type)) {
      require(types_->element(type));
    }
    if (pending.size() == depth) {
      facts_[type] = factsFromParts(type);
      pending.pop_back();
    }
  }
  return facts_[root];
}

DataLayout::Facts DataLayout::structFacts(const Type& type) const {
  Facts result{.alignment = type.packed ? 1 : findRule('a', 0)->alignment,
               .firstOffset = static_cast<uint32_t>(offsets_.size()),
               .fixed = !type.opaque};
  uint64_t size = 0;
  for (const TypeId member : type.members) {
    const Facts& field = facts_[member];
    const uint32_t alignment = type.packed ? 1 : field.alignment;
    offsets_.push_back(alignUp(size, alignment));
    size = offsets_.back() + field.allocationSize;
    result.alignment = std::max(result.alignment, alignment);
    result.fixed = result.fixed && field.fixed;
  }
  result.bits = alignUp(size, result.alignment) * 8;
  result.preferredAlignment = std::max(result.alignment, findRule('a', 0)->preferredAlignment);
  return result;
}

DataLayout::Facts DataLayout::factsFromParts(TypeId id) const {
  const Type& type = (*types_)[id];
  Facts result{.bits = type.bits};
  const auto alignBy = [&](const Rule* rule) {
    result.alignment = rule != nullptr ? rule->alignment : naturalAlignment(result.bits);
    result.preferredAlignment = rule != nullptr ? rule->preferredAlignment : result.alignment;
  };
  if (type.kind == TypeKind::Integer) {
    alignBy(&integerRule(type.bits));
  } else if (type.kind == TypeKind::Pointer) {
    result.bits = pointerBits(type.addressSpace);
    alignBy(&pointerRule(type.addressSpace));
  } else if (types_->isAnyVector(id)) {
    result.bits = facts_[type.element].bits * type.length;
    result.fixed = type.kind == TypeKind::Vector;
    alignBy(findRule('v', result.bits));
  } else if (type.kind == TypeKind::Array) {
    result = facts_[type.element];
    result.bits = result.allocationSize * type.length * 8;
  } else if (type.kind == TypeKind::Struct) {
    result = structFacts(type);
  } else {
    result.fixed = TypeStore::isFloat(id);
    alignBy(findRule('f', type.bits));
  }
  result.allocationSize = alignUp((result.bits + 7) / 8, result.alignment);
  return result;
}

}  // namespace passlens
