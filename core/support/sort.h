// The compiler's one sort. Most of its lists are short, and each use of `std::sort` is kilobytes of wasm. It is stable,
// so no order depends on the C++ library.
#pragma once

#include <functional>
#include <span>
#include <utility>
#include <vector>

namespace passlens {

template <typename Element, typename IsBefore>
void sortByInsertion(std::span<Element> elements, const IsBefore& isBefore) {
  for (size_t next = 1; next < elements.size(); ++next) {
    Element moved = std::move(elements[next]);
    size_t place = next;
    for (; place != 0 && isBefore(moved, elements[place - 1]); --place) {
      elements[place] = std::move(elements[place - 1]);
    }
    elements[place] = std::move(moved);
  }
}

template <typename Element, typename IsBefore>
[[gnu::noinline]] void sortByMerging(std::span<Element> elements, const IsBefore& isBefore) {
  constexpr size_t kLongestInserted = 12;
  if (elements.size() <= kLongestInserted) {
    sortByInsertion(elements, isBefore);
    return;
  }
  size_t right = elements.size() / 2;
  sortByMerging(elements.first(right), isBefore);
  sortByMerging(elements.subspan(right), isBefore);
  if (!isBefore(elements[right], elements[right - 1])) {
    return;
  }
  std::vector<Element> firstHalf(std::move_iterator(elements.data()), std::move_iterator(elements.data() + right));
  for (size_t left = 0, place = 0; left < firstHalf.size(); ++place) {
    const bool takesRight = right < elements.size() && isBefore(elements[right], firstHalf[left]);
    elements[place] = std::move(takesRight ? elements[right++] : firstHalf[left++]);
  }
}

template <typename Range, typename IsBefore = std::less<>>
void sortStably(Range&& elements, const IsBefore& isBefore = {}) {
  if (elements.size() > 1) {
    sortByMerging(std::span(elements.data(), elements.size()), isBefore);
  }
}

}  // namespace passlens
