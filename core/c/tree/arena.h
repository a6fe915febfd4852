// Memory for the tree and its texts, all of which is freed at once.
#pragma once

#include <cstring>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace passlens::c {

// Two words with a space between them, as a type and a value are in IR.
struct WordPair {
  std::string_view type;
  std::string_view text;
};

// What takes the place of a "{}" in a pattern.
class Filler {
 public:
  // NOLINTBEGIN(google-explicit-constructor): a list of fillers is written as the things themselves.
  Filler(std::string_view text) : text_(text.data()), size_(static_cast<uint32_t>(text.size())) {}
  Filler(const std::string& text) : Filler(std::string_view(text)) {}
  Filler(const char* text) : Filler(std::string_view(text)) {}
  Filler(const WordPair& pair) : pair_(&pair), size_(kPair) {}
  template <std::integral Integer>
  Filler(Integer number) : number_(static_cast<int64_t>(number)), size_(kNumber) {}
  // NOLINTEND(google-explicit-constructor)

  size_t mostBytes() const {
    return size_ == kPair ? pair_->type.size() + 1 + pair_->text.size() : size_ == kNumber ? kMostDigits : size_;
  }
  // Gives the end of what it wrote.
  char* putAt(char* place) const;

 private:
  static constexpr size_t kMostDigits = 20;
  static constexpr uint32_t kPair = UINT32_MAX;
  static constexpr uint32_t kNumber = UINT32_MAX - 1;

  union {
    const char* text_;
    const WordPair* pair_;
    int64_t number_;
  };
  uint32_t size_;
};

using Fillers = std::initializer_list<Filler>;

void appendFilled(std::string& output, std::string_view pattern, Fillers fillers);
std::string filled(std::string_view pattern, Fillers fillers);

class Arena {
 public:
  template <typename Node>
  Node* make(const Node& node = Node()) {
    static_assert(std::is_trivially_destructible_v<Node>);
    return new (allocate(sizeof(Node))) Node(node);
  }

  template <typename Element>
  std::span<Element> copy(const Element* elements, size_t count) {
    auto* kept = static_cast<Element*>(allocate(count * sizeof(Element)));
    std::uninitialized_copy_n(elements, count, kept);
    return {kept, count};
  }

  std::string_view keep(std::string_view text) { return {copy(text.data(), text.size()).data(), text.size()}; }
  std::string_view fill(std::string_view pattern, Fillers fillers);

  void* allocate(size_t bytes) {
    bytes = (bytes + kGrain - 1) & ~(kGrain - 1);
    if (bytes > freeBytes_) [[unlikely]] {
      addChunk(bytes);
    }
    freeBytes_ -= bytes;
    free_ += bytes;
    return free_ - bytes;
  }

 private:
  static constexpr size_t kGrain = 8;

  void addChunk(size_t leastBytes);

  std::vector<std::unique_ptr<char[]>> chunks_;
  char* free_ = nullptr;
  size_t freeBytes_ = 0;
};

}  // namespace passlens::c
