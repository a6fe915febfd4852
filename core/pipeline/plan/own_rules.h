// The rules that users write, and the list of those that are built in.
#pragma once

#include <memory>

#include "core/rules/notation/reader.h"
#include "schema_results.h"

namespace passlens {

api::RuleList listBuiltInRules();
// Reads and checks them. Each mistake, and each counterexample, is a diagnostic.
api::RuleList checkRules(std::string_view text);
// Throws OptionError unless all pass.
std::shared_ptr<const rules::RuleSet> readCheckedRules(std::string_view text);

}  // namespace passlens
