// Taking text apart.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>

namespace passlens {

// Gives what stands before the first separator, and leaves what follows it.
inline std::string_view takeUntil(std::string_view& text, char separator) {
  const std::string_view first = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(first.size() + 1, text.size()));
  return first;
}

// Whether a list that is separated by commas has this item.
inline bool isListed(std::string_view list, std::string_view item) {
  while (!list.empty()) {
    if (takeUntil(list, ',') == item) {
      return true;
    }
  }
  return false;
}

inline bool dropPrefix(std::string_view& text, std::string_view prefix) {
  const bool hasIt = text.starts_with(prefix);
  text.remove_prefix(hasIt ? prefix.size() : 0);
  return hasIt;
}

// The decimal number that a text starts with.
inline std::optional<uint32_t> leadingNumber(std::string_view text) {
  uint32_t number = 0;
  const bool isRead = std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc();
  return isRead ? std::optional(number) : std::nullopt;
}

// Nothing unless the whole text is a number.
inline std::optional<uint32_t> wholeNumber(std::string_view text) {
  uint32_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

}  // namespace passlens
