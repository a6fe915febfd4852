// Polynomials and trip counts, against running the loops.
#include <catch2/catch_test_macros.hpp>
#include <random>

#include "core/analysis/descriptions.h"
#include "core/ir/constant_folding.h"
#include "tests/unit/analysis/parsed_loop.h"

namespace passlens {
namespace {

// Runs a loop of integer arithmetic, a trip at a time. Poison is nothing.
class LoopRunner {
 public:
  LoopRunner(const ParsedLoop& parsed, std::span<const uint64_t> arguments)
      : parsed_(parsed), function_(parsed.function()), values_(function_.valueLimit()) {
    for (uint32_t index = 0; index < arguments.size(); ++index) {
      values_[ValueId(index)] = WideInteger(function_.types().bits(function_.type(ValueId(index))), arguments[index]);
    }
  }

  std::optional<WideInteger> valueOf(ValueId value) const {
    return isConstant(value) ? function_.constants().bits(value) : values_[value];
  }

  void runTrip(bool isFirst) {
    const auto before = values_;
    for (const ValueId value : parsed_.body()) {
      if (function_.opcode(value) == Opcode::Phi) {
        const ValueId source = function_.incomingValueFor(value, isFirst ? function_.entry() : parsed_.header());
        values_[value] = isConstant(source) ? valueOf(source) : before[source];
      } else if (!isTerminator(function_.opcode(value))) {
        values_[value] = compute(value);
      }
    }
  }

  WideInteger evaluate(const Polynomial& polynomial, uint64_t trip) const {
    const uint32_t width = polynomial.width();
    WideInteger sum(width, 0);
    for (const Term& term : polynomial.terms()) {
      WideInteger product = term.coefficient;
      for (const Factor factor : term.factors) {
        if (!factor.isTrip()) {
          const WideInteger value = *valueOf(factor.value);
          product = product * (factor.detail != 0 ? value.signExtend(width) : value.zeroExtend(width));
          continue;
        }
        uint64_t ways = 1;
        for (uint64_t taken = 0; taken < factor.detail; ++taken) {
          ways = ways * (trip - taken) / (taken + 1);
        }
        product = product * WideInteger(width, ways);
      }
      sum = sum + product;
    }
    return sum;
  }

 private:
  std::optional<WideInteger> compute(ValueId value) const {
    std::vector<WideInteger> operands;
    for (const ValueId source : function_.operands(value)) {
      if (!valueOf(source)) {
        return std::nullopt;
      }
      operands.push_back(*valueOf(source));
    }
    const FoldedScalar folded =
        foldScalar(function_.types(), function_[value], function_.type(function_.operand(value, 0)),
                   function_.type(value), operands);
    return folded.kind == FoldedScalar::Kind::Value ? std::optional(folded.bits) : std::nullopt;
  }

