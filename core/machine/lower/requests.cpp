#include "core/machine/lower/requests.h"

#include <algorithm>

#include "core/support/text.h"
#include "core/text/vocabulary.h"

namespace passlens {

namespace {

std::string inQuotes(std::string_view text, char mark = '"') {
  return mark + std::string(text) + mark;
}

// Types nest only as deep as the reader allows.
bool hasWiderVector(const Module& module, TypeId type, uint32_t bits) {
  const TypeStore& types = module.types;
  if (types.isVector(type)) {
    return module.layout.sizeInBits(type) > bits;
  }
  const std::span<const TypeId> members = types.members(type);
  return (types.element(type) && hasWiderVector(module, types.element(type), bits)) ||
         std::any_of(members.begin(), members.end(),
                     [&](TypeId member) { return hasWiderVector(module, member, bits); });
}

}  // namespace

void RequestChecker::check(const Treatment* treatment, std::string_view kind, const std::string& shown, uint32_t line) {
  constexpr size_t kMostWarnings = 20;
  if (isRefused(module_, treatment)) {
    failUnsupported(std::string(kind) + " " + shown + " is not compiled: " + std::string(treatment->reason), line);
  }
  if (treatment == nullptr && unknownNames_.size() < kMostWarnings &&
      std::find(unknownNames_.begin(), unknownNames_.end(), shown) == unknownNames_.end()) {
    unknownNames_.push_back(shown);
    context_.warnings.push_back(
        {Severity::Warning, std::string(kind) + " " + shown + " is unknown, and has no effect on the code", line});
  }
}

void RequestChecker::checkName(Subject subject, std::string_view kind, std::string_view name, uint32_t line) {
  check(findTreatment(subject, name), kind, inQuotes(name, '\''), line);
}

void RequestChecker::checkAttributes(Subject subject, AttributeSetId set, uint32_t line) {
  const uint64_t key = pairKey(set.index, static_cast<uint32_t>(subject));
  if (!set || passedSets_.lookup(key)) {
    return;
  }
  for (const AttributeEntry& entry : module_.attributes.entries(set)) {
    const Treatment* treatment = findTreatment(module_, subject, entry);
    if (treatment == nullptr ? subject != Subject::CallAttribute : treatment->verdict == Verdict::Refused) {
      check(treatment, "the attribute", inQuotes(module_.nameOf(entry), entry.kind == Attribute::Quoted ? '"' : '\''),
            line);
    }
  }
  if (subject == Subject::FunctionAttribute && !module_.foreignOrigin.hasOtherCpu) {
    for (std::string_view rest = module_.attributeText(set, "target-features").value_or(""); !rest.empty();) {
      const std::string_view feature = takeUntil(rest, ',');
      if (const Treatment* treatment = feature.starts_with('+') ? findTreatment(Subject::Feature, feature) : nullptr) {
        check(treatment, "the feature", inQuotes(feature), line);
      }
    }
  }
  passedSets_[key] = true;
}

void RequestChecker::checkValues(AttributeListId list, uint32_t line) {
  const AttributeList attributes = module_.attributes.list(list);
  checkAttributes(Subject::ValueAttribute, attributes.result, line);
  for (const AttributeSetId parameter : attributes.parameters) {
    checkAttributes(Subject::ValueAttribute, parameter, line);
  }
}

void RequestChecker::checkConvention(uint32_t convention, uint32_t line) {
  if (convention != kCConvention) {
    const std::string_view name = vocabulary().conventions[convention];
    checkName(Subject::Convention, "the calling convention",
              name.empty() ? "cc " + std::to_string(convention) : std::string(name), line);
  }
}

void RequestChecker::checkProperties(const Global& global) {
  for (const Attachment& attachment : module_.metadata.attachments(global.attachments)) {
    checkName(Subject::GlobalProperty, "the metadata", "!" + std::string(module_.strings[attachment.kind]),
              global.line);
  }
  // Each is a keyword, perhaps with a string after it.
  for (std::string_view rest = module_.strings[global.carriedProperties]; !rest.empty();) {
    std::string_view property = takeUntil(rest, ',');
    dropPrefix(property, " ");
    std::string_view name = takeUntil(property, '"');
    name = takeUntil(name, ' ');
    if (!name.empty()) {
      check(findTreatment(Subject::GlobalProperty, name, takeUntil(property, '"')), "the property",
            inQuotes(name, '\''), global.line);
    }
  }
  if (global.partition) {
    checkName(Subject::GlobalProperty, "the property", "partition", global.line);
  }
  if (global.comdat && module_.comdats[global.comdat].selection != ComdatSelection::Any) {
    checkName(Subject::GlobalProperty, "the comdat kind",
              vocabulary().comdatSelections[module_.comdats[global.comdat].selection], global.line);
  }
}

void RequestChecker::checkModuleFlags() {
  for (const ModuleFlag& flag : module_.flags()) {
    check(findTreatment(Subject::ModuleFlag, flag.name, flag.text), "the module flag", inQuotes(flag.name), flag.line);
  }
}

void RequestChecker::checkData() {
  for (const Global& global : module_.globals) {
    if (!global.erased && global.kind != GlobalKind::Function) {
      checkProperties(global);
      checkAttributes(Subject::GlobalProperty, module_.attributes.ofFunction(global.attributes), global.line);
    }
  }
}

void RequestChecker::checkFunction(const Function& function, const Target& target) {
  const Global& global = function.global();
  if (global.foreignLine != 0) {
    failUnsupported("this IR was made for " + module_.foreignOrigin.name + ", and here it depends on " +
                        module_.foreignOrigin.dependence,
                    global.foreignLine);
  }
  checkConvention(global.callingConvention, global.line);
  checkAttributes(Subject::FunctionAttribute, module_.attributes.ofFunction(global.attributes), global.line);
  checkValues(global.attributes, global.line);
  checkProperties(global);
  checkWideVectors(global.valueType, function.id(), target, global.line);
  for (const BlockId block : function.blocks()) {
    for (const ValueId call : function.instructions(block)) {
      if (!isCall(function.opcode(call)) || function.intrinsic(call) == Intrinsic::Assume) {
        continue;
      }
      checkCall(function, call);
      if (function.intrinsic(call) == Intrinsic::None &&
          !module_.constants.is(function.callee(call), ConstantKind::InlineAssembly)) {
        checkWideVectors(function.callInfo(call).functionType, function.calledFunction(call), target,
                         function[call].line);
      }
    }
  }
}

void RequestChecker::checkCall(const Function& function, ValueId call) {
  const uint32_t line = function[call].line;
  if (!passedCalls_.contains(function[call].detail)) {
    const CallInfo& info = function.callInfo(call);
    checkConvention(info.callingConvention, line);
    checkAttributes(Subject::CallAttribute, module_.attributes.ofFunction(info.attributes), line);
    checkValues(info.attributes, line);
    for (const OperandBundle& bundle : info.bundles) {
      const std::string_view tag = module_.strings[bundle.tag];
      check(findTreatment(Subject::Bundle, tag), "the operand bundle", inQuotes(tag), line);
    }
    passedCalls_.insert(function[call].detail);
  }
  const GlobalId callee = module_.asGlobal(function.callee(call));
  if (callee && !passedCallees_.contains(callee)) {
    checkAttributes(Subject::CallAttribute, module_.attributes.ofFunction(module_.globals[callee].attributes), line);
    checkValues(module_.globals[callee].attributes, line);
    passedCallees_.insert(callee);
  }
}

// Between two functions of ours, any way of passing them will do.
void RequestChecker::checkWideVectors(TypeId type, GlobalId callee, const Target& target, uint32_t line) {
  const uint32_t vectorBits = target.description.vectorBits;
  if (!target.wideVectorFeature.empty() && hasWiderVector(module_, type, vectorBits) && !isCalledOnlyFromHere(callee)) {
    failUnsupported("with the feature " + inQuotes(target.wideVectorFeature) + ", a vector wider than " +
                        std::to_string(vectorBits) + " bits is passed in a register that is not compiled",
                    line);
  }
}

bool RequestChecker::isCalledOnlyFromHere(GlobalId function) {
  if (!function || !module_.globals[function].hasLocalLinkage()) {
    return false;
  }
  if (!escaping_) {
    BitSet& escaping = escaping_.emplace();
    std::vector<ValueId> pending;
    for (const GlobalId id : module_.globals.ids()) {
      pending.push_back(module_.globals[id].initializer);
      const Function* body = module_.body(id);
      for (ValueId user(0); body != nullptr && user.index < body->valueLimit(); ++user.index) {
        for (uint32_t index = isCall(body->opcode(user)) ? 1 : 0;
             body->isInstruction(user) && index < body->operandCount(user); ++index) {
          pending.push_back(body->operand(user, index));
        }
      }
    }
    while (!pending.empty()) {
      const ValueId value = pending.back();
      pending.pop_back();
      if (isConstant(value) && escaping.insert(constantIndex(value))) {
        const std::span<const ValueId> parts = module_.constants.operands(value);
        pending.insert(pending.end(), parts.begin(), parts.end());
      }
    }
  }
  return !escaping_->contains(constantIndex(module_.globals[function].address));
}

}  // namespace passlens
