// Dependences, against comparing the bytes of every pair of trips.
#include "core/analysis/dependence.h"

#include <catch2/catch_test_macros.hpp>
#include <random>
#include <set>

#include "tests/unit/analysis/parsed_loop.h"

namespace passlens {
namespace {

struct Walk {
  int offset;
  int stride;
  int size;

  std::string address(const std::string& name, const std::string& base) const {
    return name + ".steps = mul i64 %i, " + std::to_string(stride) + "\n" + name + ".bytes = add i64 " + name +
           ".steps, " + std::to_string(offset) + "\n" + name + " = getelementptr i8, ptr " + base + ", i64 " + name +
           ".bytes\n";
  }
  std::string type() const { return "i" + std::to_string(size * 8); }
};

// Between a load through %p and a store through `base`, with the words for it.
std::pair<Dependence, std::string> analyze(Walk read, Walk written, int trips, const std::string& base = "%p") {
  const ParsedLoop parsed(
      "define void @f(ptr %p, ptr %q, ptr noalias %own) {\nentry:\nbr label %loop\nloop:\n"
      "%i = phi i64 [0, %entry], [%next, %loop]\n" +
      read.address("%from", "%p") + written.address("%to", base) + "%v = load " + read.type() + ", ptr %from\nstore " +
      written.type() + " 0, ptr %to\n%next = add i64 %i, 1\n%more = icmp ne i64 %next, " + std::to_string(trips) +
      "\nbr i1 %more, label %loop, label %exit\nexit:\nret void\n}");
  const Recurrences recurrences = parsed.recurrences();
  AliasAnalysis alias(parsed.function());
  Dependences dependences(parsed.function(), recurrences, alias);
  const Dependence dependence = dependences.between(parsed.body()[7], parsed.body()[8]);
  return {dependence, dependences.inWords(dependence, parsed.body()[8])};
}

TEST_CASE("two sweeps meet at just the distances that are claimed") {
  std::mt19937 random(3);
  const auto between = [&](int least, int most) { return least + static_cast<int>(random() % (most - least + 1)); };
  for (int round = 0; round < 4000; ++round) {
    const Walk read{between(-20, 20), between(-6, 6), between(1, 4)};
    const Walk written{between(-20, 20), round % 2 == 0 ? read.stride : between(-6, 6), between(1, 4)};
    const int trips = between(1, 9);
    std::set<int> distances;
    for (int first = 0; first < trips; ++first) {
      for (int second = 0; second < trips; ++second) {
        const int gap = written.offset + (written.stride * second) - read.offset - (read.stride * first);
        if (gap < read.size && gap > -written.size) {
          distances.insert(second - first);
        }
      }
    }
    CAPTURE(round);
    const Dependence found = analyze(read, written, trips).first;
    if (found.kind == Dependence::Kind::Never) {
      REQUIRE(distances.empty());
    } else if (read.stride == written.stride) {
      REQUIRE(found.kind == Dependence::Kind::AtDistance);
      REQUIRE(!distances.empty());
      REQUIRE(std::pair<int64_t, int64_t>(*distances.begin(), *distances.rbegin()) ==
              std::pair(found.least, found.most));
    }
  }
}

TEST_CASE("a dependence says why it holds") {
  CHECK(analyze({8, 4, 4}, {0, 4, 4}, 100).second == "meets the store to %to on line 13, which comes 2 trips later");
  CHECK(analyze({0, 8, 4}, {4, 8, 4}, 100).second ==
        "never meets the store to %to on line 13: each steps over the other's bytes");
  CHECK(analyze({0, 4, 4}, {0, 4, 4}, 100, "%own").second ==
        "never meets the store to %to on line 13: they cannot alias");
  CHECK(analyze({0, 4, 4}, {0, 4, 4}, 100, "%q").first.kind == Dependence::Kind::UnlessApart);
}

}  // namespace
}  // namespace passlens
