#include "core/passes/vector/loop_plan.h"

#include <algorithm>

#include "core/analysis/value_words.h"

namespace passlens::vectorize {

std::string Obstacle::inWords(const Function& function) const {
  std::string words;
  for (const char* rest = text; *rest != '\0'; ++rest) {
    if (*rest == '{' || *rest == '[') {
      const ValueId subject = rest[1] == '1' ? first : second;
      words += *rest == '{' ? nameInWords(function, subject) : accessInWords(function, subject);
      rest += 2;
    } else {
      words += *rest == '#' ? std::to_string(count) : std::string(1, *rest);
    }
  }
  return words;
}

const Induction* LoopPlan::inductionOf(ValueId phi) const {
  const auto found = std::ranges::find(inductions, phi, &Induction::phi);
  return found != inductions.end() ? &*found : nullptr;
}

const Carried* LoopPlan::carriedOf(ValueId phi) const {
  const auto found = std::ranges::find(carried, phi, &Carried::phi);
  return found != carried.end() ? &*found : nullptr;
}

}  // namespace passlens::vectorize
