#include "core/passes/module/signatures.h"

#include "core/transform/editor.h"

namespace passlens {
namespace {

bool isOld(const NewParameter& parameter) {
  return parameter.argument == Function::argument(parameter.source);
}

AttributeListId rearranged(AttributeStore& store, AttributeListId old, std::span<const NewParameter> parameters,
                           bool hasResult) {
  AttributeList list{store.ofFunction(old), hasResult ? store.ofResult(old) : AttributeSetId()};
  for (const NewParameter& parameter : parameters) {
    const AttributeSetId set = isOld(parameter) ? store.ofParameter(old, parameter.source) : AttributeSetId();
    list.parameters.push_back(hasResult ? set : store.without(set, Attribute::Returned));
  }
  return store.internList(list);
}

}  // namespace

bool hasFixedSignature(const Function& function) {
  const Module& module = function.module();
  const Global& global = function.global();
  const SmallVector<uint32_t, 8> plainConventions{kCConvention,        kFastConvention,        kColdConvention,
                                                  kArmAapcsConvention, kArmAapcsVfpConvention, kPtxDeviceConvention};
  if (module.types[global.valueType].variadic || !plainConventions.contains(global.callingConvention) ||
      function.attributeText("allocsize") || function.attributeText("allockind") ||
      function.attributeText("presplitcoroutine") || function.hasAttribute(Attribute::ReturnsTwice) ||
      module.metadata.attached(global.attachments, module.strings.find("callback"))) {
    return true;
  }
  for (uint32_t index = 0; index < function.argumentCount(); ++index) {
    const AttributeSetId set = module.attributes.ofParameter(global.attributes, index);
    if ((isPassedSpecially(function, index) && !module.attributes.has(set, Attribute::ByVal)) ||
        (index != 0 && module.attributes.has(set, Attribute::StructReturn))) {
      return true;
    }
  }
  for (const BlockId block : function.blocks()) {
    const ValueId last = function[function.terminator(block)].previous;
    if (last && function[last].has(kMustTail)) {
      return true;
    }
  }
  return false;
}

void SignatureChanger::changeCall(const UseSite& call, const Function& callee,
                                  std::span<const NewParameter> parameters) {
  Function& caller = *call.function;
  Module& module = caller.module();
  CallInfo info = caller.callInfo(call.user);
  const SmallVector<ValueId, 8> old = caller.copyOperands(call.user);
  SmallVector<ValueId, 8> operands{old[0]};
  Builder builder(caller, call.user);
  for (const NewParameter& parameter : parameters) {
    ValueId value = old[parameter.source + 1];
    if (!isOld(parameter)) {
      value = builder.load(callee.type(parameter.argument), builder.offsetPointer(value, parameter.offset),
                           parameter.alignment);
      caller[value].attachments = parameter.attachments;
      caller[value].name = callee[parameter.argument].name;
    }
    operands.push_back(value);
  }
  operands.append(std::span(old).subspan(info.argumentCount + 1));
  for (const ValueId passed : std::span(old).subspan(1, info.argumentCount)) {
    leftOver_.emplace_back(&caller, passed);
  }
  caller.setOperands(call.user, operands);
  const bool hasResult = callee.resultType() != kVoid;
  info.functionType = callee.global().valueType;
  info.argumentCount = static_cast<uint32_t>(parameters.size());
  info.attributes = rearranged(module.attributes, info.attributes, parameters, hasResult);
  caller[call.user].detail = module.internCallInfo(info);
  if (hasResult || caller.type(call.user) == kVoid) {
    return;
  }
  // A debug record must not name what has no value, so the call is made afresh.
  Instruction header = caller[call.user];
  const StringId weights = knownName("prof");
  header.type = kVoid;
  header.name = {};
  header.flags &= ~kFastMathFlags;
  header.attachments =
      module.metadata.withAttachment({}, weights, module.metadata.attached(header.attachments, weights));
  builder.emit(header, operands);
  caller.replaceAndErase(call.user, module.constants.poison(caller.type(call.user)));
}

void SignatureChanger::change(Function& function, std::span<const UseSite> calls,
                              std::span<const NewParameter> parameters, bool dropsResult) {
  Module& module = function.module();
  SmallVector<TypeId, 8> types;
  Change& change = changes_.emplace_back(Change{&function});
  for (const NewParameter& parameter : parameters) {
    types.push_back(function.type(parameter.argument));
    change.arguments.push_back(parameter.argument);
  }
  Global& global = function.global();
  global.valueType = module.types.function(dropsResult ? kVoid : function.resultType(), types);
  global.attributes = rearranged(module.attributes, global.attributes, parameters, function.resultType() != kVoid);
  for (const UseSite& call : calls) {
    changeCall(call, function, parameters);
  }
  for (const BlockId block : function.blocks()) {
    if (const ValueId exit = function.terminator(block); dropsResult && function.opcode(exit) == Opcode::Return) {
      leftOver_.emplace_back(&function, function.operand(exit, 0));
      function.truncateOperands(exit, 0);
    }
  }
}

bool SignatureChanger::finish(PassContext& context) {
  for (const auto& [function, value] : leftOver_) {
    Editor(*function, context).eraseIfDead(value);
  }
  for (const auto& [function, arguments] : changes_) {
    function->setArguments(arguments);
  }
  return !changes_.empty();
}

}  // namespace passlens
