#include "core/pipeline/plan/own_rules.h"

#include "core/rules/checker.h"
#include "core/rules/rewrites.h"
#include "core/schema/options.h"

namespace passlens {
namespace {

api::RuleInfo describe(const rules::Rule& rule) {
  return {std::string(rule.name), std::string(rule.text), std::string(rule.reason), rule.line};
}

struct CheckedText {
  std::string text;
  std::shared_ptr<const rules::RuleSet> rules;
  api::RuleList list;
};

CheckedText check(std::string_view text) {
  CheckedText checked{std::string(text)};
  api::RuleList& list = checked.list;
  try {
    checked.rules = std::make_shared<rules::RuleSet>(text);
    for (const rules::Rule& rule : checked.rules->rules()) {
      const rules::Verdict verdict = rules::checkRule(rule, checked.rules->variablesOf(list.rules.size()));
      list.rules.push_back(describe(rule));
      const std::string subject = "the rule " + quoted(rule.name);
      if (!verdict.counterexample.empty()) {
        list.rules.back().counterexample = verdict.counterexample;
        list.diagnostics.push_back({Severity::Error, subject + " is wrong: " + verdict.counterexample, rule.line, 1});
      } else if (!verdict.everApplies) {
        list.diagnostics.push_back(
            {Severity::Error,
             subject + " cannot be checked: no input that was tried meets its condition and is defined", rule.line, 1});
      }
    }
  } catch (const CompileError& error) {
    list.diagnostics.push_back(error.diagnostic);
  }
  list.status = list.diagnostics.empty() ? Status::Ok : Status::Invalid;
  return checked;
}

// A page compiles with the same rules again at each key and for each target.
const CheckedText& checkOnce(std::string_view text) {
  static CheckedText last = check("");
  if (last.text != text) {
    last = check(text);
  }
  return last;
}

}  // namespace

api::RuleList listBuiltInRules() {
  api::RuleList list;
  for (const rules::Rule& rule : rules::builtInRules()) {
    list.rules.push_back(describe(rule));
  }
  for (const rules::RewriteInfo& rewrite : rules::kRewrites) {
    list.rules.push_back({std::string(rewrite.name), "", std::string(rewrite.reason)});
  }
  return list;
}

api::RuleList checkRules(std::string_view text) {
  return checkOnce(text).list;
}

std::shared_ptr<const rules::RuleSet> readCheckedRules(std::string_view text) {
  const CheckedText& checked = checkOnce(text);
  if (checked.list.status != Status::Ok) {
    const Diagnostic& first = checked.list.diagnostics[0];
    throw OptionError{"in line " + std::to_string(first.line) + " of the rules, " + first.message};
  }
  return checked.rules;
}

}  // namespace passlens
