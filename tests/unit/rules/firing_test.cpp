// Each built-in rule fires on some instance of its pattern, so none is shadowed; and rewriting those instances ends.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <random>

#include "core/passes/passes.h"
#include "core/rules/notation/words.h"
#include "core/rules/rule_book.h"
#include "core/verify/verifier.h"
#include "tests/unit/analysis/parsed_function.h"

namespace passlens::rules {
namespace {

// Writes a function that computes the pattern, with constants and known bits that meet the condition.
class InstanceWriter final : Calculator {
 public:
  explicit InstanceWriter(const Rule& written) { rule = &written; }

  // Empty if this try does not meet the condition.
  std::string tryOne() {
    for (uint32_t index = 0; index < rule->typeCount; ++index) {
      const TypeVariable& type = rule->types[index];
      widths[index] = type.width != 0 ? type.width : type.sort == TypeSort::Float ? 32U << pick(2) : 8U << pick(3);
    }
    if (!takesWidths(*rule, widths)) {
      return "";
    }
    const bool comparesFloats =
        std::ranges::any_of(rule->nodes, [](const Node& node) { return node.opcode == Opcode::FCmp; });
    for (uint32_t place = 0; place < rule->patternSize; ++place) {
      const Node& node = rule->nodes[place];
      bits_[place] =
          node.kind == NodeKind::Predicate ? WideInteger(8, comparesFloats ? pick(16) : 16 + pick(10)) : sample(node);
    }
    solveEquations(rule->nodes[rule->condition]);
    if (rule->condition != 0 && calculate(rule->nodes[rule->condition]) != WideInteger(1, 1)) {
      return "";
    }
    parameters_ = "i1 %way";
    phis_ = body_ = "";
    const std::string result = write(0);
    return "declare void @use(...)\ndefine " + typeOf(rule->nodes[0]) + " @f(" + parameters_ + ") {\nentry:\n" +
           "br i1 %way, label %other, label %join\nother:\nbr label %join\njoin:\n" + phis_ + body_ + "ret " +
           typeOf(rule->nodes[0]) + " " + result + "\n}";
  }

 private:
  uint32_t pick(uint32_t count) { return random_() % count; }
  WideInteger matchedBits(uint8_t node) const override { return bits_[node]; }
  bool isFloat(const Node& node) const { return rule->types[node.type].sort == TypeSort::Float; }

  WideInteger sample(const Node& node) {
    const uint32_t width = widths[node.type];
    const WideInteger power = WideInteger::oneBit(width, pick(width));
    const WideInteger samples[] = {
        {width, pick(9)}, {width, pick(9)}, {width, pick(40)}, {width, random_()}, power, -power, ~-power, ~power};
    return samples[pick(std::size(samples))];
  }

  // A constant that the condition sets equal to something gets that value.
  void solveEquations(const Node& node) {
    if (node.kind == NodeKind::Calculation && node.opcode == Opcode::And) {
      solveEquations(operandOf(node, 1));
      solveEquations(operandOf(node, 0));
    } else if (node.kind == NodeKind::Calculation && node.opcode == Opcode::ICmp &&
               node.variant == static_cast<uint8_t>(Predicate::Eq) && operandOf(node, 0).kind == NodeKind::Matched) {
      WideInteger& bits = bits_[operandOf(node, 0).operands[0]];
      bits = calculate(operandOf(node, 1)).value_or(bits);
    }
  }

  bool isPointer(const Node& node) const {
    return rule->types[node.type].sort == TypeSort::Compared && widths[node.type] == 8;
  }

  std::string typeOf(const Node& node) const {
    if (isPointer(node)) {
      return "ptr";
    }
    return isFloat(node) ? (widths[node.type] == 32 ? "float" : "double") : "i" + std::to_string(widths[node.type]);
  }

  // Where the condition asks, a value is one of two near numbers.
  std::string writeValue(uint8_t place, const std::string& name) {
    const Node& node = rule->nodes[place];
    const auto isAsked = [&](const Node& other) {
      return other.kind == NodeKind::Matched && other.operands[0] == place;
    };
    const auto condition =
        rule->nodes.first(rule->condition + 1).subspan(std::min<uint32_t>(rule->patternSize, rule->condition));
    if (rule->needsFacts() && !isPointer(node) && std::ranges::any_of(condition, isAsked) && pick(4) != 0) {
      const WideInteger other = bits_[place] ^ (pick(4) == 0 ? WideInteger::allOnes(widths[node.type]) : sample(node));
      phis_ += name + " = phi " + typeOf(node) + " [" + bits_[place].toDecimal(true) + ", %entry], [" +
               other.toDecimal(true) + ", %other]\n";
      body_ += "call void (...) @use(" + typeOf(node) + " " + name + ")\n";
    } else {
      parameters_ +=
          ", " + typeOf(node) + (rule->text.find("is_defined") != std::string::npos ? " noundef " : " ") + name;
    }
    return name;
  }

