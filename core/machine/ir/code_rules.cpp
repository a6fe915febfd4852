#include "core/machine/ir/code_rules.h"

#include <algorithm>

#include "core/support/text.h"

namespace passlens {

namespace {

Reach reachOf(std::string_view word) {
  return word == "all" ? Reach::All : word.starts_with("non-leaf") ? Reach::NonLeaf : Reach::None;
}

void readFrameRules(const Function& function, CodeRules& rules) {
  const Module& module = function.module();
  const AttributeSetId attributes = module.attributes.ofFunction(function.global().attributes);
  const bool isHelper = isRuntimeHelper(function);
  rules.unwindsAnywhere =
      function.hasAttribute(Attribute::UnwindTable) || (isHelper && module.flag("uwtable").number != 0);
  rules.probesStack = function.hasAttribute("probe-stack");

  constexpr std::string_view kFramePointerFlags[] = {"none", "non-leaf", "all", "reserved", "non-leaf-no-reserve"};
  const uint64_t flag = isHelper ? module.flag("frame-pointer").number : 0;
  const std::string_view framePointer =
      function.attributeText("frame-pointer")
          .value_or(kFramePointerFlags[flag < std::size(kFramePointerFlags) ? flag : 0]);
  rules.framePointer = reachOf(framePointer);
  rules.reservesFramePointer = framePointer == "non-leaf" || framePointer == "reserved";

  const AttributeEntry* stated = module.attributes.find(attributes, Attribute::AlignStack);
  const uint64_t overridden = module.flag("override-stack-alignment").number;
  const uint64_t alignment = std::max(stated != nullptr ? stated->number : 0, overridden);
  constexpr uint64_t kMostAligned = 256;
  if (alignment > kMostAligned || (alignment != 0 && !std::has_single_bit(alignment))) {
    failUnsupported("a stack alignment must be a power of two, up to 256", function.global().line);
  }
  rules.stackAlignment = static_cast<uint32_t>(alignment);
  rules.distrustsStack = alignment != 0 || function.hasAttribute("stackrealign");
  rules.largestQuietFrame = leadingNumber(function.attributeText("warn-stack-size").value_or(""));
}

void readDefences(const Function& function, CodeRules& rules) {
  const Module& module = function.module();
  rules.protection = function.hasAttribute("sspreq")      ? Protection::Always
                     : function.hasAttribute("sspstrong") ? Protection::Strong
                     : function.hasAttribute("ssp")       ? Protection::Buffers
                                                          : Protection::None;
  rules.smallestBuffer =
      leadingNumber(function.attributeText("stack-protector-buffer-size").value_or("")).value_or(rules.smallestBuffer);
  rules.guardName = module.flag("stack-protector-guard-symbol").text;
  if (rules.guardName.empty() && module.flag("stack-protector-guard").text == "global") {
    rules.guardName = "__stack_chk_guard";
  }
  rules.tracksIndirectBranches = module.flag("cf-protection-branch").number != 0;

  // A flag of 1 stands for an attribute on every function. One of 2 only records that the functions have their own.
  const auto moduleAsks = [&](std::string_view name) {
    const uint64_t number = module.flag(name).number;
    return number == 1 || (number != 0 && isRuntimeHelper(function));
  };
  rules.enforcesBranchTargets = function.attributeText("branch-target-enforcement")
                                    ? function.hasAttribute("branch-target-enforcement")
                                    : moduleAsks("branch-target-enforcement");
  const std::string_view implied = !moduleAsks("sign-return-address")      ? "none"
                                   : moduleAsks("sign-return-address-all") ? "all"
                                                                           : "non-leaf";
  rules.signing = reachOf(function.attributeText("sign-return-address").value_or(implied));
  rules.signsWithSecondKey = function.attributeText("sign-return-address-key")
                                 .value_or(moduleAsks("sign-return-address-with-bkey") ? "b_key" : "") == "b_key";
}

}  // namespace

CodeRules readCodeRules(const Function& function) {
  CodeRules rules;
  rules.isExecutable = function.module().flag("PIE Level").number != 0;
  rules.bindsHelpersEagerly = function.module().flag("RtLibUseGOT").number != 0;
  rules.isNaked = function.hasAttribute(Attribute::Naked);
  if (rules.isNaked) {
    return rules;
  }
  rules.allowsTailCalls = !function.hasAttribute("disable-tail-calls");
  rules.keepsAllRegisters = function.hasAttribute("no_caller_saved_registers");
  readFrameRules(function, rules);
  readDefences(function, rules);
  return rules;
}

}  // namespace passlens
