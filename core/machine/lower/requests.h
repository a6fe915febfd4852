// Holds a module to the table of treatments: refuses what that refuses, and warns of names that it does not have.
#pragma once

#include "core/ir/treatments.h"
#include "core/machine/ir/target.h"
#include "core/support/bit_set.h"

namespace passlens {

class RequestChecker {
 public:
  RequestChecker(const Module& module, PassContext& context) : module_(module), context_(context) {}

  void checkModuleFlags();
  // The function's own attributes, and those of its calls.
  void checkFunction(const Function& function, const Target& target);
  // Variables, aliases and ifuncs.
  void checkData();

 private:
  // Diagnostics call it `kind`, and then `shown`.
  void check(const Treatment* treatment, std::string_view kind, const std::string& shown, uint32_t line);
  void checkName(Subject subject, std::string_view kind, std::string_view name, uint32_t line);
  void checkAttributes(Subject subject, AttributeSetId set, uint32_t line);
  void checkValues(AttributeListId list, uint32_t line);
  void checkConvention(uint32_t convention, uint32_t line);
  void checkProperties(const Global& global);
  void checkCall(const Function& function, ValueId call);
  void checkWideVectors(TypeId type, GlobalId callee, const Target& target, uint32_t line);
  bool isCalledOnlyFromHere(GlobalId function);

  const Module& module_;
  PassContext& context_;
  // What has passed already: a set of attributes as a subject, and a call's details.
  IntegerMap<bool> passedSets_;
  BitSet passedCalls_;
  BitSet passedCallees_;
  std::vector<std::string> unknownNames_;
  // The constants that are used other than as a callee; found when it is first needed.
  std::optional<BitSet> escaping_;
};

}  // namespace passlens
