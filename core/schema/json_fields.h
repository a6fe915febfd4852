// Writes each kind of field that the schema has. Only the code that is made from it includes this.
#pragma once

#include "core/schema/json_writer.h"

namespace passlens::api {

inline void write(JsonWriter& json, std::string_view key, const std::string& value) {
  json.string(key, value);
}

inline void write(JsonWriter& json, std::string_view key, bool value) {
  json.boolean(key, value);
}

inline void write(JsonWriter& json, std::string_view key, uint32_t value) {
  json.number(key, value);
}

inline void write(JsonWriter& json, std::string_view key, uint64_t value) {
  json.number(key, value);
}

inline void write(JsonWriter& json, std::string_view key, Duration value) {
  json.milliseconds(key, value.nanoseconds);
}

inline void write(JsonWriter& json, std::string_view key, Fraction value) {
  json.fraction(key, value);
}

template <typename Element>
void write(JsonWriter& json, std::string_view key, const std::vector<Element>& elements) {
  json.array(key);
  for (const Element& element : elements) {
    write(json, {}, element);
  }
  json.end();
}

template <typename Value>
void write(JsonWriter& json, std::string_view key, const std::optional<Value>& value) {
  if (value) {
    write(json, key, *value);
  }
}

}  // namespace passlens::api
