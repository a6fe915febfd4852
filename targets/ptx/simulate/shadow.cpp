#include "targets/ptx/simulate/shadow.h"

#include "core/support/small_vector.h"

namespace passlens::ptx::simulator {

namespace {

constexpr uint32_t kPageBytes = 512;
constexpr uint32_t kLargestGrain = 16;
// About 160 MB.
constexpr size_t kMostNodes = size_t{8} << 20;

}  // namespace

std::span<Shadow::Node> Shadow::find(uint64_t address, uint32_t size) {
  if (firstCount_ + pool_.size() > kMostNodes) {
    return {};
  }
  const uint64_t key = address / kPageBytes;
  if (lastPage_ == nullptr || key != lastKey_) {
    lastKey_ = key;
    lastPage_ = &pages_[key];
  }
  Page& page = *lastPage_;
  if (page.grain == 0 || size < page.grain) {
    refine(page, std::min(size, kLargestGrain));
  }
  const int shift = std::countr_zero(page.grain);
  return std::span(page.firsts).subspan((address % kPageBytes) >> shift, size >> shift);
}

void Shadow::refine(Page& page, uint32_t grain) {
  std::vector<Node> coarse = std::exchange(page.firsts, std::vector<Node>(kPageBytes / grain));
  firstCount_ += page.firsts.size() - coarse.size();
  const uint32_t parts = std::exchange(page.grain, grain) / grain;
  for (size_t index = 0; index < coarse.size(); ++index) {
    SmallVector<Visit, 8> visits;
    for (const Node* node = &coarse[index]; node != nullptr; node = after(*node)) {
      visits.push_back(node->visit);
    }
    for (Node& first : std::span(page.firsts).subspan(index * parts, parts)) {
      assign(first, visits);
    }
    assign(coarse[index], {});
  }
}

uint32_t Shadow::allocate() {
  if (firstFree_ != 0) {
    return std::exchange(firstFree_, pool_[firstFree_].next);
  }
  pool_.emplace_back();
  return static_cast<uint32_t>(pool_.size() - 1);
}

void Shadow::assign(Node& first, std::span<const Visit> visits) {
  while (first.next != 0) {
    const uint32_t freed = std::exchange(first.next, pool_[first.next].next);
    pool_[freed].next = std::exchange(firstFree_, freed);
  }
  first.visit = visits.empty() ? Visit() : visits[0];
  for (size_t index = visits.size(); index > 1; --index) {
    const uint32_t place = allocate();
    pool_[place] = {visits[index - 1], std::exchange(first.next, place)};
  }
}

void Shadow::clear() {
  pages_.clear();
  lastPage_ = nullptr;
  pool_.resize(1);
  firstFree_ = 0;
  firstCount_ = 0;
}

}  // namespace passlens::ptx::simulator
