// The walker, against searching back over every path of random flow graphs.
#include "core/analysis/memory_dependences.h"

#include <catch2/catch_test_macros.hpp>
#include <random>
#include <set>

#include "tests/unit/analysis/parsed_function.h"

namespace passlens {
namespace {

struct Analyzed : ParsedFunction {
  explicit Analyzed(std::string_view source) : ParsedFunction(source) {
    graph.build(function());
    dominators.build(graph);
    memory.emplace(function(), graph, dominators);
  }

  MemoryState lastChange(ValueId access) {
    return memory->lastChange(memory->before(access), memory->alias().locationOf(access));
  }

  FlowGraph graph;
  DominatorTree dominators;
  std::optional<MemoryDependences> memory;
};

std::string randomFunction(std::mt19937& random) {
  constexpr uint32_t kBlocks = 7;
  std::string text = "@g0 = global i8 0\n@g1 = global i8 0\n@g2 = global i8 0\ndefine void @f(i1 %c) {\n";
  for (uint32_t block = 0; block < kBlocks; ++block) {
    text += "b" + std::to_string(block) + ":\n";
    for (uint32_t count = random() % 3; count != 0; --count) {
      text += random() % 2 == 0 ? "load i8, ptr @g" : "store i8 0, ptr @g";
      text += std::to_string(random() % 3) + "\n";
    }
    text += "br i1 %c, label %b" + std::to_string(std::min(block + 1, kBlocks - 1)) + ", label %b" +
            std::to_string(1 + (random() % (kBlocks - 1))) + "\n";
  }
  return text + "}";
}

// The last stores to an access's place, on any path; no id stands for the function's start, and a block for reaching
// `stop`, where the search ends.
std::set<ValueId> lastStores(const Function& function, ValueId access, BlockId stop = {}) {
  const auto pointerOf = [&](ValueId value) { return function.operand(value, function.operandCount(value) - 1); };
  std::set<ValueId> found;
  std::set<BlockId> seen;
  std::vector<Position> pending{{function.blockOf(access), function[access].previous}};
  while (!pending.empty()) {
    auto [block, value] = pending.back();
    pending.pop_back();
    while (value && !(function.opcode(value) == Opcode::Store && pointerOf(value) == pointerOf(access))) {
      value = function[value].previous;
    }
    if (value || block == stop || block == function.entry()) {
      found.insert(!value && block == stop ? asValue(stop) : value);
      continue;
    }
    for (const BlockId source : function.predecessors(block)) {
      if (seen.insert(source).second) {
        pending.push_back({source, function.terminator(source)});
      }
    }
  }
  return found;
}

TEST_CASE("the last change is the one store that every path shows, or else a join below all of them") {
  std::mt19937 random(4);
  uint32_t merges = 0;
  for (int round = 0; round < 1500; ++round) {
    const std::string source = randomFunction(random);
    CAPTURE(source);
    Analyzed analyzed(source);
    const Function& function = analyzed.function();
    for (const BlockId block : function.blocks()) {
      for (const ValueId access : function.instructions(block)) {
        if (!isLoadOrStore(function.opcode(access))) {
          continue;
        }
        const MemoryState change = analyzed.lastChange(access);
        const std::set<ValueId> stores = lastStores(function, access);
        if (const BlockId join = analyzed.memory->blockOf(change); join && !analyzed.memory->writeOf(change)) {
          REQUIRE(stores.size() > 1);
          REQUIRE(lastStores(function, access, join) == std::set{asValue(join)});
          ++merges;
        } else {
          REQUIRE(stores == std::set{analyzed.memory->writeOf(change)});
        }
      }
    }
  }
  CHECK(merges > 1000);
}

// What the load in the loop depends on. The store comes after it, and so only from the trip before.
std::string explainLoad(const std::string& before, const std::string& body) {
  Analyzed analyzed(
      "!0 = distinct !{!0}\n!1 = distinct !{!1, !0}\n!2 = !{!1}\n"
      "declare void @llvm.experimental.noalias.scope.decl(metadata)\n"
      "define void @f(ptr %p, ptr %q) {\nentry:\n" +
      before + "\nbr label %loop\nloop:\n%at = phi ptr [%p, %entry], [%next, %loop]\n" +
      "%next = getelementptr i8, ptr %at, i64 1\n" + body + "\nbr label %loop\n}");
  const Function& function = analyzed.function();
  const ValueId store = function[function.terminator(function.lastBlock())].previous;
  return analyzed.memory->explain(analyzed.lastChange(function[store].previous));
}

TEST_CASE("what sets two accesses apart within a trip may not do so between trips") {
  CHECK(explainLoad("", "load i8, ptr %at\nstore i8 0, ptr %next") ==
        "depends on the store to %next on line 13, on some of the paths that meet at %loop");
  const std::string declaration = "call void @llvm.experimental.noalias.scope.decl(metadata !2)\n";
  const std::string scoped = "load i8, ptr %p, !alias.scope !2\nstore i8 0, ptr %q, !noalias !2";
  CHECK(explainLoad(declaration, scoped) == "depends on no write of this function");
  CHECK(explainLoad("", declaration + scoped).starts_with("depends on the store to %q"));
  CHECK(explainLoad(declaration + declaration, scoped).starts_with("depends on the store to %q"));
}

}  // namespace
}  // namespace passlens
