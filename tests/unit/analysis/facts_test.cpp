#include <catch2/catch_test_macros.hpp>
#include <random>

#include "core/analysis/value_facts.h"
#include "core/ir/constant_folding.h"
#include "tests/unit/analysis/parsed_function.h"

namespace passlens {
namespace {

// Such as "0000??1?", for the value that the instructions leave in %r.
std::string bitsOf(const std::string& instructions) {
  const ParsedFunction parsed("define i8 @f(i8 %x, i8 %y, i4 %n, i1 %c) {\n" + instructions + "\n ret i8 %r\n}");
  return ValueFacts(parsed.function()).of(parsed.function().operand(parsed.instructions().back(), 0)).describeBits();
}

TEST_CASE("the bits that passes rely on are known") {
  CHECK(bitsOf("%r = add i8 %x, %y") == "");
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

constexpr uint32_t kWidth = 4;

// Facts of a few numbers, with all the numbers that they allow.
struct Sample {
  Facts facts;
  std::vector<WideInteger> numbers;
};

Sample randomSample(std::mt19937& random, uint32_t width) {
  // At 64 bits, the numbers lie around the places where ranges wrap.
  std::vector<uint64_t> pool;
  for (uint64_t step = 0; step < 16; ++step) {
    pool.push_back(width == kWidth ? step : (step % 8) - 4 + ((step / 8) << 63));
  }
  Sample sample{Facts::exactly(width, pool[random() % 16])};
  for (uint32_t more = random() % 4; more > 0; --more) {
    sample.facts = sample.facts.either(Facts::exactly(width, pool[random() % 16]));
  }
  for (const uint64_t number : pool) {
    if (sample.facts.allows(number)) {
      sample.numbers.emplace_back(width, number);
    }
  }
  return sample;
}

std::vector<Instruction> allOperations() {
  std::vector<Instruction> operations;
  for (uint8_t code = 0; code < kOpcodeCount; ++code) {
    const auto opcode = static_cast<Opcode>(code);
    const bool wraps = isWrappingArithmetic(opcode) || opcode == Opcode::Shl || opcode == Opcode::Trunc;
    for (const uint32_t flags : {0U, kNoSignedWrap, kNoUnsignedWrap}) {
      if ((isIntegerBinary(opcode) || isIntegerResize(opcode)) && (flags == 0 || wraps)) {
        operations.push_back({.opcode = opcode, .flags = flags});
      }
    }
  }
  using enum Intrinsic;
  for (const Intrinsic intrinsic : {SMax, SMin, UMax, UMin, UAddSaturate, USubSaturate, Abs, CountOnes,
                                    CountLeadingZeros, CountTrailingZeros, SCmp}) {
    operations.push_back({.opcode = Opcode::Call, .variant = static_cast<uint8_t>(intrinsic)});
  }
  return operations;
}

TEST_CASE("an operation's facts allow each result of the numbers that its operands' facts allow") {
  TypeStore types;
  std::mt19937 random;
  for (const Instruction& header : allOperations()) {
    for (uint32_t turn = 0; turn < 200; ++turn) {
      const uint32_t from = turn % 4 != 0 || (isCast(header.opcode) && header.opcode != Opcode::Trunc) ? kWidth : 64;
      const uint32_t to = header.opcode == Opcode::Trunc ? 3 : isCast(header.opcode) ? 6 : from;
      const Sample left = randomSample(random, from);
      const Sample right = randomSample(random, from);
      const Facts operands[] = {left.facts, right.facts};
      const Facts result = factsOfOperation(header, to, operands);
      const bool neverWraps = isWrappingArithmetic(header.opcode) && header.flags != 0 &&
                              cannotWrap(header.opcode, header.flags == kNoSignedWrap, left.facts, right.facts);
      bool holds = true;
      for (const WideInteger& first : left.numbers) {
        for (const WideInteger& second : right.numbers) {
          const WideInteger pair[] = {first, second};
          const FoldedScalar exact = foldScalar(types, header, types.integer(from), types.integer(to), pair);
          holds = holds && (exact.kind == FoldedScalar::Kind::Value ? result.allows(exact.bits.low64()) : !neverWraps);
        }
      }
      CAPTURE(opcodeName(header.opcode), header.variant, header.flags, turn);
      REQUIRE(holds);
    }
  }
}

TEST_CASE("a comparison that facts decide, or that narrows them, does so for every pair of numbers") {
  std::mt19937 random;
  for (uint32_t turn = 0; turn < 3000; ++turn) {
    const auto predicate = static_cast<Predicate>(static_cast<uint8_t>(Predicate::Eq) + (turn % 10));
    const Sample left = randomSample(random, turn % 7 != 0 ? kWidth : 64);
    const Sample right = randomSample(random, left.facts.width);
    const std::optional<bool> answer = compareFacts(predicate, left.facts, right.facts);
    const Facts narrowed = left.facts.given(predicate, right.facts);
    bool holds = true;
    for (const WideInteger& first : left.numbers) {
      for (const WideInteger& second : right.numbers) {
        const bool exact = compareIntegers(predicate, first, second);
        holds = holds && answer.value_or(exact) == exact && (!exact || narrowed.allows(first.low64()));
      }
    }
    CAPTURE(turn);
    REQUIRE(holds);
  }
}

}  // namespace
}  // namespace passlens
