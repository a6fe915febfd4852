// The lexer takes many characters at once, but single ones near the end. Each case is tried at every distance from it.
#include "core/text/lexer.h"

#include <catch2/catch_test_macros.hpp>

namespace passlens {
namespace {

constexpr size_t kFarthest = 40;

TEST_CASE("a word of any length has the hash that its literal has") {
  const std::string_view letters = "az.AZ_09-$abcdefghijklmnopqrstuvwxyz0123";
  for (size_t length = 1; length <= letters.size(); ++length) {
    for (size_t padding = 0; padding < kFarthest; ++padding) {
      const std::string_view word = letters.substr(0, length);
      const std::string source = std::string(word) + std::string(padding, ',');
      Lexer lexer(source);
      lexer.advance();
      REQUIRE(lexer.token().text == word);
      REQUIRE(lexer.token().value == wordHash(word));
    }
  }
}

TEST_CASE("a name ends at the first byte that it cannot have") {
  for (int code = 1; code < 256; ++code) {
    const std::string source = std::string("%a") + static_cast<char>(code) + std::string(kFarthest, ' ');
    Lexer lexer(source);
    lexer.advance();
    REQUIRE(lexer.token().text.size() == (isNameCharacter(static_cast<char>(code)) ? 2U : 1U));
  }
}

TEST_CASE("skipping a body counts its lines, and stops at the next definition") {
  for (size_t indent = 0; indent < kFarthest; ++indent) {
    const std::string body = "{" + std::string(indent, ' ') + "\n\n a\ndone: ; }\n \"\n}\" { b }\n\n";
    const std::string closed = body + "} next" + std::string(indent, ' ');
    Lexer lexer(closed);
    lexer.advance();
    REQUIRE(lexer.skipBraces());
    REQUIRE(lexer.token().text == "next");
    REQUIRE(lexer.token().line == 8);

    const std::string open = body + "define void @f() }" + std::string(indent, ' ');
    lexer = Lexer(open);
    lexer.advance();
    REQUIRE_FALSE(lexer.skipBraces());
  }
}

}  // namespace
}  // namespace passlens
