// The compiler makes small lists by the million, so blocks of up to 256 bytes come from a free list for each size. A
// page holds one size, which spares the blocks a header. Larger blocks are malloc's.
#include <cstdint>
#include <cstdlib>
#include <new>

namespace {

constexpr size_t kGrain = 16;
constexpr size_t kSizeCount = 16;
constexpr size_t kPageBytes = size_t{1} << 15;
constexpr size_t kPagesAtOnce = 8;

struct FreeBlock {
  FreeBlock* next;
};

FreeBlock* freeBlocks[kSizeCount + 1];
// Each page's size in grains, or 0 where the memory is malloc's. Memory ends below 1 GB.
uint8_t grainsOfPage[(size_t{1} << 30) / kPageBytes];
char* sparePages = nullptr;
size_t sparePageCount = 0;

uint8_t& grainsAt(const void* block) {
  return grainsOfPage[reinterpret_cast<uintptr_t>(block) / kPageBytes];
}

void* orThrow(void* block) {
  if (block == nullptr) {
    throw std::bad_alloc();
  }
  return block;
}

[[gnu::noinline]] void addPage(size_t grains) {
  if (sparePageCount == 0) {
    sparePages = static_cast<char*>(orThrow(std::aligned_alloc(kPageBytes, kPageBytes * kPagesAtOnce)));
    sparePageCount = kPagesAtOnce;
  }
  char* const page = sparePages + (--sparePageCount * kPageBytes);
  grainsAt(page) = static_cast<uint8_t>(grains);
  for (size_t index = kPageBytes / (grains * kGrain); index-- > 0;) {
    freeBlocks[grains] = new (page + (index * grains * kGrain)) FreeBlock{freeBlocks[grains]};
  }
}

}  // namespace

[[gnu::noinline]] void* operator new(size_t bytes) {
  if (bytes - 1 >= kSizeCount * kGrain) {
    return orThrow(std::malloc(bytes));
  }
  const size_t grains = (bytes + kGrain - 1) / kGrain;
  if (freeBlocks[grains] == nullptr) {
    addPage(grains);
  }
  FreeBlock* const block = freeBlocks[grains];
  freeBlocks[grains] = block->next;
  return block;
}

[[gnu::noinline]] void operator delete(void* block) noexcept {
  if (const uint8_t grains = grainsAt(block)) {
    freeBlocks[grains] = new (block) FreeBlock{freeBlocks[grains]};
  } else {
    std::free(block);
  }
}

void operator delete(void* block, size_t /*bytes*/) noexcept {
  operator delete(block);
}
