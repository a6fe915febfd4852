// What becomes of everything that IR can ask for besides its instructions: attributes, module flags, operand bundles,
// calling conventions, assembly constraints and processor features. Nothing is ignored without a row that says why.
#pragma once

#include <span>
#include <string_view>

#include "core/ir/module.h"

namespace passlens {

enum class Subject : uint8_t {
  // A keyword or a string on a function that is defined.
  FunctionAttribute,
  // One on a call, or on the function that it names. Any without a row speaks only of the function's own code.
  CallAttribute,
  // On a parameter or a result.
  ValueAttribute,
  // A variable's keyword or string attribute, a global's metadata, or the kind of its comdat.
  GlobalProperty,
  ModuleFlag,
  Bundle,
  Convention,
  // The kinds that `AssemblyConstraint::kindName` gives.
  Constraint,
  // From "target-features". Any without a row only offers instructions, or takes away ones that we never use.
  Feature,
};

enum class Verdict : uint8_t { Honoured, Harmless, Refused };

struct Treatment {
  Subject subject;
  Verdict verdict;
  // Separated by commas. "name=value" matches only that value, and a last '*' any ending. The first match counts.
  std::string_view names;
  // What is done, why nothing need be, or what is missing.
  std::string_view reason;
  // A module that names this function has been instrumented already, so that nothing is left to refuse.
  std::string_view unlessDeclared;
};

std::span<const Treatment> allTreatments();
// Null for a name that no row has.
const Treatment* findTreatment(Subject subject, std::string_view name, std::string_view value = {});
const Treatment* findTreatment(const Module& module, Subject subject, const AttributeEntry& attribute);
bool isRefused(const Module& module, const Treatment* treatment);

}  // namespace passlens
