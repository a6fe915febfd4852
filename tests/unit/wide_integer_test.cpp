// Wide integers against the host's 128-bit arithmetic, and against identities where they are wider than that.
#include "core/support/wide_integer.h"

#include <catch2/catch_test_macros.hpp>
#include <random>
#include <vector>

namespace passlens {
namespace {

using Unsigned = __uint128_t;
using Signed = __int128_t;

// Runs of equal bits reach the carries and the corrections of long division that uniform bits miss.
WideInteger randomInteger(std::mt19937_64& random, uint32_t width) {
  std::vector<uint64_t> words;
  for (uint32_t done = 0; done < width; done += 64) {
    const uint64_t choices[] = {0, ~uint64_t{0}, uint64_t{1} << 63, 0xffffffffU, 1, random(), random()};
    words.push_back(choices[random() % std::size(choices)]);
  }
  return WideInteger::fromWords(width, words).lshr(random() % 2 == 0 ? 0 : static_cast<uint32_t>(random() % width));
}

Unsigned unsignedOf(const WideInteger& value) {
  return (Unsigned{value.words().size() > 1 ? value.words()[1] : 0} << 64) | value.low64();
}

Signed signedOf(const WideInteger& value) {
  return static_cast<Signed>(unsignedOf(value) << (128 - value.width())) >> (128 - value.width());
}

template <typename Number>
bool holds(const WideInteger& value, Number expected) {
  return unsignedOf(value) == (static_cast<Unsigned>(expected) & (~Unsigned{0} >> (128 - value.width())));
}

TEST_CASE("wide integers agree with 128-bit arithmetic") {
  std::mt19937_64 random(1);
  for (uint32_t round = 0; round < 12800; ++round) {
    const uint32_t width = 1 + (round % 128);
    const WideInteger left = randomInteger(random, width);
    const WideInteger right = randomInteger(random, width);
    const Unsigned first = unsignedOf(left);
    const Unsigned second = unsignedOf(right);
    const auto count = static_cast<uint32_t>(random() % width);
    CAPTURE(width, left.toHexadecimal(), right.toHexadecimal(), count);
    REQUIRE(holds(left + right, first + second));
    REQUIRE(holds(left - right, first - second));
    REQUIRE(holds(left * right, first * second));
    REQUIRE(holds((left & right) ^ (~left | right), (first & second) ^ (~first | second)));
    REQUIRE(holds(left.shl(count), first << count));
    REQUIRE(holds(left.lshr(count), first >> count));
    REQUIRE(holds(left.ashr(count), signedOf(left) >> count));
    REQUIRE(holds(left.signExtend(128), signedOf(left)));
    REQUIRE(left.ult(right) == (first < second));
    REQUIRE(left.sle(right) == (signedOf(left) <= signedOf(right)));
    REQUIRE(left.fitsSigned(count + 1) == (signedOf(left) >> count == 0 || signedOf(left) >> count == -1));
    if (second != 0 && !right.isAllOnes()) {
      REQUIRE(holds(left.udiv(right), first / second));
      REQUIRE(holds(left.urem(right), first % second));
      REQUIRE(holds(left.sdiv(right), signedOf(left) / signedOf(right)));
      REQUIRE(holds(left.srem(right), signedOf(left) % signedOf(right)));
    }
  }
}

TEST_CASE("integers past 128 bits keep the identities of arithmetic") {
  std::mt19937_64 random(2);
  for (uint32_t width = 129; width < 1200; ++width) {
    const WideInteger left = randomInteger(random, width);
    const WideInteger right = randomInteger(random, width) | WideInteger(width, 1);
    const auto count = static_cast<uint32_t>(random() % width);
    CAPTURE(width, left.toHexadecimal(), right.toHexadecimal(), count);
    REQUIRE((left.udiv(right) * right) + left.urem(right) == left);
    REQUIRE(left.urem(right).ult(right));
    REQUIRE(left.shl(count) == left * WideInteger::oneBit(width, count));
    REQUIRE(left.bitReverse().countLeadingZeros() == left.countTrailingZeros());
    REQUIRE(WideInteger::fromDecimal(width, left.toDecimal(true)) == left);
    REQUIRE(WideInteger::fromHexadecimal(width, left.toHexadecimal()) == left);
    WideInteger joined = left;
    joined.insert(count, right.extract(count, width - count));
    const WideInteger low = WideInteger::lowBits(width, count);
    REQUIRE(joined == ((left & low) | (right & ~low)));
  }
}

TEST_CASE("wide integers read and print known values") {
  CHECK(WideInteger::allOnes(128).toDecimal(false) == "340282366920938463463374607431768211455");
  CHECK(WideInteger::signedMinimum(65).toDecimal(true) == "-18446744073709551616");
  CHECK(WideInteger(200, 0).toDecimal(true) == "0");
  CHECK(WideInteger(48, 0x010203040506).byteSwap().low64() == 0x060504030201);
  CHECK_FALSE(WideInteger::fromDecimal(8, "1x"));
}

}  // namespace
}  // namespace passlens
