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

}  // namespace passlens
