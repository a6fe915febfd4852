#include "core/support/spelling.h"

#include <algorithm>
#include <vector>

namespace passlens {
namespace {

// Comparing takes the product of the lengths, and nobody types a longer name.
constexpr size_t kLongestCompared = 80;

// Another digit makes another thing, as in `O3` and `O0`, and is seldom a slip.
size_t replacementCost(char left, char right) {
  const auto isDigit = [](char letter) { return letter >= '0' && letter <= '9'; };
  if (left == right) {
    return 0;
  }
  return isDigit(left) && isDigit(right) ? 2 : 1;
}

// Swapping two neighbours counts as one edit.
size_t editDistance(std::string_view left, std::string_view right) {
  const size_t width = right.size() + 1;
  std::vector<size_t> distances((left.size() + 1) * width);
  const auto at = [&](size_t row, size_t column) -> size_t& { return distances[(row * width) + column]; };
  for (size_t row = 0; row <= left.size(); ++row) {
    for (size_t column = 0; column < width; ++column) {
      size_t& best = at(row, column);
      best = row + column;
      if (row > 0 && column > 0) {
        const size_t replace = at(row - 1, column - 1) + replacementCost(left[row - 1], right[column - 1]);
        best = std::min({replace, at(row - 1, column) + 1, at(row, column - 1) + 1});
      }
      if (row > 1 && column > 1 && left[row - 1] == right[column - 2] && left[row - 2] == right[column - 1]) {
        best = std::min(best, at(row - 2, column - 2) + 1);
      }
    }
  }
  return distances.back();
}

}  // namespace

std::string_view nearestWord(std::string_view word, std::span<const std::string_view> known) {
  std::string_view nearest;
  size_t bestDistance = (word.size() / 3) + 1;
  for (const std::string_view candidate : known) {
    const auto [shorter, longer] = std::minmax({word.size(), candidate.size()});
    if (longer > kLongestCompared || longer - shorter >= bestDistance) {
      continue;
    }
    if (const size_t distance = editDistance(word, candidate); distance < bestDistance) {
      bestDistance = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

}  // namespace passlens
