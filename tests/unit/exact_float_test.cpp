// Software floats against the host's arithmetic and C library.
#include "core/support/exact_float.h"

#include <bit>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <random>

namespace passlens {
namespace {

// The host's `long double` is a format that has no fast path.
constexpr FloatFormat kLong = std::numeric_limits<long double>::digits == 64 ? FloatFormat::X87 : FloatFormat::Quad;

template <typename Host>
WideInteger bitsOf(FloatFormat format, Host value) {
  uint64_t words[2] = {0, 0};
  std::memcpy(words, &value, sizeof value);
  return WideInteger::fromWords(floatWidth(format), words);
}

template <typename Host>
bool matches(FloatFormat format, const WideInteger& result, Host expected) {
  return std::isnan(expected) ? floatIsNan(format, result) : result == bitsOf(format, expected);
}

template <typename Host>
Host randomFloat(std::mt19937_64& random) {
  using Limits = std::numeric_limits<Host>;
  const Host special[] = {0, 1, 2.5, Limits::infinity(), Limits::quiet_NaN(), Limits::max(), Limits::denorm_min()};
  const int centres[] = {-64, -64, -20, Limits::min_exponent - 64, Limits::max_exponent - 64};
  const Host sign = random() % 2 == 0 ? 1 : -1;
  if (random() % 6 == 0) {
    return sign * special[random() % std::size(special)];
  }
  const auto digits = static_cast<Host>(random() | (uint64_t{1} << 63));
  const int centre = centres[random() % std::size(centres)];
  return sign * std::ldexp(digits, centre - static_cast<int>(random() % 70));
}

template <typename Host>
void checkAgainstHost(FloatFormat format) {
  std::mt19937_64 random(3);
  for (int round = 0; round < 5000; ++round) {
    const auto first = randomFloat<Host>(random);
    const auto second = randomFloat<Host>(random);
    const Host third = round % 2 == 0 ? randomFloat<Host>(random) : -(first * second);
    const WideInteger left = bitsOf(format, first);
    const WideInteger right = bitsOf(format, second);
    CAPTURE(left.toHexadecimal(), right.toHexadecimal());
    REQUIRE(matches(format, floatAdd(format, left, right), first + second));
    REQUIRE(matches(format, floatSubtract(format, left, right), first - second));
    REQUIRE(matches(format, floatMultiply(format, left, right), first * second));
    REQUIRE(matches(format, floatDivide(format, left, right), first / second));
    REQUIRE(matches(format, floatRemainder(format, left, right), std::fmod(first, second)));
    REQUIRE(matches(format, floatFusedMultiplyAdd(format, left, right, bitsOf(format, third)),
                    std::fma(first, second, third)));
    REQUIRE(matches(format, floatSquareRoot(format, left), std::sqrt(first)));
    REQUIRE(matches(format, floatRoundToIntegral(format, left, RoundingMode::NearestEven), std::nearbyint(first)));
    REQUIRE(matches(format, floatRoundToIntegral(format, left, RoundingMode::NearestAway), std::round(first)));
    REQUIRE(matches(format, floatRoundToIntegral(format, left, RoundingMode::TowardZero), std::trunc(first)));
    REQUIRE(matches(format, floatRoundToIntegral(format, left, RoundingMode::Down), std::floor(first)));
    REQUIRE(matches(format, floatRoundToIntegral(format, left, RoundingMode::Up), std::ceil(first)));
    REQUIRE((floatCompare(format, left, right) == FloatOrder::Less) == (first < second));
    REQUIRE((floatCompare(format, left, right) == FloatOrder::Equal) == (first == second));
    REQUIRE((floatClassify(format, left) == FloatClass::Subnormal) == (std::fpclassify(first) == FP_SUBNORMAL));
    REQUIRE(matches(FloatFormat::Single, floatConvert(format, FloatFormat::Single, left), static_cast<float>(first)));
    const auto integer = static_cast<int64_t>(random());
    REQUIRE(matches(format, floatFromInteger(format, WideInteger::fromSigned(64, integer), true),
                    static_cast<Host>(integer)));
    if (std::abs(first) < Host{1e18F}) {
      REQUIRE(floatToInteger(format, left, 64, true) == WideInteger::fromSigned(64, static_cast<int64_t>(first)));
    }
  }
}

TEST_CASE("floats agree with the host") {
  checkAgainstHost<float>(FloatFormat::Single);
  checkAgainstHost<double>(FloatFormat::Double);
  checkAgainstHost<long double>(kLong);
}

TEST_CASE("decimal text rounds as the C library rounds it") {
  std::mt19937_64 random(4);
  for (int round = 0; round < 3000; ++round) {
    std::string text = std::to_string(random() % 1000) + ".";
    text += std::to_string(random() >> (round % 64));
    text += "e" + std::to_string(static_cast<int>(random() % 680) - 345);
    CAPTURE(text);
    REQUIRE(floatFromDecimal(FloatFormat::Double, text) ==
            bitsOf(FloatFormat::Double, std::strtod(text.c_str(), nullptr)));
  }
  CHECK(floatFromDecimal(FloatFormat::Double, "-0.000e99999999999999999999") == floatZero(FloatFormat::Double, true));
  CHECK_FALSE(floatFromDecimal(FloatFormat::Double, "1e"));
}

TEST_CASE("half rounds once") {
  CHECK(floatFusedMultiplyAdd(FloatFormat::Half, {16, 0x520b}, {16, 0x00e9}, {16, 0x2ff6}).low64() == 0x3001);
  CHECK(floatFromDouble(FloatFormat::Half, 1 + 0x1p-11 + 0x1p-30).low64() == 0x3c01);
  CHECK(floatFromDouble(FloatFormat::Half, 65520).low64() == 0x7c00);
}

TEST_CASE("NaNs have fixed bits") {
  const WideInteger infinity = floatInfinity(FloatFormat::Single);
  const WideInteger signaling(32, 0xff800001);
  CHECK(floatSubtract(FloatFormat::Single, infinity, infinity).low64() == 0x7fc00000);
  CHECK(floatAdd(FloatFormat::Single, infinity, signaling).low64() == 0xffc00001);
  CHECK(floatConvertExactly(FloatFormat::Single, FloatFormat::Double, signaling) ==
        WideInteger(64, 0xfff0000020000000));
}

TEST_CASE("conversions to integers know their range") {
  const WideInteger value = floatFromDouble(FloatFormat::Quad, -128.9);
  CHECK(floatToInteger(FloatFormat::Quad, value, 8, true) == WideInteger(8, 0x80));
  CHECK_FALSE(floatToInteger(FloatFormat::Quad, floatNegate(FloatFormat::Quad, value), 8, true));
  CHECK(floatToIntegerSaturating(FloatFormat::Quad, value, 8, false).isZero());
  CHECK(floatToIntegerSaturating(FloatFormat::Quad, value, 5, true).signedLow64() == -16);
}

TEST_CASE("a pair of doubles keeps what one double loses") {
  const FloatFormat pair = FloatFormat::PairOfDoubles;
  const WideInteger sum = floatAdd(pair, floatFromDouble(pair, 1), floatFromDouble(pair, -0x1p-80));
  CHECK(sum.words()[0] == std::bit_cast<uint64_t>(1.0));
  CHECK(sum.words()[1] == std::bit_cast<uint64_t>(-0x1p-80));
}

}  // namespace
}  // namespace passlens
