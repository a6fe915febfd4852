#include "core/rules/rule_book.h"

#include <algorithm>

namespace passlens::rules {
namespace {

// The first node that stands for the same value.
uint32_t identityOf(const Rule& rule, uint32_t place) {
  return rule.nodes[place].kind == NodeKind::Matched ? rule.nodes[place].operands[0] : place;
}

// Whether the condition holds only if this constant is SMIN or SMAX, or next to one.
bool isHeldToExtreme(const Rule& rule, const Node& condition, uint32_t constant) {
  if (condition.kind != NodeKind::Calculation) {
    return false;
  }
  const Node& left = rule.nodes[condition.operands[0]];
  const Node* right = &rule.nodes[condition.operands[1]];
  if (condition.opcode == Opcode::And) {
    return isHeldToExtreme(rule, left, constant) || isHeldToExtreme(rule, *right, constant);
  }
  if (right->kind == NodeKind::Calculation && (right->opcode == Opcode::Add || right->opcode == Opcode::Sub) &&
      rule.nodes[right->operands[1]].kind == NodeKind::Number && rule.nodes[right->operands[1]].number == 1) {
    right = &rule.nodes[right->operands[0]];
  }
  return condition.opcode == Opcode::ICmp && condition.variant == static_cast<uint8_t>(Predicate::Eq) &&
         left.kind == NodeKind::Matched && left.operands[0] == constant && right->kind == NodeKind::Function &&
         (right->builtin() == Builtin::SignedMinimum || right->builtin() == Builtin::SignedMaximum);
}

}  // namespace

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
      const bool isExtreme =
          rule.condition != 0 && isHeldToExtreme(rule, rule.nodes[rule.condition], root.operands[index]);
      const bool isAny = operand.kind != NodeKind::Number && !isExtreme;
      const bool isLarge = operand.number > 1 || operand.number < -1;
      const auto mayBe = [&](int64_t number) {
        return isAny || (operand.kind == NodeKind::Number && operand.number == number);
      };
      keys[kZero] |= mayBe(0) ? bit : 0;
      keys[kOne] |= mayBe(1) ? bit : 0;
      keys[kAllOnes] |= mayBe(-1) || operand.number > 1 ? bit : 0;
      keys[kModest] |= isAny || isLarge ? bit : 0;
      keys[static_cast<uint8_t>(Opcode::Constant)] |= operand.kind != NodeKind::Number || isLarge ? bit : 0;
      keys[kAnyConstant] |= bit;
    }
  }
  if (std::ranges::any_of(rule.nodes.first(rule.patternSize),
                          [](const Node& node) { return node.kind == NodeKind::Matched; })) {
    noteRepeats(shelf, rule, count);
  }
  const TypeVariable& lastType = rule.types[rule.nodes[root.operands[count - 1]].type];
  shelf.forBits |= root.opcode != Opcode::Call && lastType.width == 1 ? bit : 0;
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

void RuleBook::noteRepeats(Shelf& shelf, const Rule& rule, uint32_t operandCount) {
  const uint64_t bit = uint64_t{1} << (shelf.rules.size() - 1);
  const uint8_t* operands = rule.nodes[0].operands;
  for (uint32_t one = 0; one < operandCount; ++one) {
    for (uint32_t other = 0; other < operandCount; ++other) {
      const Node& outer = rule.nodes[operands[other]];
      const auto isOne = [&](uint8_t place) { return identityOf(rule, place) == identityOf(rule, operands[one]); };
      const uint32_t innerCount = outer.kind == NodeKind::Instruction ? outer.operandCount : 0;
      shelf.bySharing[one][other] |= one < other && isOne(operands[other]) ? bit : 0;
      shelf.byNesting[one][other] |= std::any_of(outer.operands, outer.operands + innerCount, isOne) ? bit : 0;
      shelf.repeating |= shelf.bySharing[one][other] | shelf.byNesting[one][other];
    }
  }
}

