// Writes JSON as it is told, and minds the commas.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/schema/source_map.h"

namespace passlens {

struct Duration {
  uint64_t nanoseconds = 0;
};

// Inside an object each value takes a key, and elsewhere an empty one.
struct Fraction {
  uint64_t hundredths = 0;

  static Fraction of(uint64_t numerator, uint64_t denominator) {
    return {((numerator * 100) + (denominator / 2)) / denominator};
  }
  std::string text() const {
    return std::to_string(hundredths / 100) + "." + std::to_string(100 + (hundredths % 100)).substr(1);
  }
};

class JsonWriter {
 public:
  explicit JsonWriter(SourceMap* map = nullptr) : map_(map) {}

  JsonWriter& object(std::string_view key = {}) { return open(key, "{}"); }
  JsonWriter& array(std::string_view key = {}) { return open(key, "[]"); }
  // Ends the innermost open object or array.
  JsonWriter& end();
  // Bytes that are not UTF-8 become replacement characters.
  JsonWriter& string(std::string_view key, std::string_view value);
  JsonWriter& number(std::string_view key, uint64_t value) { return raw(key, std::to_string(value)); }
  JsonWriter& fraction(std::string_view key, Fraction value) { return raw(key, value.text()); }
  JsonWriter& boolean(std::string_view key, bool value) { return raw(key, value ? "true" : "false"); }
  JsonWriter& milliseconds(std::string_view key, uint64_t nanoseconds) {
    return raw(key, std::to_string(nanoseconds) + "e-6");
  }
  // These take what the IR has, and with a map write what its source has. A span is left out if it has no key.
  JsonWriter& line(std::string_view key, uint32_t line, std::string_view spanKey);
  JsonWriter& lines(std::string_view key, const std::vector<uint32_t>& lines, std::string_view spansKey);
  JsonWriter& column(std::string_view key, uint32_t line, uint32_t column);
  JsonWriter& wording(std::string_view key, std::string_view message);
  JsonWriter& span(std::string_view key, const SourceSpan& span);
  std::string take() { return std::move(text_); }

 private:
  JsonWriter& open(std::string_view key, std::string_view brackets);
  JsonWriter& raw(std::string_view key, std::string_view value);

  SourceMap* map_;
  std::string text_;
  std::string closers_;
};

}  // namespace passlens
