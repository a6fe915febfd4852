#include "core/analysis/known_bits.h"

#include <algorithm>
#include <array>
#include <bit>
#include <catch2/catch_test_macros.hpp>
#include <random>

#include "tests/unit/analysis/parsed_function.h"

namespace passlens {
namespace {

// Such as "0000??1?", for the value that the instructions leave in %r.
std::string bitsOf(const std::string& instructions) {
  const ParsedFunction parsed("define i8 @f(i8 %x, i8 %y, i4 %n, i1 %c) {\n" + instructions + "\n ret i8 %r\n}");
  const KnownBits known = knownBits(parsed.function(), parsed.function().operand(parsed.instructions().back(), 0));
  std::string text;
  for (uint64_t bit = 0x80; bit != 0; bit >>= 1) {
    text += (known.zeros & bit) != 0 ? '0' : (known.ones & bit) != 0 ? '1' : '?';
  }
  return text;
}

TEST_CASE("the bits that passes rely on are known") {
  CHECK(bitsOf("%r = add i8 %x, %y") == "????????");
  CHECK(bitsOf("%a = and i8 %x, 15\n %r = or i8 %a, 2") == "0000??1?");
  CHECK(bitsOf("%a = or i8 %x, 3\n %r = xor i8 %a, 1") == "??????10");
  CHECK(bitsOf("%r = zext i4 %n to i8") == "0000????");
  CHECK(bitsOf("%a = or i4 %n, -8\n %r = sext i4 %a to i8") == "11111???");
  CHECK(bitsOf("%a = shl i8 %x, 2\n %r = add i8 %a, 4") == "??????00");
  CHECK(bitsOf("%a = lshr i8 %x, 4\n %b = lshr i8 %y, 4\n %r = add i8 %a, %b") == "000?????");
  CHECK(bitsOf("%r = mul i8 %x, 12") == "??????00");
  CHECK(bitsOf("%r = udiv i8 %x, 5") == "00??????");
  CHECK(bitsOf("%r = urem i8 %x, 10") == "0000????");
  CHECK(bitsOf("%r = select i1 %c, i8 5, i8 7") == "000001?1");
  CHECK(bitsOf("%r = call i8 @llvm.ctpop.i8(i8 %x)") == "0000????");
}

struct Operation {
  std::string name;
  // The right operand is a constant from 1 to 7.
  bool takesSmallConstant;
  int (*apply)(int left, int right);
};

TEST_CASE("what is known of a random expression holds for every input") {
  const Operation operations[] = {
      {"and", false, [](int left, int right) { return left & right; }},
      {"or", false, [](int left, int right) { return left | right; }},
      {"xor", false, [](int left, int right) { return left ^ right; }},
      {"add", false, [](int left, int right) { return left + right; }},
      {"sub", false, [](int left, int right) { return left - right; }},
      {"mul", false, [](int left, int right) { return left * right; }},
      {"shl", true, [](int left, int right) { return left << right; }},
      {"lshr", true, [](int left, int right) { return left >> right; }},
      {"ashr", true, [](int left, int right) { return static_cast<int8_t>(left) >> right; }},
      {"udiv", true, [](int left, int right) { return left / right; }},
      {"urem", true, [](int left, int right) { return left % right; }},
      {"sdiv", true, [](int left, int right) { return static_cast<int8_t>(left) / right; }},
      {"srem", true, [](int left, int right) { return static_cast<int8_t>(left) % right; }},
  };
  constexpr uint32_t kLength = 5;
  for (uint32_t seed = 0; seed < 500; ++seed) {
    std::mt19937 random(seed);
    std::string source = "define void @f(i8 %v0) {\n";
    // By value and input.
    std::vector<std::array<uint8_t, 256>> values(kLength + 1);
    for (uint32_t input = 0; input < 256; ++input) {
      values[0][input] = static_cast<uint8_t>(input);
    }
    for (uint32_t index = 1; index <= kLength; ++index) {
      const Operation& operation = operations[random() % std::size(operations)];
      const bool isConstant = operation.takesSmallConstant || random() % 2 == 0;
      const auto right =
          static_cast<int>(operation.takesSmallConstant ? 1 + (random() % 7) : random() % (isConstant ? 256 : index));
      source += "%v" + std::to_string(index) + " = " + operation.name + " i8 %v" + std::to_string(index - 1) +
                (isConstant ? ", " : ", %v") + std::to_string(right) + "\n";
      for (uint32_t input = 0; input < 256; ++input) {
        values[index][input] =
            static_cast<uint8_t>(operation.apply(values[index - 1][input], isConstant ? right : values[right][input]));
      }
    }
    const ParsedFunction parsed(source + "ret void\n}");
    for (uint32_t index = 1; index <= kLength; ++index) {
      CAPTURE(source, index);
      const KnownBits known = knownBits(parsed.function(), parsed.instructions()[index - 1]);
      const auto signBits = static_cast<int>(signBitCount(parsed.function(), parsed.instructions()[index - 1]));
      REQUIRE(std::ranges::all_of(values[index], [&](uint8_t value) {
        return (value & known.zeros) == 0 && (value & known.ones) == known.ones &&
               std::max(std::countl_zero(value), std::countl_one(value)) >= signBits;
      }));
    }
  }
}

}  // namespace
}  // namespace passlens