// The candidates are for the operands as they stand, and with the first two turned round.
void RuleBook::dropUnrepeated(const Shelf& shelf, const Function& function, const ValueId* operands,
                              uint64_t* candidates) {
  constexpr uint32_t kTurned[] = {1, 0, 2};
  const uint32_t count = operands[2] ? 3 : 2;
  for (uint32_t one = 0; one < count; ++one) {
    for (uint32_t other = 0; other < count; ++other) {
      if (one == other) {
        continue;
      }
      const uint64_t nesting[] = {shelf.byNesting[one][other], shelf.byNesting[kTurned[one]][kTurned[other]]};
      bool isNested = false;
      if (((candidates[0] & nesting[0]) | (candidates[1] & nesting[1])) != 0) {
        for (const ValueId inner : function.operands(operands[other])) {
          isNested |= inner == operands[one];
        }
      }
      const bool isShared = operands[one] == operands[other];
      candidates[0] &= ~((isNested ? 0 : nesting[0]) | (isShared ? 0 : shelf.bySharing[one][other]));
      candidates[1] &= ~((isNested ? 0 : nesting[1]) | (isShared ? 0 : shelf.bySharing[kTurned[one]][kTurned[other]]));
    }
  }
}

uint32_t RuleBook::keyOf(const Function& function, ValueId operand) {
  constexpr uint32_t kNarrowestKeyed = 8;
  if (!isConstant(operand)) {
    return static_cast<uint8_t>(function.opcode(operand));
  }
  const ConstantStore& constants = function.constants();
  const uint32_t width = constants.isSmallInteger(operand) ? function.types().bits(constants.type(operand)) : 0;
  if (width < kNarrowestKeyed) {
    return kAnyConstant;
  }
  const int64_t number = constants.signedValue(operand);
  if (number >= -1 && number <= 1) {
    return number == 0 ? kZero : number == 1 ? kOne : kAllOnes;
  }
  return fitsSigned(number, width - 1) ? kModest : static_cast<uint8_t>(Opcode::Constant);
}

const Rule* RuleBook::findMatch(Matcher& matcher, const Function& function, ValueId instruction,
                                Selection selection) const {
  constexpr uint32_t kAny = static_cast<uint8_t>(Opcode::Erased);
  const Instruction& header = function[instruction];
  const uint32_t first = header.opcode == Opcode::Call ? 1 : 0;
  const uint32_t count = std::min(header.operandCount - first, 3U);
  ValueId operands[3];
  uint32_t keys[3] = {kAny, kAny, kAny};
  for (uint32_t index = 0; index < count; ++index) {
    operands[index] = function.operand(instruction, first + index);
    keys[index] = keyOf(function, operands[index]);
  }
  const bool isOfBits = function.types().scalar(function.type(operands[count - 1])) == kI1;
  const uint8_t turnedVariant =
      isComparison(header.opcode) ? static_cast<uint8_t>(swapped(header.predicate())) : header.variant;
  for (const Shelf& shelf : shelves_[static_cast<uint8_t>(header.opcode)]) {
    const auto taking = [&](uint32_t index, uint32_t key) {
      return shelf.byOperand[index][key] | shelf.byOperand[index][kAny];
    };
    const auto being = [&](uint8_t variant) {
      return shelf.byVariant[variant % (kVariantCount - 1)] | shelf.byVariant[kVariantCount - 1];
    };
    const uint64_t possible = taking(2, keys[2]) & shelf.bySelection[static_cast<uint8_t>(selection)] &
                              (isOfBits ? ~uint64_t{0} : ~shelf.forBits);
    uint64_t byOrder[] = {possible & taking(0, keys[0]) & taking(1, keys[1]) & being(header.variant),
                          possible & taking(0, keys[1]) & taking(1, keys[0]) & being(turnedVariant) & shelf.commuting};
    if (((byOrder[0] | byOrder[1]) & shelf.repeating) != 0) {
      dropUnrepeated(shelf, function, operands, byOrder);
    }
    for (uint64_t candidates = byOrder[0] | byOrder[1]; candidates != 0; candidates &= candidates - 1) {
      const int place = std::countr_zero(candidates);
      const uint32_t orders = ((byOrder[0] >> place) & 1) | (((byOrder[1] >> place) & 1) << 1);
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
