#include "core/schema/json_writer.h"

#include <catch2/catch_test_macros.hpp>

namespace passlens {
namespace {

TEST_CASE("JSON nests, with commas between values only") {
  JsonWriter json;
  json.object().array("a").end().array("b").number({}, 1).string({}, "[").object().end().end().boolean("c", true).end();
  CHECK(json.take() == R"({"a":[],"b":[1,"[",{}],"c":true})");
}

TEST_CASE("any bytes make a valid JSON string") {
  CHECK(JsonWriter().string({}, "\"\\\n\x1b\xc3\xa9").take() == "\"\\\"\\\\\\n\\u001b\xc3\xa9\"");
  CHECK(JsonWriter().string({}, "\xc0\x80|\xed\xa0\x80|\xe2").take() == R"("\ufffd\ufffd|\ufffd\ufffd\ufffd|\ufffd")");
}

}  // namespace
}  // namespace passlens
