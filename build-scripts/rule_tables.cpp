// Writes the built-in rules as C++ tables, so that the compiler reads none when it starts. The build runs it.
// Usage: passlens-rule-tables OUTPUT FILE...
#include <cstdio>
#include <fstream>
#include <sstream>

#include "core/rules/notation/reader.h"
#include "core/support/diagnostics.h"

namespace passlens::rules {
namespace {

template <typename... Numbers>
std::string listed(Numbers... numbers) {
  return ((std::to_string(static_cast<int64_t>(numbers)) + ",") + ...);
}

std::string cast(std::string_view type, auto value) {
  return std::string(type) + "{" + listed(value) + "},";
}

std::string quoted(std::string_view text) {
  return "R\"~(" + std::string(text) + ")~\",";
}

std::string spell(const Node& node) {
  const std::string number = node.number == INT64_MIN ? "INT64_MIN" : listed(node.number);
  return "{" + cast("NodeKind", node.kind) + cast("Opcode", node.opcode) +
         listed(node.variant, node.type, node.operandCount) + "{" +
         listed(node.operands[0], node.operands[1], node.operands[2]) + "}," +
         listed(node.flags, node.optionalFlags, node.isUsedOnce, node.isKept, node.asksOfValue) + number + "},\n";
}

std::string spell(const Rule& rule, size_t firstNode) {
  std::string text = "{" + quoted(rule.name) + quoted(rule.text) + quoted(rule.reason) + "{kNodes + " +
                     listed(firstNode, rule.nodes.size()).append("},") +
                     listed(rule.patternSize, rule.condition, rule.typeCount) + "{";
  for (const TypeVariable& type : rule.types) {
    text += "{" + cast("TypeSort", type.sort) + listed(type.widerThan, type.leastWidth, type.width) + "},";
  }
  return text + "}," + listed(rule.matchedCount, rule.madeCount, rule.mixesShapes) + "},\n";
}

int run(const char* output, std::span<char*> files) {
  std::string nodes;
  std::string rules;
  size_t nodeCount = 0;
  for (const char* file : files) {
    std::stringstream text;
    text << std::ifstream(file).rdbuf();
    try {
      const RuleSet set(text.str());
      for (const Rule& rule : set.rules()) {
        rules += spell(rule, nodeCount);
        for (const Node& node : rule.nodes) {
          nodes += spell(node);
          ++nodeCount;
        }
      }
    } catch (const CompileError& error) {
      const Diagnostic& mistake = error.diagnostic;
      std::fprintf(stderr, "%s:%u:%u: error: %s\n", file, mistake.line, mistake.column, mistake.message.c_str());
      return 1;
    }
  }
  std::ofstream(output) << "// Made from core/rules/identities. Change those, and not this file.\n"
                        << "#include \"core/rules/notation/rule.h\"\n\nnamespace passlens::rules {\n\n"
                        << "constexpr Node kNodes[] = {\n"
                        << nodes << "};\n\nconstexpr Rule kRules[] = {\n"
                        << rules << "};\n\nstd::span<const Rule> builtInRules() {\n  return kRules;\n}\n\n}\n";
  return 0;
}

}  // namespace
}  // namespace passlens::rules

int main(int argc, char** argv) {
  return passlens::rules::run(argv[1], std::span(argv + 2, argv + argc));
}
