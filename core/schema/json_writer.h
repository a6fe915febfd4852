// Writes JSON as it is told, and minds the commas.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace passlens {

struct Duration {
  uint64_t nanoseconds = 0;
};

// Inside an object each value takes a key, and elsewhere an empty one.
class JsonWriter {
 public:
  JsonWriter& object(std::string_view key = {}) { return open(key, "{}"); }
  JsonWriter& array(std::string_view key = {}) { return open(key, "[]"); }
  // Ends the innermost open object or array.
  JsonWriter& end();
  // Bytes that are not UTF-8 become replacement characters.
  JsonWriter& string(std::string_view key, std::string_view value);
  JsonWriter& number(std::string_view key, uint64_t value) { return raw(key, std::to_string(value)); }
  JsonWriter& boolean(std::string_view key, bool value) { return raw(key, value ? "true" : "false"); }
  JsonWriter& milliseconds(std::string_view key, uint64_t nanoseconds) {
    return raw(key, std::to_string(nanoseconds) + "e-6");
  }
  std::string take() { return std::move(text_); }

 private:
  JsonWriter& open(std::string_view key, std::string_view brackets);
  JsonWriter& raw(std::string_view key, std::string_view value);

  std::string text_;
  std::string closers_;
};

}  // namespace passlens
