#include "core/pipeline/steps/processor.h"

#include "core/ir/treatments.h"
#include "core/support/text.h"

namespace passlens {
namespace {

// What the system around the code asks of it holds on any processor.
bool isDemandOfSystem(std::string_view feature) {
  const Treatment* treatment = feature.starts_with('+') ? findTreatment(Subject::Feature, feature) : nullptr;
  return (treatment != nullptr && treatment->verdict == Verdict::Refused) || feature.starts_with("+reserve-") ||
         isListed("+soft-float,+strict-align", feature);
}

AttributeSetId withText(Module& module, AttributeSetId set, std::string_view name, std::string_view text) {
  const StringId nameId = module.strings.intern(name);
  if (!text.empty()) {
    return module.attributes.with(set,
                                  {.kind = Attribute::Quoted, .name = nameId, .argument = module.strings.intern(text)});
  }
  SmallVector<AttributeEntry, 16> others;
  for (const AttributeEntry& entry : module.attributes.entries(set)) {
    if (entry.kind != Attribute::Quoted || entry.name != nameId) {
      others.push_back(entry);
    }
  }
  return module.attributes.internSet(others);
}

AttributeSetId withProcessor(Module& module, AttributeSetId set, const CompileOptions& options) {
  const bool isForeign = module.foreignOrigin.hasOtherCpu;
  std::string features;
  for (std::string_view rest = module.attributeText(set, "target-features").value_or(""); !rest.empty();) {
    const std::string_view feature = takeUntil(rest, ',');
    if (!isForeign && (options.cpu.empty() || isDemandOfSystem(feature))) {
      features.append(features.empty() ? "" : ",").append(feature);
    }
  }
  features.append(features.empty() || options.features.empty() ? "" : ",").append(options.features);
  set = withText(module, set, "target-features", features);
  if (isForeign || !options.cpu.empty()) {
    set = withText(module, withText(module, set, "tune-cpu", ""), "target-cpu", options.cpu);
  }
  return set;
}

}  // namespace

void adoptProcessor(Module& module, const CompileOptions& options) {
  IntegerMap<AttributeListId> adopted;
  for (const GlobalId id : module.globals.ids()) {
    if (module.body(id) == nullptr) {
      continue;
    }
    AttributeListId& attributes = module.globals[id].attributes;
    AttributeListId& known = adopted[attributes.index];
    if (!known) {
      AttributeList list = module.attributes.list(attributes);
      list.function = withProcessor(module, list.function, options);
      known = module.attributes.internList(list);
    }
    attributes = known;
  }
  module.foreignOrigin.hasOtherCpu = false;
}

}  // namespace passlens
