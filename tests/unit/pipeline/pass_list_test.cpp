#include "core/pipeline/plan/pass_list.h"

#include <catch2/catch_test_macros.hpp>

#include "core/schema/options.h"

namespace passlens {
namespace {

std::string reread(std::string_view list) {
  std::string text;
  try {
    for (const PassMention& mention : parsePassList(list)) {
      text.append("[").append(mention.name);
      for (const auto& [name, value] : mention.arguments) {
        text.append(" ").append(name).append(":").append(value);
      }
      text += "]";
    }
  } catch (const OptionError& error) {
    return error.message;
  }
  return text;
}

TEST_CASE("a pass list is flattened, whatever its wrappers and spaces") {
  CHECK(reread(" ").empty());
  CHECK(reread("a, b<x=1; y>,default<O2>") == "[a][b x:1 y:][default O2:]");
  CHECK(reread("module(function<eager-inv>(a,loop-mssa(b)),function(),c),d<>") == "[a][b][c][d]");
}

TEST_CASE("a malformed pass list says what was expected, and where") {
  CHECK(reread("a,") == "expected a pass at the end of the pass list 'a,'");
  CHECK(reread("a b") == "expected ',' before 'b' in the pass list 'a b'");
  CHECK(reread("a)") == "expected ',' before ')' in the pass list 'a)'");
  CHECK(reread("loop(a") == "expected ')' or ',' at the end of the pass list 'loop(a'");
  CHECK(reread("a<x=>") == "expected a value before '>' in the pass list 'a<x=>'");
  CHECK(reread("a<x=1") == "expected '>' at the end of the pass list 'a<x=1'");
  CHECK(reread("funtion(a)") == "unknown pass wrapper 'funtion'; did you mean 'function'?");
}

}  // namespace
}  // namespace passlens
