// Lays a rule's trees out as nodes, and holds each part to what may stand in it.
#include "core/rules/notation/reader.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "core/rules/notation/typing.h"
#include "core/rules/notation/words.h"
#include "core/support/diagnostics.h"

namespace passlens::rules {
namespace {

[[noreturn]] void fail(const Term& term, std::string message) {
  failInvalid(std::move(message), term.line, term.column);
}

bool isComputed(const Term& term) {
  return term.node.kind == NodeKind::Calculation || term.node.kind == NodeKind::Function;
}

bool isSameTerm(const Term& left, const Term& right) {
  const auto fieldsOf = [](const Node& node) {
    return std::tuple(node.kind, node.opcode, node.variant, node.type, node.flags, node.number);
  };
  return fieldsOf(left.node) == fieldsOf(right.node) && left.name == right.name &&
         std::equal(left.operands.begin(), left.operands.end(), right.operands.begin(), right.operands.end(),
                    isSameTerm);
}

Term combined(Opcode opcode, Predicate predicate, Term left, Term right) {
  const Node node{.kind = NodeKind::Calculation, .opcode = opcode, .variant = static_cast<uint8_t>(predicate)};
  Term term{.node = node, .line = right.line, .column = right.column};
  term.operands = {std::move(left), std::move(right)};
  return term;
}

// `lshr %x, width - 1` stands for `lshr %x, C if C == width - 1`.
void moveCalculationsToCondition(Term& term, WrittenRule& written, std::deque<std::string>& names) {
  for (Term& operand : term.operands) {
    if (!isComputed(operand)) {
      moveCalculationsToCondition(operand, written, names);
      continue;
    }
    const bool isPredicate =
        isComparison(term.node.opcode) && &operand == &term.operands.back() && term.operands.size() == 3;
    const Term variable{.node = {isPredicate ? NodeKind::Predicate : NodeKind::Constant},
                        .name = names.emplace_back("#" + std::to_string(names.size())),
                        .line = operand.line,
                        .column = operand.column};
    Term test = combined(Opcode::ICmp, Predicate::Eq, variable, std::exchange(operand, variable));
    written.condition = {written.condition.empty() ? test : combined(Opcode::And, {}, test, written.condition[0])};
  }
}

class Flattener {
 public:
  Flattener(Rule& rule, std::vector<Node>& nodes) : rule_(rule), nodes_(nodes) {}

  std::vector<std::string> run(const WrittenRule& written) {
    if (written.pattern.node.kind != NodeKind::Instruction) {
      fail(written.pattern, "a pattern must be an instruction");
    }
    addPattern(written.pattern);
    rule_.patternSize = static_cast<uint8_t>(nodes_.size());
    for (const Term& condition : written.condition) {
      rule_.condition = addCalculation(condition, true);
    }
    rule_.mixesShapes = true;
    addResult(written.result);
    std::vector<std::string> names;
    for (const Term* term : pattern_) {
      names.emplace_back(term->name);
    }
    return names;
  }

 private:
  uint8_t add(const Node& node, const Term& term) {
    if (nodes_.size() == kMostNodes) {
      fail(term, "this rule is too large");
    }
    nodes_.push_back(node);
    nodes_.back().operandCount = node.kind == NodeKind::Matched ? 0 : static_cast<uint8_t>(term.operands.size());
    return static_cast<uint8_t>(nodes_.size() - 1);
  }

  // The first of the pattern's nodes that is written as this term is; 0 for none.
  uint8_t findInPattern(const Term& term) const {
    for (size_t place = 1; place < pattern_.size(); ++place) {
      if (isSameTerm(*pattern_[place], term) && ((shielded_ >> place) & 1) == 0) {
        return static_cast<uint8_t>(place);
      }
    }
    return 0;
  }

  uint8_t addMatched(uint8_t first, const Term& term) {
    if (first == 0) {
      fail(term, "the pattern has no " + std::string(term.name));
    }
    const bool isValue = nodes_[first].kind == NodeKind::Value;
    return add({.kind = NodeKind::Matched, .type = term.node.type, .operands = {first}, .asksOfValue = isValue}, term);
  }

