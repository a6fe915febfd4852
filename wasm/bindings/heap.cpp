// The compiler makes small lists by the million, so blocks of up to 2 KB come from pages that each hold one size, which
// spares them a header. Larger blocks are malloc's.
//
// Each page has its own free list, and starts afresh once it is empty. So lists that are made in a row lie in a row,
// however the work before them left the heap, and a pass over a large function reads memory in order. Most lists live
// only for a moment, so the last few blocks of each size to be freed are kept at hand, and their pages never hear of
// it.
#include <malloc.h>

#include <cstdint>
#include <cstdlib>
#include <iterator>
#include <new>

namespace {

constexpr size_t kGrain = 16;
// Past the first size, sizes are rounded to the coarse grain.
constexpr size_t kLargestFine = 256;
constexpr size_t kCoarseGrain = 128;
constexpr size_t kLargest = 2048;
// An instruction is as large as a line of the cache, so a store that may not fit there starts on one.
constexpr size_t kCacheLine = 64;
constexpr size_t kLeastAligned = size_t{1} << 16;
constexpr size_t kPageBytes = size_t{1} << 14;
constexpr size_t kPagesAtOnce = 32;
// The link sets this as the memory's maximum.
constexpr size_t kMemoryLimit = size_t{768} << 20;

struct FreeBlock {
  FreeBlock* next;
};

struct Page {
  FreeBlock* freeBlocks;
  // Its neighbours among the pages of its size that have room, or among the empty ones.
  Page* next;
  Page* previous;
  uint16_t blockBytes;
  uint16_t liveCount;
  // Blocks are cut from the page's start, and this much of it has never been handed out.
  uint16_t uncutBytes;
  bool hasRoom;
};

constexpr uint32_t kMostAtHand = 31;

// Not a linked list, since a block that has lain for a while is no longer in the cache.
struct AtHand {
  uint32_t count;
  void* blocks[kMostAtHand];
};

// By size in grains.
AtHand atHand[(kLargest / kGrain) + 1];
Page pages[kMemoryLimit / kPageBytes];
// Each page's size of block again, packed so that freeing finds it in the cache. It is 0 where the memory is malloc's.
uint8_t grainsByPage[std::size(pages)];
// By size in grains. Blocks come from the first page of the list.
Page* pagesWithRoom[(kLargest / kGrain) + 1];
Page* emptyPages = nullptr;

Page& pageOf(const void* block) {
  return pages[reinterpret_cast<uintptr_t>(block) / kPageBytes];
}

void* orThrow(void* block) {
  if (block == nullptr) {
    throw std::bad_alloc();
  }
  return block;
}

void list(Page& page) {
  Page*& first = pagesWithRoom[page.blockBytes / kGrain];
  page.hasRoom = true;
  page.previous = nullptr;
  page.next = first;
  if (first != nullptr) {
    first->previous = &page;
  }
  first = &page;
}

void unlist(Page& page) {
  page.hasRoom = false;
  (page.previous != nullptr ? page.previous->next : pagesWithRoom[page.blockBytes / kGrain]) = page.next;
  if (page.next != nullptr) {
    page.next->previous = page.previous;
  }
}

void retire(Page& page) {
  page.next = emptyPages;
  emptyPages = &page;
}

[[gnu::noinline]] Page* addPage(size_t blockBytes) {
  if (emptyPages == nullptr) {
    Page* const first = &pageOf(orThrow(memalign(kPageBytes, kPageBytes * kPagesAtOnce)));
    for (size_t index = kPagesAtOnce; index-- > 0;) {
      retire(first[index]);
    }
  }
  Page* const page = emptyPages;
  emptyPages = page->next;
  *page = {.blockBytes = static_cast<uint16_t>(blockBytes), .uncutBytes = kPageBytes};
  grainsByPage[page - pages] = static_cast<uint8_t>(blockBytes / kGrain);
  list(*page);
  return page;
}

void* cutBlock(Page& page) {
  const uintptr_t end = static_cast<uintptr_t>(&page - pages + 1) * kPageBytes;
  const uintptr_t address = end - page.uncutBytes;
  page.uncutBytes -= page.blockBytes;
  return reinterpret_cast<void*>(
      address);  // NOLINT(performance-no-int-to-ptr): a page's place in the table is its address.
}

[[gnu::noinline]] void* takeFromPage(size_t blockBytes) {
  Page* page = pagesWithRoom[blockBytes / kGrain];
  if (page == nullptr) {
    page = addPage(blockBytes);
  }
  void* block = page->freeBlocks;
  if (block != nullptr) {
    page->freeBlocks = page->freeBlocks->next;
  } else {
    block = cutBlock(*page);
  }
  ++page->liveCount;
  if (page->freeBlocks == nullptr && page->uncutBytes < blockBytes) {
    unlist(*page);
  }
  return block;
}

[[gnu::noinline]] void giveToPage(void* block, Page& page) {
  page.freeBlocks = new (block) FreeBlock{page.freeBlocks};
  if (!page.hasRoom) {
    list(page);
  }
  if (--page.liveCount == 0) {
    unlist(page);
    retire(page);
  }
}

}  // namespace

[[gnu::noinline]] void* operator new(size_t bytes) {
  if (bytes - 1 >= kLargest) {
    return orThrow(bytes < kLeastAligned ? std::malloc(bytes) : memalign(kCacheLine, bytes));
  }
  const size_t slack = bytes <= kLargestFine ? kGrain - 1 : kCoarseGrain - 1;
  const size_t blockBytes = (bytes + slack) & ~slack;
  AtHand& recent = atHand[blockBytes / kGrain];
  if (recent.count == 0) {
    return takeFromPage(blockBytes);
  }
  return recent.blocks[--recent.count];
}

[[gnu::noinline]] void operator delete(void* block) noexcept {
  const uint32_t grains = grainsByPage[reinterpret_cast<uintptr_t>(block) / kPageBytes];
  AtHand& recent = atHand[grains];
  if (grains == 0) {
    std::free(block);
  } else if (recent.count == kMostAtHand) {
    giveToPage(block, pageOf(block));
  } else {
    recent.blocks[recent.count++] = block;
  }
}

void operator delete(void* block, size_t /*bytes*/) noexcept {
  operator delete(block);
}
