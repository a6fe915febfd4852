#include "core/pipeline/options.h"

#include <algorithm>
#include <numeric>
#include <vector>

namespace passlens {
namespace {

constexpr size_t kMostListed = 8;
// Comparing takes the product of the lengths, and nobody types a longer name.
constexpr size_t kLongestCompared = 80;

bool differsBySwap(std::string_view left, std::string_view right) {
  const auto at =
      static_cast<size_t>(std::mismatch(left.begin(), left.end(), right.begin(), right.end()).first - left.begin());
  return left.size() == right.size() && at + 1 < left.size() && left[at] == right[at + 1] &&
         left[at + 1] == right[at] && left.substr(at + 2) == right.substr(at + 2);
}

size_t editDistance(std::string_view left, std::string_view right) {
  if (differsBySwap(left, right)) {
    return 1;
  }
  std::vector<size_t> row(right.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : left) {
    size_t diagonal = row[0]++;
    for (size_t column = 1; column < row.size(); ++column) {
      const size_t replace = diagonal + (letter == right[column - 1] ? 0 : 1);
      diagonal = row[column];
      row[column] = std::min({replace, row[column] + 1, row[column - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string quoted(std::string_view text) {
  return "'" + std::string(text) + "'";
}

void failUnknown(std::string_view kind, std::string_view word, std::span<const std::string_view> known) {
  std::string advice;
  size_t bestDistance = ((word.size() + 2) / 3) + 1;
  for (const std::string_view candidate : known) {
    const bool isComparable = std::max(word.size(), candidate.size()) <= kLongestCompared;
    const size_t distance = isComparable ? editDistance(word, candidate) : bestDistance;
    if (distance < bestDistance) {
      bestDistance = distance;
      advice = "; did you mean " + quoted(candidate) + "?";
    }
  }
  if (advice.empty() && known.size() <= kMostListed) {
    for (const std::string_view candidate : known) {
      advice += (advice.empty() ? "; choose from " : ", ") + quoted(candidate);
    }
  }
  throw OptionError{"unknown " + std::string(kind) + " " + quoted(word) + advice};
}

}  // namespace passlens
