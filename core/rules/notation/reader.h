// Turns the text of rules into their data.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "core/rules/notation/rule.h"

namespace passlens::rules {

class RuleSet {
 public:
  // Throws CompileError, with the line and column of a mistake.
  explicit RuleSet(std::string_view text);
  RuleSet(const RuleSet&) = delete;

  std::span<const Rule> rules() const { return rules_; }
  // By node, the names that a rule gives its variables.
  std::span<const std::string> variablesOf(size_t rule) const { return storage_[rule].variables; }

 private:
  struct Storage {
    std::string name;
    std::string text;
    std::string reason;
    std::vector<Node> nodes;
    std::vector<std::string> variables;
  };

  std::deque<Storage> storage_;
  std::vector<Rule> rules_;
};

}  // namespace passlens::rules
