// Finds the variant of the target, and the rules, for each function. Functions with the same attributes share them.
#pragma once

#include <deque>

#include "core/machine/ir/code_rules.h"
#include "core/machine/ir/target.h"

namespace passlens {

class FunctionTargets {
 public:
  struct Choice {
    const Target* target;
    CodeRules rules;
  };

  explicit FunctionTargets(const Target& baseline) : baseline_(baseline) {}

  const Choice& choose(const Function& function);
  // The baseline's, for a function that the back end will refuse.
  const MachineDescription& describe(const Function& function);
  // Every feature that a function so far was allowed.
  Cpu widestCpu() const { return widest_.value_or(baseline_.cpu); }

 private:
  Cpu cpuOf(const Function& function) const;
  Cpu cpuOfHelpers(const Module& module) const;
  const Target& targetFor(const Cpu& cpu);

  const Target& baseline_;
  std::vector<std::unique_ptr<Target>> variants_;
  std::deque<Choice> choices_;
  // By set of attributes, and whether the function is a helper.
  IntegerMap<const Choice*> known_;
  std::optional<Cpu> widest_;
};

}  // namespace passlens
