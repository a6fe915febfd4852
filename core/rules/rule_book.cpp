#include "core/rules/rule_book.h"

#include <algorithm>

namespace passlens::rules {

RuleBook::RuleBook(std::span<const Rule> own, std::span<const std::string_view> disabled) : hasOwnRules_(!own.empty()) {
  const auto isDisabled = [&](std::string_view name) {
    return std::find(disabled.begin(), disabled.end(), name) != disabled.end();
  };
  for (const Rule& rule : own) {
    if (!isDisabled(rule.name)) {
      add(rule);
    }
  }
  // A value that is at hand beats any new instruction.
  for (const bool makesNothing : {true, false}) {
    for (const Rule& rule : builtInRules()) {
      if ((rule.madeCount == 0) == makesNothing && !isDisabled(rule.name)) {
        add(rule);
      }
    }
  }
  for (size_t index = 0; index < std::size(kRewrites); ++index) {
    disabledRewrites_[index] = isDisabled(kRewrites[index].name);
  }
}

const RuleBook& RuleBook::builtIn() {
  static const RuleBook book({}, {});
  return book;
}

// What holds for any key is noted once, under `Opcode::Erased`, which no operand has.
void RuleBook::add(const Rule& rule) {
  const Node& root = rule.nodes[0];
  std::vector<Shelf>& shelves = shelves_[static_cast<uint8_t>(root.opcode)];
  if (shelves.empty() || shelves.back().rules.size() == 64) {
    shelves.emplace_back();
  }
  Shelf& shelf = shelves.back();
  const uint64_t bit = uint64_t{1} << shelf.rules.size();
  shelf.rules.push_back(&rule);
  const uint32_t count = isComparison(root.opcode) ? 2 : root.operandCount;
  for (uint32_t index = 0; index < 3; ++index) {
    const Node& operand = rule.nodes[root.operands[index]];
    uint64_t* keys = shelf.byOperand[index];
    if (index >= count || operand.kind == NodeKind::Value || operand.kind == NodeKind::Matched) {
      keys[static_cast<uint8_t>(Opcode::Erased)] |= bit;
    } else if (operand.kind == NodeKind::Instruction) {
      keys[static_cast<uint8_t>(operand.opcode)] |= bit;
    } else {
      const auto mayBe = [&](int64_t number) { return operand.kind != NodeKind::Number || operand.number == number; };
      keys[kZero] |= mayBe(0) ? bit : 0;
      keys[kOne] |= mayBe(1) ? bit : 0;
      keys[kAllOnes] |= mayBe(-1) || operand.number > 1 ? bit : 0;
      keys[static_cast<uint8_t>(Opcode::Constant)] |=
          operand.kind != NodeKind::Number || operand.number > 1 || operand.number < -1 ? bit : 0;
      keys[kAnyConstant] |= bit;
    }
  }
  if (root.opcode == Opcode::Call || (isComparison(root.opcode) && root.operandCount == 2)) {
    shelf.byVariant[root.variant % (kVariantCount - 1)] |= bit;
  } else {
    shelf.byVariant[kVariantCount - 1] |= bit;
  }
  shelf.commuting |= commutes(root) ? bit : 0;
  shelf.bySelection[static_cast<uint8_t>(Selection::All)] |= bit;
  shelf.bySelection[static_cast<uint8_t>(Selection::MakingNothing)] |= rule.madeCount == 0 ? bit : 0;
  shelf.bySelection[static_cast<uint8_t>(Selection::NeedingFacts)] |= rule.needsFacts() ? bit : 0;
  shelf.bySelection[static_cast<uint8_t>(Selection::Own)] |= rule.line != 0 ? bit : 0;
}

uint32_t RuleBook::keyOf(const Function& function, ValueId operand) {
  const ConstantStore& constants = function.constants();
  if (!isConstant(operand)) {
    return static_cast<uint8_t>(function.opcode(operand));
  }
  if (!constants.isSmallInteger(operand) || constants.type(operand) == kI1) {
    return kAnyConstant;
  }
  const int64_t number = constants.signedValue(operand);
  return number == 0 ? kZero : number == 1 ? kOne : number == -1 ? kAllOnes : static_cast<uint8_t>(Opcode::Constant);
}

const Rule* RuleBook::findMatch(Matcher& matcher, const Function& function, ValueId instruction,
                                Selection selection) const {
  constexpr uint32_t kAny = static_cast<uint8_t>(Opcode::Erased);
  const Instruction& header = function[instruction];
  const uint32_t first = header.opcode == Opcode::Call ? 1 : 0;
  uint32_t keys[3] = {kAny, kAny, kAny};
  for (uint32_t index = 0; index < 3 && first + index < header.operandCount; ++index) {
    keys[index] = keyOf(function, function.operand(instruction, first + index));
  }
  const uint8_t turnedVariant =
      isComparison(header.opcode) ? static_cast<uint8_t>(swapped(header.predicate())) : header.variant;
  for (const Shelf& shelf : shelves_[static_cast<uint8_t>(header.opcode)]) {
    const auto taking = [&](uint32_t index, uint32_t key) {
      return shelf.byOperand[index][key] | shelf.byOperand[index][kAny];
    };
    const auto being = [&](uint8_t variant) {
      return shelf.byVariant[variant % (kVariantCount - 1)] | shelf.byVariant[kVariantCount - 1];
    };
    const uint64_t straight = taking(0, keys[0]) & taking(1, keys[1]) & being(header.variant);
    const uint64_t turned = taking(0, keys[1]) & taking(1, keys[0]) & being(turnedVariant) & shelf.commuting;
    uint64_t candidates = (straight | turned) & taking(2, keys[2]) & shelf.bySelection[static_cast<uint8_t>(selection)];
    for (; candidates != 0; candidates &= candidates - 1) {
      const int place = std::countr_zero(candidates);
      const uint32_t orders = ((straight >> place) & 1) | (((turned >> place) & 1) << 1);
      if (matcher.matches(*shelf.rules[place], instruction, orders)) {
        return shelf.rules[place];
      }
    }
  }
  return nullptr;
}

std::vector<std::string_view> builtInNames() {
  std::vector<std::string_view> names;
  for (const Rule& rule : builtInRules()) {
    names.push_back(rule.name);
  }
  for (const RewriteInfo& rewrite : kRewrites) {
    names.push_back(rewrite.name);
  }
  return names;
}

}  // namespace passlens::rules
