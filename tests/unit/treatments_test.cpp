#include "core/ir/treatments.h"

#include <catch2/catch_test_macros.hpp>

#include "core/text/vocabulary.h"

namespace passlens {

TEST_CASE("every attribute that the reader takes has a treatment wherever it may stand") {
  const Vocabulary& words = vocabulary();
  for (uint32_t number = 0; number < words.attributes.size(); ++number) {
    const std::string_view name = words.attributes[number];
    const uint8_t places = words.attributeRules[number].places;
    INFO(name);
    CHECK(((places & kOnFunction) == 0 || findTreatment(Subject::FunctionAttribute, name) != nullptr));
    CHECK((places == kOnFunction || findTreatment(Subject::ValueAttribute, name) != nullptr));
  }
  for (uint32_t number = 0; number < words.comdatSelections.size(); ++number) {
    CHECK(findTreatment(Subject::GlobalProperty, words.comdatSelections[number]) != nullptr);
  }
}

TEST_CASE("a treatment is chosen by name, by value and by prefix, and gives a reason") {
  const auto verdictOf = [](std::string_view name, std::string_view value) {
    return findTreatment(Subject::FunctionAttribute, name, value)->verdict;
  };
  CHECK(verdictOf("zero-call-used-regs", "skip") == Verdict::Harmless);
  CHECK(verdictOf("zero-call-used-regs", "all") == Verdict::Refused);
  CHECK(verdictOf("no-builtin-strlen", "") == Verdict::Honoured);
  CHECK(findTreatment(Subject::FunctionAttribute, "ss") == nullptr);
  for (const Treatment& treatment : allTreatments()) {
    CHECK(!treatment.reason.empty());
  }
}

}  // namespace passlens
