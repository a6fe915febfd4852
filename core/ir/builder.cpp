#include "core/ir/builder.h"

namespace passlens {

void Builder::setOrigin(ValueId local) {
  const Instruction& origin = function()[local];
  line_ = origin.line;
  originSerial_ = origin.serial;
  debugLocation_ = origin.debugLocation;
}

void Builder::placeBefore(ValueId instruction) {
  position_ = function_->before(instruction);
  setOrigin(instruction);
}

ValueId Builder::emit(Instruction header, std::span<const ValueId> operands) {
  header.line = header.line != 0 ? header.line : line_;
  header.debugLocation = header.debugLocation ? header.debugLocation : debugLocation_;
  const ValueId instruction = function_->insert(position_, header, operands);
  if (originSerial_ != 0) {
    function_->noteDerivation(DerivationKind::Rewritten, originSerial_, function()[instruction].serial);
  }
  return instruction;
}

ValueId Builder::binary(Opcode opcode, ValueId left, ValueId right, uint32_t flags) {
  return emit({.opcode = opcode, .flags = flags, .type = function_->type(left)}, {left, right});
}

ValueId Builder::binary(Opcode opcode, ValueId left, int64_t right, uint32_t flags) {
  return binary(opcode, left, function_->constants().signedInteger(function_->type(left), right), flags);
}

ValueId Builder::negate(ValueId value) {
  return binary(Opcode::Sub, function_->constants().zero(function_->type(value)), value);
}

ValueId Builder::unary(Opcode opcode, ValueId value, uint32_t flags) {
  return emit({.opcode = opcode, .flags = flags, .type = function_->type(value)}, {value});
}

ValueId Builder::cast(Opcode opcode, ValueId value, TypeId type, uint32_t flags) {
  return function_->type(value) == type ? value : emit({.opcode = opcode, .flags = flags, .type = type}, {value});
}

ValueId Builder::resize(ValueId value, TypeId type, bool isSigned) {
  const TypeStore& types = function_->types();
  if (types.bits(types.scalar(type)) < types.bits(types.scalar(function_->type(value)))) {
    return cast(Opcode::Trunc, value, type);
  }
  return cast(isSigned ? Opcode::SExt : Opcode::ZExt, value, type);
}

ValueId Builder::compare(Predicate predicate, ValueId left, ValueId right, uint32_t flags) {
  return emit({.opcode = predicate <= Predicate::FTrue ? Opcode::FCmp : Opcode::ICmp,
               .variant = static_cast<uint8_t>(predicate),
               .flags = flags,
               .type = function_->types().withElement(function_->type(left), kI1)},
              {left, right});
}

ValueId Builder::compare(Predicate predicate, ValueId left, int64_t right) {
  const TypeId type = function_->type(left);
  ConstantStore& constants = function_->constants();
  return compare(predicate, left, right == 0 ? constants.zero(type) : constants.signedInteger(type, right));
}

ValueId Builder::select(ValueId condition, ValueId whenTrue, ValueId whenFalse, uint32_t flags) {
  return emit({.opcode = Opcode::Select, .flags = flags, .type = function_->type(whenTrue)},
              {condition, whenTrue, whenFalse});
}

ValueId Builder::phi(BlockId block, TypeId type) {
  const Position saved = std::exchange(position_, function_->atStart(block));
  const ValueId result = emit({.opcode = Opcode::Phi, .type = type}, {});
  position_ = saved;
  return result;
}

ValueId Builder::stackSlot(TypeId type, uint64_t alignment) {
  Instruction header{.opcode = Opcode::Alloca,
                     .type = function_->types().pointer(function_->layout().allocaAddressSpace()),
                     .detail = type.index};
  header.setAlignment(alignment);
  return emit(header, {function_->constants().integer(kI32, 1)});
}

ValueId Builder::load(TypeId type, ValueId pointer, uint64_t alignment, uint32_t flags) {
  Instruction header{.opcode = Opcode::Load, .flags = flags, .type = type};
  header.setAlignment(alignment);
  return emit(header, {pointer});
}

ValueId Builder::store(ValueId value, ValueId pointer, uint64_t alignment, uint32_t flags) {
  Instruction header{.opcode = Opcode::Store, .flags = flags};
  header.setAlignment(alignment);
  return emit(header, {value, pointer});
}

ValueId Builder::elementPointer(TypeId element, ValueId pointer, ValueId index, uint32_t flags) {
  return emit(
      {.opcode = Opcode::GetElementPtr, .flags = flags, .type = function_->type(pointer), .detail = element.index},
      {pointer, index});
}

ValueId Builder::offsetPointer(ValueId pointer, int64_t bytes, uint32_t flags) {
  if (bytes == 0) {
    return pointer;
  }
  TypeStore& types = function_->types();
  const TypeId indexType = types.integer(function_->layout().indexBits(types[function_->type(pointer)].addressSpace));
  return elementPointer(kI8, pointer, function_->constants().signedInteger(indexType, bytes), flags);
}

ValueId Builder::extractElement(ValueId vector, uint32_t lane) {
  return emit({.opcode = Opcode::ExtractElement, .type = function_->types().element(function_->type(vector))},
              {vector, function_->constants().integer(kI32, lane)});
}

ValueId Builder::insertElement(ValueId vector, ValueId element, uint32_t lane) {
  return emit({.opcode = Opcode::InsertElement, .type = function_->type(vector)},
              {vector, element, function_->constants().integer(kI32, lane)});
}

ValueId Builder::shuffle(ValueId first, ValueId second, std::span<const int32_t> lanes) {
  TypeStore& types = function_->types();
  ConstantStore& constants = function_->constants();
  SmallVector<ValueId, 16> mask;
  for (const int32_t lane : lanes) {
    mask.push_back(lane < 0 ? constants.poison(kI32) : constants.signedInteger(kI32, lane));
  }
  const TypeId type = types.vector(types.element(function_->type(first)), mask.size());
  return emit({.opcode = Opcode::ShuffleVector, .type = type},
              {first, second, constants.aggregate(types.vector(kI32, mask.size()), mask)});
}

ValueId Builder::extractValue(ValueId aggregate, uint32_t index) {
  return emit({.opcode = Opcode::ExtractValue,
               .type = function_->types().part(function_->type(aggregate), index),
               .detail = function_->module().internIndices({&index, 1})},
              {aggregate});
}

ValueId Builder::insertValue(ValueId aggregate, ValueId part, uint32_t index) {
  return emit({.opcode = Opcode::InsertValue,
               .type = function_->type(aggregate),
               .detail = function_->module().internIndices({&index, 1})},
              {aggregate, part});
}

ValueId Builder::call(GlobalId callee, std::span<const ValueId> arguments) {
  Module& module = function_->module();
  const Global& declaration = module.globals[callee];
  SmallVector<ValueId, 8> operands{declaration.address};
  operands.append(arguments);
  return emit({.opcode = Opcode::Call,
               .variant = static_cast<uint8_t>(declaration.intrinsic),
               .type = module.types.result(declaration.valueType),
               .detail = module.internCallInfo({.functionType = declaration.valueType,
                                                .callingConvention = declaration.callingConvention,
                                                .argumentCount = static_cast<uint32_t>(arguments.size())})},
              operands);
}

ValueId Builder::intrinsic(Intrinsic intrinsic, TypeId result, std::span<const ValueId> arguments, uint32_t flags) {
  SmallVector<TypeId> parameters;
  for (const ValueId argument : arguments) {
    parameters.push_back(function_->type(argument));
  }
  const TypeId functionType = function_->types().function(result, parameters);
  const ValueId instruction = call(function_->module().declareIntrinsic(intrinsic, functionType), arguments);
  function()[instruction].flags = flags;
  return instruction;
}

ValueId Builder::jump(BlockId target) {
  return emit({.opcode = Opcode::Jump}, {asValue(target)});
}

ValueId Builder::branch(ValueId condition, BlockId whenTrue, BlockId whenFalse) {
  return emit({.opcode = Opcode::Branch}, {condition, asValue(whenTrue), asValue(whenFalse)});
}

ValueId Builder::unreachable() {
  return emit({.opcode = Opcode::Unreachable}, {});
}

}  // namespace passlens