  const ParsedLoop& parsed_;
  Function& function_;
  IdVector<ValueId, std::optional<WideInteger>> values_;
};

// Three phis that each add some earlier value, and arithmetic on them at three widths.
std::string randomLoop(std::mt19937& random) {
  const std::string types[] = {"i4", "i7", "i70"};
  std::vector<std::string> pools[] = {{"%a", "1", "3", "%p0"}, {"%b", "-1", "2", "%p1"}, {"%c", "5", "-2", "%p2"}};
  const auto pick = [&](size_t type) { return pools[type][random() % pools[type].size()]; };
  const auto flags = [&] { return std::array<const char*, 4>{" ", " nsw ", " nuw ", " nsw "}[random() % 4]; };
  std::string text = "define void @f(i4 %a, i7 %b, i70 %c) {\nentry:\nbr label %loop\nloop:\n";
  for (size_t type = 0; type < 3; ++type) {
    const std::string number = std::to_string(type);
    text += "%p" + number + " = phi " + types[type] + " [" + pools[type][random() % 3] + ", %entry], [%n" + number +
            ", %loop]\n";
  }
  for (size_t index = 0; index < 15; ++index) {
    const size_t type = index % 5 == 4 ? index / 5 : random() % 3;
    const size_t other = random() % 3;
    const std::string name = index % 5 == 4 ? "%n" + std::to_string(type) : "%v" + std::to_string(index);
    text += name + " = ";
    if (index % 5 == 4) {
      text += std::string("add") + flags() + types[type] + " %p" + std::to_string(type) + ", ";
      text += pick(type);
    } else if (other != type && random() % 2 == 0) {
      text += other > type ? std::string("trunc") + flags() : std::array{"sext ", "zext ", "zext nneg "}[random() % 3];
      text += types[other] + " " + pick(other) + " to " + types[type];
    } else {
      const size_t kind = random() % 5;
      text += std::array{"add", "sub", "mul", "shl", "or disjoint "}[kind];
      text += (kind == 4 ? "" : flags()) + types[type] + " ";
      text += pick(type) + ", ";
      text += kind == 3 ? "2" : pick(type);
    }
    text += "\n";
    pools[type].push_back(name);
  }
  return text + "br label %loop\n}";
}

TEST_CASE("a polynomial equals its value in every trip in which that is not poison") {
  std::mt19937 random(1);
  uint32_t compared[5] = {};
  for (int round = 0; round < 3000; ++round) {
    const std::string source = randomLoop(random);
    CAPTURE(source);
    const ParsedLoop parsed(source);
    std::vector<std::pair<ValueId, Polynomial>> found;
    for (const ValueId value : parsed.body()) {
      if (const std::optional<Polynomial> polynomial = parsed.recurrences().of(value)) {
        found.emplace_back(value, *polynomial);
      }
    }
    for (int input = 0; input < 4; ++input) {
      LoopRunner runner(parsed, std::array<uint64_t, 3>{random(), random(), random()});
      for (uint64_t trip = 0; trip < 20; ++trip) {
        runner.runTrip(trip == 0);
        for (const auto& [value, polynomial] : found) {
          if (const std::optional<WideInteger> actual = runner.valueOf(value)) {
            ++compared[polynomial.degree(parsed.header())];
            if (*actual != runner.evaluate(polynomial, trip)) {
              FAIL("line " << parsed.function()[value].line << ", trip " << trip);
            }
          }
        }
      }
    }
  }
  CHECK(*std::min_element(std::begin(compared), std::end(compared)) > 20);
}

// How often the loop goes on. Nothing if it branches on poison, or never ends.
std::optional<uint64_t> countStays(const ParsedLoop& parsed) {
  LoopRunner runner(parsed, {});
  for (uint64_t stays = 0; stays <= 16; ++stays) {
    runner.runTrip(stays == 0);
    const std::optional<WideInteger> goesOn = runner.valueOf(parsed.function().operand(parsed.body().back(), 0));
    if (!goesOn || goesOn->isZero()) {
      return goesOn ? std::optional(stays) : std::nullopt;
    }
  }
  return std::nullopt;
}

TEST_CASE("a constant trip count is the number of trips that the loop makes") {
  std::mt19937 random(2);
  uint32_t counted = 0;
  for (int round = 0; round < 6000; ++round) {
    const auto number = [&] { return std::to_string(static_cast<int>(random() % 16) - 8); };
    const auto flags = [&] { return std::array{"", "nsw", "nuw"}[random() % 3]; };
    std::string source = "define void @f() {\nentry:\nbr label %loop\nloop:\n%i = phi i4 [" + number();
    source += std::string(", %entry], [%next, %loop]\n%next = add ") + flags() + " i4 %i, ";
    source += std::array{"1", "-1", "2", "-3", "5"}[random() % 5];
    source += std::string("\n%other = add ") + flags() + " i4 %i, ";
    source += number() + "\n%more = icmp ";
    source += predicateName(static_cast<Predicate>(static_cast<uint32_t>(Predicate::Eq) + (random() % 10)));
    source += std::array{" i4 %i, ", " i4 %next, ", " i4 %other, "}[random() % 3];
    source += number() + "\nbr i1 %more, label %loop, label %exit\nexit:\nret void\n}";
    const ParsedLoop parsed(source);
    const std::optional<ExitTest> test = parsed.recurrences().findExitTest();
    const std::optional<WideInteger> claimed = test ? parsed.recurrences().constantStayCount(*test) : std::nullopt;
    if (const std::optional<uint64_t> actual = countStays(parsed); claimed && actual) {
      CAPTURE(source);
      REQUIRE(claimed->low64() == *actual);
      ++counted;
    }
  }
  CHECK(counted > 1000);
}

TEST_CASE("a nest's recurrences are told from the innermost loop out") {
  const ParsedFunction parsed(R"(define void @f(ptr %p, i64 %n) {
entry:
  br label %rows
rows:
  %row = phi i64 [ 0, %entry ], [ %nextRow, %end ]
  %start = mul i64 %row, %n
  br label %cells
cells:
  %cell = phi i64 [ %start, %rows ], [ %nextCell, %cells ]
  %place = getelementptr i32, ptr %p, i64 %cell
  %nextCell = add i64 %cell, 1
  %more = icmp ne i64 %nextCell, %n
  br i1 %more, label %cells, label %end
end:
  %nextRow = add i64 %row, 1
  %again = icmp ult i64 %nextRow, 10
  br i1 %again, label %rows, label %exit
exit:
  ret void
})");
  FlowGraph graph;
  graph.build(parsed.function());
  DominatorTree dominators;
  dominators.build(graph);
  LoopForest loops;
  loops.build(graph);
  const Descriptions told = describeRecurrences(parsed.function(), graph, dominators, loops);
  REQUIRE(told.size() == 8);
  CHECK(told[3].second == "{{%p, +, 4 * %n} in the loop at %rows, +, 4} in the loop at %cells");
  CHECK(told[5].second == "leaves the loop at %cells after {%n, +, -%n} in the loop at %rows trips");
  CHECK(told[7].second == "leaves the loop at %rows after 10 trips");
}

}  // namespace
}  // namespace passlens
