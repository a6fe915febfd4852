// For each piece of a memory, a short list of the accesses that a later one could race with. A page's pieces are as
// large as the smallest access to it so far.
#pragma once

#include <span>
#include <vector>

#include "core/support/hash_index.h"
#include "targets/ptx/simulate/launch.h"

namespace passlens::ptx::simulator {

// Those from `StrongRead` on are atomic or volatile, and do not race with each other.
enum class Touch : uint8_t { Read, Write, StrongRead, StrongWrite, Swap };

// The lanes of one request. It has none where a list is empty.
struct Visit {
  uint32_t warp = 0;
  Lanes lanes = 0;
  uint32_t time = 0;
  uint32_t statement : 28 = 0;
  Touch touch : 3 = Touch::Read;
  // Of a write: that others, in no order with it, wrote the same value.
  bool isOneOfMany : 1 = false;
};

class Shadow {
 public:
  struct Node {
    Visit visit;
    // In the pool, or 0.
    uint32_t next = 0;
  };

  // The first nodes of the pieces of an aligned access. It gives none once the limit is passed.
  std::span<Node> find(uint64_t address, uint32_t size);
  Node* after(const Node& node) { return node.next != 0 ? &pool_[node.next] : nullptr; }
  // Replaces a list.
  void assign(Node& first, std::span<const Visit> visits);
  void clear();

 private:
  struct Page {
    uint32_t grain = 0;
    std::vector<Node> firsts;
  };

  void refine(Page& page, uint32_t grain);
  uint32_t allocate();

  IntegerMap<Page> pages_;
  uint64_t lastKey_ = 0;
  Page* lastPage_ = nullptr;
  std::vector<Node> pool_{1};
  uint32_t firstFree_ = 0;
  size_t firstCount_ = 0;
};

}  // namespace passlens::ptx::simulator
