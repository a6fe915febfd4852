#include "core/rules/shallow.h"

#include <array>
#include <vector>

#include "core/rules/calculator.h"

namespace passlens::rules {
namespace {

using RulesByOpcode = std::array<std::vector<const Rule*>, kOpcodeCount>;

RulesByOpcode listShallowRules() {
  RulesByOpcode shallow;
  for (const Rule& rule : builtInRules()) {
    const Node& root = rule.nodes[0];
    if (rule.patternSize == 3 && rule.matchedCount == 1 && root.flags == 0 && !rule.needsFacts() &&
        (rule.madeCount == 0 || root.opcode == Opcode::Mul)) {
      shallow[static_cast<uint8_t>(root.opcode)].push_back(&rule);
    }
  }
  return shallow;
}

class ShallowMatcher final : Calculator {
 public:
  explicit ShallowMatcher(const ShallowOperation& operation) : operation_(operation) {}

  std::optional<ShallowResult> apply(const Rule& candidate) {
    rule = &candidate;
    const Node& root = rule->nodes[0];
    const Node& constant = operandOf(root, operation_.isConstantFirst ? 0 : 1);
    const Node& value = operandOf(root, operation_.isConstantFirst ? 1 : 0);
    if (value.kind != NodeKind::Value || (constant.kind != NodeKind::Number && constant.kind != NodeKind::Constant) ||
        (root.opcode == Opcode::ICmp && root.variant != static_cast<uint8_t>(operation_.predicate))) {
      return std::nullopt;
    }
    for (uint32_t index = 0; index < rule->typeCount; ++index) {
      widths[index] = rule->types[index].width;
    }
    widths[constant.type] = operation_.constant.width();
    if ((constant.kind == NodeKind::Number && calculate(constant) != operation_.constant) ||
        !takesWidths(*rule, widths) ||
        (rule->condition != 0 && calculate(rule->nodes[rule->condition]) != WideInteger(1, 1))) {
      return std::nullopt;
    }
    const Node& result = rule->result();
    if (result.kind != NodeKind::Instruction) {
      return ShallowResult{result.asksOfValue ? std::nullopt : calculate(result)};
    }
    const bool isConstantFirst = !operandOf(result, 0).asksOfValue;
    return ShallowResult{calculate(operandOf(result, isConstantFirst ? 0 : 1)), result.opcode, isConstantFirst};
  }

 private:
  WideInteger matchedBits(uint8_t /*node*/) const override { return operation_.constant; }

  const ShallowOperation& operation_;
};

}  // namespace

std::optional<ShallowResult> applyShallowRules(const ShallowOperation& operation) {
  static const RulesByOpcode shallow = listShallowRules();
  ShallowMatcher matcher(operation);
  for (const Rule* rule : shallow[static_cast<uint8_t>(operation.opcode)]) {
    if (std::optional<ShallowResult> result = matcher.apply(*rule)) {
      return result;
    }
  }
  return std::nullopt;
}

}  // namespace passlens::rules
