#include "core/ir/library.h"

#include "core/ir/effects.h"
#include "core/support/text.h"

namespace passlens {

bool forbidsBuiltin(const Module& module, AttributeSetId attributes, std::string_view name) {
  for (const AttributeEntry& entry : module.attributes.entries(attributes)) {
    std::string_view attribute = module.strings[entry.name];
    if (attribute == "no-builtins" || (dropPrefix(attribute, "no-builtin-") && attribute == name)) {
      return true;
    }
  }
  return false;
}

std::string_view libraryCallee(const Function& function, ValueId call) {
  const Module& module = function.module();
  const GlobalId callee = function.calledFunction(call);
  if (!callee || !module.isDeclaration(callee) || isGuaranteedTailCall(function, call)) {
    return {};
  }
  const bool isForbidden =
      (function.callAttribute(call, Attribute::NoBuiltin) != nullptr && !function.callAttributeText(call, "builtin")) ||
      forbidsBuiltin(module, module.attributes.ofFunction(function.global().attributes), module.name(callee));
  return isForbidden ? std::string_view() : module.name(callee);
}

bool mayIntroduceCall(const Function& function, std::string_view name) {
  const Module& module = function.module();
  const GlobalId known = module.findGlobal(name);
  const bool isDefinedHere =
      known && !module.isDeclaration(known) && module.globals[known].linkage != Linkage::AvailableExternally;
  return !isDefinedHere && !forbidsBuiltin(module, module.attributes.ofFunction(function.global().attributes), name);
}

}  // namespace passlens