  std::string writeInstruction(const Node& node, const std::string& name) {
    std::string operands;
    for (uint32_t index = 0; index < (isComparison(node.opcode) ? 2U : node.operandCount); ++index) {
      const bool hasType = index == 0 || node.opcode == Opcode::Select || node.opcode == Opcode::Call;
      operands += (index != 0 ? ", " : "") + (hasType ? typeOf(operandOf(node, index)) + " " : "") +
                  write(node.operands[index]);
    }
    std::string text(opcodeName(node.opcode));
    for (const FlagWord& word : kFlagWords) {
      text += (word.flag & (node.flags | (node.optionalFlags & random_()))) != 0 ? " " + std::string(word.name) : "";
    }
    if (isComparison(node.opcode)) {
      const Node& named = operandOf(node, 2);
      const uint8_t place = named.kind == NodeKind::Matched ? named.operands[0] : node.operands[2];
      text += " " + std::string(predicateName(
                        static_cast<Predicate>(node.operandCount == 3 ? bits_[place].low64() : node.variant)));
    }
    if (node.opcode == Opcode::Call) {
      const std::string intrinsic(intrinsicInfo(node.intrinsic()).name);
      const bool takesFlag = intrinsic == "abs" || intrinsic == "ctlz" || intrinsic == "cttz";
      operands = typeOf(node) + " @llvm." + intrinsic + "(" + operands + (takesFlag ? ", i1 false)" : ")");
    }
    body_ += name + " = " + text + " " + operands + (isCast(node.opcode) ? " to " + typeOf(node) : "") + "\n";
    if (!node.isUsedOnce && pick(4) == 0) {
      body_ += "call void (...) @use(" + typeOf(node) + " " + name + ")\n";
    }
    return name;
  }

  std::string write(uint8_t place) {
    const Node& node = rule->nodes[place];
    const std::string name = "%v" + std::to_string(place);
    switch (node.kind) {
      case NodeKind::Value:
        return names_[place] = writeValue(place, name);
      case NodeKind::Constant:
        return names_[place] = isFloat(node) ? "3.0" : bits_[place].toDecimal(true);
      case NodeKind::Matched:
        return names_[node.operands[0]];
      case NodeKind::Number:
        return isPointer(node) ? "null" : std::to_string(node.number);
      case NodeKind::Float:
        return "0x" + WideInteger(64, static_cast<uint64_t>(node.number)).toHexadecimal();
      default:
        return writeInstruction(node, name);
    }
  }

  std::mt19937 random_;
  WideInteger bits_[kMostNodes];
  std::string names_[kMostNodes];
  std::string parameters_;
  std::string phis_;
  std::string body_;
};

bool firesOn(const Rule& rule, const std::string& source) {
  CAPTURE(source);
  const ParsedFunction parsed(source);
  PassContext context;
  context.setFunction(parsed.function());
  context.remarks().enabled = true;
  combineInstructions(parsed.function(), context);
  verifyFunction(parsed.function());
  CHECK(context.warnings.empty());
  return std::ranges::any_of(context.remarks().list, [&](const Remark& remark) {
    return remark.message.ends_with("(" + std::string(rule.name) + ")");
  });
}

TEST_CASE("every rule has a case in which it fires") {
  constexpr uint32_t kMostTries = 20000;
  constexpr uint32_t kMostInstances = 300;
  std::string idle;
  for (const Rule& rule : builtInRules()) {
    InstanceWriter writer(rule);
    bool fires = false;
    for (uint32_t tries = 0, instances = 0; !fires && tries < kMostTries && instances < kMostInstances; ++tries) {
      const std::string source = writer.tryOne();
      instances += source.empty() ? 0 : 1;
      fires = !source.empty() && firesOn(rule, source);
    }
    idle += fires ? "" : std::string(rule.name) + " ";
  }
  CHECK(idle == "");
}

}  // namespace
}  // namespace passlens::rules
