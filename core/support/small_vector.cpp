#include "core/support/small_vector.h"

namespace passlens {

void* enlargeStorage(const void* data, uint32_t size, uint32_t& capacity, uint32_t count, uint32_t elementBytes) {
  // A list that outgrows its place seldom stops there.
  constexpr uint32_t kFewest = 16;
  const uint64_t wanted = std::max<uint64_t>({count, uint64_t{2} * capacity, capacity == 0 ? kFewest : 0});
  if (wanted > UINT32_MAX || wanted * elementBytes > PTRDIFF_MAX) {
    throw std::bad_alloc();
  }
  void* larger = ::operator new(static_cast<size_t>(wanted * elementBytes));
  copyBytes(larger, data, size_t{size} * elementBytes);
  capacity = static_cast<uint32_t>(wanted);
  return larger;
}

[[gnu::noinline]] void fillStorage(void* data, size_t bytes, uint64_t pattern) {
  using Pair [[gnu::vector_size(16)]] = uint64_t;
  const Pair pair = {pattern, pattern};
  const auto fillAt = [&](size_t offset) {
    std::memcpy(static_cast<char*>(data) + offset, &pair, sizeof(pair));
    std::memcpy(static_cast<char*>(data) + offset + sizeof(pair), &pair, sizeof(pair));
  };
  const size_t last = bytes - (2 * sizeof(pair));
  for (size_t offset = 0; offset < last; offset += 2 * sizeof(pair)) {
    fillAt(offset);
  }
  fillAt(last);
}

}  // namespace passlens
