#include "core/support/sort.h"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <random>
#include <string>

namespace passlens {
namespace {

TEST_CASE("the sort agrees with the library's stable one, at every length and with many ties") {
  std::mt19937 random(7);
  const auto isBefore = [](const auto& left, const auto& right) { return left.first < right.first; };
  for (uint32_t length = 0; length < 200; ++length) {
    std::vector<std::pair<uint32_t, std::string>> ours;
    ours.reserve(length);
    for (uint32_t place = 0; place < length; ++place) {
      ours.emplace_back(random() % (1 + (length / 3)), std::to_string(place));
    }
    auto expected = ours;
    std::stable_sort(expected.begin(), expected.end(), isBefore);
    sortStably(ours, isBefore);
    REQUIRE(ours == expected);
  }
}

}  // namespace
}  // namespace passlens
