// Arguments, results and calls, which all go through `.param` variables.
#include <algorithm>

#include "targets/ptx/selector.h"
#include "targets/ptx/symbols.h"

namespace passlens::ptx {

Selector::Place Selector::parameterPlace(const Parameter& parameter, std::string_view name) const {
  return {text(module_, name), kParameter, parameter.alignment};
}

void Selector::selectArguments() {
  const Global global = function_.global();
  if (global.prefixData || global.prologueData) {
    refuse("prefix and prologue data are not compiled");
  }
  prototype_ = prototypeOf(module_, global.valueType, global.attributes, isKernel_, global.line);
  const std::string stem = spellGlobal(module_, function_.id()) + "_param_";
  for (uint32_t index = 0; index < prototype_.parameters.size(); ++index) {
    const Parameter& parameter = prototype_.parameters[index];
    const Place place = parameterPlace(parameter, stem + std::to_string(index));
    if (index == function_.argumentCount()) {
      variadicArguments_ = loadValue(kPointer, place);
      break;
    }
    current_ = Function::argument(index);
    const TypeId type = function_.type(current_);
    const Operand value =
        parameter.isByValue ? receiveByValue(current_, parameter, place) : receive(type, parameter, place);
    values_[current_].operand = value;
    // The host can only have passed a global address.
    if (isKernel_ && parameter.type == kPointer && !parameter.isByValue) {
      code_[value.asRegister()].facts = kGlobal;
      values_[current_].isReadOnly =
          module_.attributes.has(module_.attributes.ofParameter(global.attributes, index), Attribute::NoAlias) &&
          isOnlyLoaded(current_, true, true);
    }
  }
}

// It is read where it lies if that is all that happens to it. Only a kernel may index a parameter. Otherwise a kernel
// makes a copy, and a device function takes the address, which makes the parameter local memory.
Operand Selector::receiveByValue(ValueId argument, const Parameter& parameter, const Place& place) {
  if (isOnlyLoaded(argument, isKernel_, false)) {
    values_[argument].isInParameter = true;
    return place.base;
  }
  const Place local = isKernel_ ? allocateLocal(parameter.bytes, parameter.alignment) : Place{place.base, kLocal};
  copyBytes(local, place, isKernel_ ? parameter.bytes : 0);
  return addressOf(local, spaceOf(types_, function_.type(argument), line()));
}

bool Selector::isOnlyLoaded(ValueId argument, bool allowsIndices, bool allowsMerges) const {
  std::vector<ValueId> pending{argument};
  IntegerMap<bool> seen;
  while (!pending.empty()) {
    const ValueId pointer = pending.back();
    pending.pop_back();
    for (const ValueId user : function_.users(pointer)) {
      const Opcode opcode = function_.opcode(user);
      const bool isStep = opcode == Opcode::GetElementPtr && (allowsIndices || isConstant(function_.operand(user, 1)));
      if (isStep || (allowsMerges && (opcode == Opcode::Phi || opcode == Opcode::Select))) {
        if (!std::exchange(seen[user.index], true)) {
          pending.push_back(user);
        }
      } else if ((opcode != Opcode::Load || !function_[user].isSimpleAccess()) &&
                 (opcode != Opcode::ICmp || !allowsMerges)) {
        return false;
      }
    }
  }
  return true;
}

Operand Selector::receive(TypeId type, const Parameter& parameter, const Place& place) {
  const Operand value = loadValue(parameter.type, place);
  return parameter.type == type ? value : convert(value, kindOf(type));
}

void Selector::pass(ValueId value, const Parameter& parameter, std::string_view name, AttributeSetId attributes) {
  const Place place = parameterPlace(parameter, name);
  if (parameter.isByValue) {
    const AttributeEntry* stated = module_.attributes.find(attributes, Attribute::Align);
    copyBytes(place, placeOf(value, stated != nullptr ? stated->number : module_.layout.alignment(parameter.type)),
              parameter.bytes);
    return;
  }
  Operand operand = valueOf(value);
  if (const TypeId type = function_.type(value); type != parameter.type) {
    operand = extend(operand, types_.bits(type), kindOf(parameter.type),
                     module_.attributes.has(attributes, Attribute::SignExtend));
  }
  storeValue(operand, parameter.type, place);
}

Operand Selector::packVariadicArguments(uint32_t first) {
  Place buffer = allocateLocal(0, 8);
  FrameObject& object = code_.frame.objects[FrameObjectId(buffer.base.id)];
  for (uint32_t index = first; index < function_.callArgumentCount(current_); ++index) {
    const ValueId argument = function_.callArgument(current_, index);
    const AttributeEntry* byValue = function_.callArgumentAttribute(current_, index, Attribute::ByVal);
    const TypeId type = byValue != nullptr ? byValue->type : function_.type(argument);
    const uint32_t alignment = module_.layout.alignment(type);
    const uint64_t offset = alignUp(object.size, alignment);
    object.alignment = std::max(object.alignment, alignment);
    object.size = offset + module_.layout.allocationSize(type);
    if (object.size > UINT16_MAX) {
      refuse("a call's variadic arguments must take less than 64 KB in PTX");
    }
    if (byValue != nullptr) {
      copyBytes(buffer.at(offset), placeOf(argument, 1), object.size - offset);
    } else {
      storeValue(valueOf(argument), type, buffer.at(offset));
    }
  }
  return addressOf(buffer, kGeneric);
}

// A call whose prototype is not its callee's goes through the callee's address.
Operand Selector::selectFunctionCall() {
  const CallInfo info = function_.callInfo(current_);
  const GlobalId named = module_.asGlobal(function_.callee(current_));
  const GlobalId callee = named ? resolveGlobal(module_, named, line()) : GlobalId();
  if (callee && kernels_.isKernel(callee)) {
    refuse("a kernel is launched by the host, and cannot be called");
  }
  if (isGuaranteedTailCall(function_, current_)) {
    refuse(std::string(function_[current_].has(kMustTail) ? "this musttail call" : "this tail call under tailcc") +
           " cannot be made a jump: PTX has no tail calls");
  }
  const bool isDirect = callee && module_.globals[callee].kind == GlobalKind::Function &&
                        module_.globals[callee].valueType == info.functionType;
  const Prototype prototype = prototypeOf(
      module_, info.functionType, isDirect ? module_.globals[callee].attributes : info.attributes, false, line());
  const Operand target = isDirect ? Operand::symbol(module_.globals[callee].address) : inRegister(input(0));
  const auto fixedCount = static_cast<uint32_t>(types_.members(info.functionType).size());
  const Operand further = types_[info.functionType].variadic ? packVariadicArguments(fixedCount) : Operand();

  emit(kAssembly, {"{"}, {});
  std::string names;
  std::string shapes;
  for (uint32_t index = 0; index < prototype.parameters.size(); ++index) {
    const Parameter& parameter = prototype.parameters[index];
    const std::string name = "param" + std::to_string(index);
    names += (index == 0 ? "" : ", ") + name;
    shapes += (index == 0 ? "" : ", ") + parameter.declaration("_");
    emit(kAssembly, {parameter.declaration(name), ";"}, {});
    if (index == fixedCount) {
      storeValue(further, kPointer, parameterPlace(parameter, name));
    } else {
      pass(function_.callArgument(current_, index), parameter, name,
           module_.attributes.ofParameter(info.attributes, index));
    }
  }
  if (prototype.result) {
    emit(kAssembly, {prototype.result->declaration("retval0"), ";"}, {});
  }
  if (!isDirect) {
    const std::string result = prototype.result ? "(" + prototype.result->declaration("_") + ") " : "";
    emit(kAssembly, {"$$prototype: .callprototype ", result, "_ (", shapes, ");"}, {});
  }
  emit(kEffect,
       {isDirect ? "call.uni " : "call ", prototype.result ? "(retval0), " : "", "$0, (", names,
        isDirect ? ")" : "), $$prototype"},
       {target});
  const Operand result = prototype.result ? receive(function_.type(current_), *prototype.result,
                                                    parameterPlace(*prototype.result, "retval0"))
                                          : Operand();
  emit(kAssembly, {"}"}, {});
  return result;
}

Operand Selector::selectCall() {
  const Intrinsic intrinsic = function_.intrinsic(current_);
  const TypeId type = function_.type(current_);
  const GlobalId callee = function_.calledFunction(current_);
  const std::string_view name = callee && module_.isDeclaration(callee) ? module_.name(callee) : "";
  if (const std::optional<Operand> result = selectBuiltin(name)) {
    return *result;
  }
  switch (intrinsic) {
    case Intrinsic::None:
      return constants_.is(function_.callee(current_), ConstantKind::InlineAssembly) ? selectAssembly()
                                                                                     : selectFunctionCall();
    case Intrinsic::VaStart:
      storeScalar(variadicArguments_.isRegister() ? variadicArguments_ : immediate(kLong, 0), 8,
                  placeOf(function_.callArgument(current_, 0), 8));
      return {};
    case Intrinsic::StackSave: {
      const Operand mark = temporary(kLong);
      emit(kEffect, {"stacksave.u64"}, {mark});
      return mark.asRegister();
    }
    case Intrinsic::FrameAddress:
    case Intrinsic::ReturnAddress:
      // The language reference allows null where the address cannot be found.
      return immediate(kLong, 0);
    case Intrinsic::GetRounding:
      return immediate(kindOf(type), 1);
    default:
      break;
  }
  if (familyOf(intrinsic) == IntrinsicFamily::CpuHint) {
    return {};
  }
  if (!isArithmeticIntrinsic(intrinsic)) {
    refuse("the intrinsic @" + std::string(module_.name(module_.asGlobal(function_.callee(current_)))) +
           " is not compiled for PTX");
  }
  return selectComputedIntrinsic();
}

}  // namespace passlens::ptx
