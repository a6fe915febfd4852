#include "core/support/small_vector.h"

#include <algorithm>
#include <catch2/catch_template_test_macros.hpp>
#include <vector>

namespace passlens {

TEMPLATE_TEST_CASE("resizing fills just the new elements", "", uint8_t, uint16_t, uint32_t, uint64_t) {
  const auto fill = static_cast<TestType>(0x0123456789abcdefU);
  for (uint32_t before = 0; before < 6; ++before) {
    for (uint32_t after = 0; after < 100; ++after) {
      SmallVector<TestType> ours(before, 7);
      std::vector<TestType> standard(before, 7);
      ours.resize(after, fill);
      standard.resize(after, fill);
      REQUIRE(std::ranges::equal(ours, standard));
    }
  }
}

}  // namespace passlens
