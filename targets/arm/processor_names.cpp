#include "targets/arm/processor_names.h"

#include "core/ir/treatments.h"
#include "core/schema/options.h"
#include "core/support/text.h"

namespace passlens::arm {

namespace {

void requireListed(const std::string& subject, std::string_view name, std::span<const std::string_view> lists) {
  std::vector<std::string_view> names;
  for (std::string_view rest : lists) {
    while (!rest.empty()) {
      names.push_back(takeUntil(rest, ','));
    }
  }
  if (std::ranges::find(names, name) == names.end()) {
    failUnknown(subject, name, names);
  }
}

}  // namespace

// The features that ask something of the code are judged by the table of treatments, and registers when they are read.
void checkProcessorNames(const CpuRequest& request, std::string_view target,
                         std::span<const std::string_view> processors, std::span<const std::string_view> features) {
  if (!request.name.empty()) {
    requireListed("CPU for " + std::string(target), request.name, processors);
  }
  for (std::string_view rest = request.features; !rest.empty();) {
    const std::string_view name = takeUntil(rest, ',').substr(1);
    if (!name.starts_with("reserve-") && findTreatment(Subject::Feature, "+" + std::string(name)) == nullptr) {
      requireListed("feature for " + std::string(target), name, features);
    }
  }
}

}  // namespace passlens::arm
