// A vector of plain values that holds its first few in place, for the short lists that a compiler makes by the million.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <new>
#include <span>
#include <type_traits>

#include "core/support/bytes.h"

namespace passlens {

// Traps past the end, as the standard containers do, in the builds that ask for it.
inline uint32_t checkedIndex(uint32_t index, [[maybe_unused]] uint32_t size) {
#ifdef _GLIBCXX_ASSERTIONS
  if (index >= size) {
    __builtin_trap();
  }
#endif
  return index;
}

// Gives room for at least `count` elements, with the `size` that `data` holds copied there. One function serves every
// kind of element.
void* enlargeStorage(const void* data, uint32_t size, uint32_t& capacity, uint32_t count, uint32_t elementBytes);
// Repeats the pattern over at least 32 bytes, whose count its period divides.
void fillStorage(void* data, size_t bytes, uint64_t pattern);

template <typename Element, uint32_t InlineCount = 4>
class SmallVector {
  static_assert(std::is_trivially_copyable_v<Element>);

 public:
  SmallVector() {}  // NOLINT(modernize-use-equals-default): leaves the storage uninitialized.
  SmallVector(std::initializer_list<Element> elements) { append({elements.begin(), elements.size()}); }
  explicit SmallVector(std::span<const Element> elements) { append(elements); }
  SmallVector(uint32_t count, Element fill) { resize(count, fill); }
  SmallVector(const SmallVector& other) { append(other); }
  SmallVector(SmallVector&& other) noexcept { take(other); }
  ~SmallVector() { release(); }

  SmallVector& operator=(const SmallVector& other) {
    if (this != &other) {
      size_ = 0;
      append(other);
    }
    return *this;
  }

  SmallVector& operator=(SmallVector&& other) noexcept {
    if (this != &other) {
      release();
      take(other);
    }
    return *this;
  }

  uint32_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  Element* data() { return data_; }
  const Element* data() const { return data_; }
  Element* begin() { return data_; }
  Element* end() { return data_ + size_; }
  const Element* begin() const { return data_; }
  const Element* end() const { return data_ + size_; }
  Element& operator[](uint32_t index) { return data_[checkedIndex(index, size_)]; }
  const Element& operator[](uint32_t index) const { return data_[checkedIndex(index, size_)]; }
  Element& front() { return data_[0]; }
  const Element& front() const { return data_[0]; }
  Element& back() { return data_[size_ - 1]; }
  const Element& back() const { return data_[size_ - 1]; }
  void pop_back() { --size_; }  // NOLINT(readability-identifier-naming): as the standard containers spell it.
  void clear() { size_ = 0; }

  void push_back(Element element) {  // NOLINT(readability-identifier-naming): as the standard containers spell it.
    reserve(size_ + 1);
    data_[size_++] = element;
  }

  void append(std::span<const Element> elements) {
    reserve(size_ + static_cast<uint32_t>(elements.size()));
    Element* place = data_ + size_;
    size_ += static_cast<uint32_t>(elements.size());
    for (const Element& element : elements) {
      *place++ = element;
    }
  }

  void resize(uint32_t count, Element fill = Element()) {
    reserve(count);
    if constexpr (sizeof(uint64_t) % sizeof(Element) == 0) {
      if (count >= size_ + (32 / sizeof(Element))) {
        fillStorage(data_ + size_, (count - size_) * sizeof(Element), repeated(fill));
        size_ = count;
        return;
      }
    }
    for (Element *place = data_ + size_, *const last = data_ + count; place < last; ++place) {
      *place = fill;
    }
    size_ = count;
  }

  void assign(uint32_t count, Element fill) {
    size_ = 0;
    resize(count, fill);
  }

  void erase(uint32_t index) {
    --size_;
    std::memmove(static_cast<void*>(data_ + index), data_ + index + 1, (size_ - index) * sizeof(Element));
  }

  // Puts elements from elsewhere in the place of a stretch of its own.
  void replace(const Element* first, const Element* last, std::span<const Element> elements) {
    const auto start = static_cast<uint32_t>(first - data_);
    const auto oldEnd = static_cast<uint32_t>(last - data_);
    const uint32_t newEnd = start + static_cast<uint32_t>(elements.size());
    const uint32_t following = size_ - oldEnd;
    reserve(newEnd + following);
    if (following != 0 && newEnd != oldEnd) {
      std::memmove(static_cast<void*>(data_ + newEnd), data_ + oldEnd, following * sizeof(Element));
    }
    copyBytes(data_ + start, elements.data(), elements.size_bytes());
    size_ = newEnd + following;
  }

  // The position of the first equal element, or `size()`.
  uint32_t find(const Element& element) const {
    uint32_t index = 0;
    while (index < size_ && !(data_[index] == element)) {
      ++index;
    }
    return index;
  }

  bool contains(const Element& element) const { return find(element) < size_; }

  void reserve(uint32_t count) {
    if (count > capacity_) [[unlikely]] {
      grow(count);
    }
  }

 private:
  Element* inlineData() { return reinterpret_cast<Element*>(storage_); }

  static uint64_t repeated(Element element) {
    uint64_t bits = 0;
    std::memcpy(&bits, &element, sizeof(Element));
    return bits * (~uint64_t{0} / (~uint64_t{0} >> (64 - (8 * sizeof(Element)))));
  }

  [[gnu::noinline]] void grow(uint32_t count) {
    void* larger = enlargeStorage(data_, size_, capacity_, count, sizeof(Element));
    release();
    data_ = static_cast<Element*>(larger);
  }

  void release() {
    if (data_ != inlineData()) {
      ::operator delete(data_);
    }
  }

  void take(SmallVector& other) {
    size_ = other.size_;
    capacity_ = other.capacity_;
    if (other.data_ == other.inlineData()) {
      data_ = inlineData();
      std::memcpy(storage_, other.storage_, sizeof(storage_));
    } else {
      data_ = other.data_;
    }
    other.data_ = other.inlineData();
    other.size_ = 0;
    other.capacity_ = InlineCount;
  }

  Element* data_ = inlineData();
  uint32_t size_ = 0;
  uint32_t capacity_ = InlineCount;
  alignas(Element) unsigned char storage_[std::max<size_t>(InlineCount * sizeof(Element), 1)];
};

}  // namespace passlens