  uint8_t addPattern(const Term& term, bool isInArm = false) {
    const uint8_t first = term.name.empty() ? 0 : findInPattern(term);
    pattern_.push_back(&term);
    const uint8_t place = first != 0 ? addMatched(first, term) : add(term.node, term);
    rule_.matchedCount += term.node.kind == NodeKind::Instruction ? 1 : 0;
    markedFlags_ |= term.node.optionalFlags;
    shielded_ |= uint64_t{isInArm && term.node.kind == NodeKind::Instruction} << place;
    for (size_t index = 0; index < term.operands.size(); ++index) {
      const uint8_t operand =
          addPattern(term.operands[index], isInArm || (term.node.opcode == Opcode::Select && index != 0));
      nodes_[place].operands[index] = operand;
    }
    return place;
  }

  uint8_t addCalculation(const Term& term, bool isInCondition) {
    if (term.node.kind == NodeKind::Instruction) {
      fail(term, "an instruction cannot be part of a condition or a calculation");
    }
    if (!term.name.empty()) {
      return addMatched(findInPattern(term), term);
    }
    Node node = term.node;
    for (size_t index = 0; index < term.operands.size(); ++index) {
      node.operands[index] = addCalculation(term.operands[index], isInCondition);
      const Node& operand = nodes_[node.operands[index]];
      node.asksOfValue |=
          operand.asksOfValue && (node.kind != NodeKind::Function || node.builtin() != Builtin::WidthOf);
      const bool isJoin =
          node.kind == NodeKind::Calculation && (node.opcode == Opcode::And || node.opcode == Opcode::Or);
      if (operand.asksOfValue && operand.kind != NodeKind::Matched && rule_.types[operand.type].width == 1 && !isJoin) {
        fail(term, "what is known of a value can only be joined by && and ||; write the opposite test");
      }
    }
    if (node.asksOfValue && !isInCondition) {
      fail(term, "only constants can be computed with; for a value, use an instruction");
    }
    return add(node, term);
  }

  uint8_t addResult(const Term& term) {
    if (term.node.kind != NodeKind::Instruction) {
      return addCalculation(term, false);
    }
    if (const uint8_t first = findInPattern(term)) {
      nodes_[first].isKept = true;
      return addMatched(first, term);
    }
    if ((term.node.optionalFlags & ~markedFlags_) != 0) {
      fail(term, "a flag with '?' must have one in the pattern too");
    }
    Node node = term.node;
    bool isConstant = node.opcode != Opcode::Call;
    for (size_t index = 0; index < term.operands.size(); ++index) {
      node.operands[index] = addResult(term.operands[index]);
      isConstant = isConstant && isOfConstants(term.operands[index]);
    }
    rule_.madeCount += isConstant ? 0 : 1;
    rule_.mixesShapes =
        rule_.mixesShapes && !isCast(node.opcode) && !isComparison(node.opcode) && signatureOf(node) != "ijj";
    return add(node, term);
  }

  static bool isOfConstants(const Term& term) {
    return isComputed(term) || (term.node.kind != NodeKind::Value &&
                                std::all_of(term.operands.begin(), term.operands.end(), isOfConstants));
  }

  Rule& rule_;
  std::vector<Node>& nodes_;
  std::vector<const Term*> pattern_;
  uint32_t markedFlags_ = 0;
  // The instructions in a select's arms. They may be poison where it is not, so the result makes its own.
  uint64_t shielded_ = 0;
};

}  // namespace

RuleSet::RuleSet(std::string_view text) {
  constexpr size_t kMostRules = 2000;
  for (WrittenRule& written : parseRules(text)) {
    if (rules_.size() == kMostRules) {
      failInvalid("there may be at most " + std::to_string(kMostRules) + " rules", written.line);
    }
    for (const Rule& earlier : rules_) {
      if (earlier.name == written.name) {
        failInvalid("the rule of line " + std::to_string(earlier.line) + " has this name too", written.line, 1);
      }
    }
    Storage& storage = storage_.emplace_back(Storage{std::string(written.name), written.text, written.reason});
    Rule rule{.name = storage.name, .text = storage.text, .reason = storage.reason, .line = written.line};
    std::deque<std::string> names;
    moveCalculationsToCondition(written.pattern, written, names);
    inferTypes(written, rule);
    storage.variables = Flattener(rule, storage.nodes).run(written);
    rule.nodes = storage.nodes;
    rules_.push_back(rule);
  }
}

}  // namespace passlens::rules
