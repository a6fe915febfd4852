// Typed 32-bit ids, and the vectors that they index. An id of the wrong kind does not compile.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "core/support/small_vector.h"

namespace passlens {

// A default-constructed id names nothing, and is false.
template <typename Tag>
struct Id {
  static constexpr uint32_t kNone = 0xffffffffU;
  uint32_t index = kNone;

  constexpr Id() = default;
  constexpr explicit Id(uint32_t position) : index(position) {}
  constexpr explicit operator bool() const { return index != kNone; }
  friend constexpr bool operator==(Id left, Id right) { return left.index == right.index; }
  friend constexpr bool operator<(Id left, Id right) { return left.index < right.index; }
};

// The ids from zero up to a count.
template <typename Key>
class IdRange {
 public:
  struct Iterator {
    uint32_t index;
    Key operator*() const { return Key(index); }
    void operator++() { ++index; }
    bool operator!=(const Iterator& other) const { return index != other.index; }
  };

  explicit IdRange(uint32_t count) : count_(count) {}
  Iterator begin() const { return {0}; }
  Iterator end() const { return {count_}; }

 private:
  uint32_t count_;
};

// Plain values grow by copying their bytes, and need no code of their own for it.
template <typename Element>
using List = std::conditional_t<std::is_trivially_copyable_v<Element>, SmallVector<Element, 0>, std::vector<Element>>;

// A store or a side table. Growth invalidates references to its elements. For flags, use `uint8_t` or a `BitSet`.
template <typename Key, typename Element>
class IdVector {
 public:
  IdVector() = default;
  explicit IdVector(uint32_t count, const Element& fill = Element()) : elements_(count, fill) {}

  Element& operator[](Key key) { return elements_[key.index]; }
  const Element& operator[](Key key) const { return elements_[key.index]; }
  uint32_t size() const { return static_cast<uint32_t>(elements_.size()); }
  bool empty() const { return elements_.empty(); }
  bool contains(Key key) const { return key.index < elements_.size(); }
  IdRange<Key> ids() const { return IdRange<Key>(size()); }

  Key add(Element element) {
    elements_.push_back(std::move(element));
    return Key(size() - 1);
  }

  // For side tables whose keys are still being made: the element, after growing the table to hold it.
  Element& grownTo(Key key) {
    if (!contains(key)) {
      elements_.resize(key.index + 1 + (key.index / 2));
    }
    return elements_[key.index];
  }

  // The element, or a default one for a key past the end.
  Element lookup(Key key) const { return contains(key) ? elements_[key.index] : Element(); }

  void assign(uint32_t count, const Element& fill = Element()) { elements_.assign(count, fill); }
  void resize(uint32_t count) { elements_.resize(count); }
  void reserve(uint32_t count) { elements_.reserve(count); }
  void clear() { elements_.clear(); }
  auto begin() { return elements_.begin(); }
  auto end() { return elements_.end(); }
  auto begin() const { return elements_.begin(); }
  auto end() const { return elements_.end(); }

 private:
  List<Element> elements_;
};

}  // namespace passlens
