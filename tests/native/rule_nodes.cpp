#include "tests/native/rule_nodes.h"

#include <bit>

#include "core/rules/notation/reader.h"
#include "core/rules/notation/words.h"
#include "core/schema/json_writer.h"

namespace passlens {
namespace {

using namespace rules;

std::string_view nameOf(const Node& node) {
  if (node.kind != NodeKind::Function) {
    return node.opcode == Opcode::Call ? intrinsicInfo(node.intrinsic()).name : opcodeName(node.opcode);
  }
  for (const FunctionWord& word : kFunctionWords) {
    if (word.builtin == node.builtin() && word.opcode == node.opcode) {
      return word.name;
    }
  }
  return "width_of";
}

void writeFlags(JsonWriter& json, std::string_view key, uint32_t flags) {
  json.array(key);
  for (const FlagWord& word : kFlagWords) {
    if ((word.flag & flags) != 0) {
      json.string({}, word.name);
    }
  }
  json.end();
}

void writeNode(JsonWriter& json, const Node& node) {
  constexpr std::string_view kKinds[] = {"value", "constant",    "predicate",   "matched", "number",
                                         "float", "instruction", "calculation", "function"};
  json.object().string("kind", kKinds[static_cast<uint8_t>(node.kind)]).string("name", nameOf(node));
  json.number("type", node.type).number("variant", node.variant).string("number", std::to_string(node.number));
  json.number("isKept", node.isKept ? 1 : 0).number("asksOfValue", node.asksOfValue ? 1 : 0).array("operands");
  for (const uint8_t operand : std::span(node.operands, node.kind == NodeKind::Matched ? 1 : node.operandCount)) {
    json.number({}, operand);
  }
  json.end();
  writeFlags(json, "flags", node.flags);
  writeFlags(json, "optionalFlags", node.optionalFlags);
  json.end();
}

}  // namespace

std::string ruleNodesAsJson(std::string_view text) {
  constexpr std::string_view kSorts[] = {"integer", "integer", "integer", "float", "predicate"};
  const RuleSet own(text);
  JsonWriter json;
  json.array();
  for (const Rule& rule : text.empty() ? builtInRules() : own.rules()) {
    json.object()
        .string("name", rule.name)
        .string("text", rule.text)
        .number("condition", rule.condition)
        .array("types");
    for (const TypeVariable& type : std::span(rule.types, rule.typeCount)) {
      json.object().string("sort", kSorts[static_cast<uint8_t>(type.sort)]).number("widerThan", type.widerThan);
      json.number("leastWidth", type.leastWidth).number("width", type.width).end();
    }
    json.end().array("nodes");
    for (const Node& node : rule.nodes) {
      writeNode(json, node);
    }
    json.end().end();
  }
  return json.end().take();
}

}  // namespace passlens
