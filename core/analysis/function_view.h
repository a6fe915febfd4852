// The base of analyses and passes: a function, its stores, and the questions that they all keep asking.
#pragma once

#include "core/ir/effects.h"
#include "core/ir/function.h"

namespace passlens {

class FunctionView {
 public:
  explicit FunctionView(Function& function)
      : function_(function),
        module_(function.module()),
        constants_(module_.constants),
        types_(module_.types),
        layout_(module_.layout) {}

 protected:
  Opcode opcode(ValueId value) const { return function_.opcode(value); }
  bool is(ValueId value, Opcode expected) const { return opcode(value) == expected; }
  ValueId operand(ValueId instruction, uint32_t index) const { return function_.operand(instruction, index); }
  ValueId leftOf(ValueId instruction) const { return operand(instruction, 0); }
  ValueId rightOf(ValueId instruction) const { return operand(instruction, 1); }
  TypeId typeOf(ValueId value) const { return function_.type(value); }
  // 0 for anything but a scalar number.
  uint32_t widthOf(ValueId value) const { return types_.bits(typeOf(value)); }
  BlockId blockOf(ValueId value) const { return function_.blockOf(value); }
  ValueId terminator(BlockId block) const { return function_.terminator(block); }
  uint32_t flagsOf(ValueId instruction) const { return function_[instruction].flags; }
  bool has(ValueId instruction, uint32_t flag) const { return function_[instruction].has(flag); }
  Predicate predicateOf(ValueId comparison) const { return function_[comparison].predicate(); }
  uint32_t lineOf(ValueId local) const { return function_[local].line; }
  bool isSoleUse(ValueId value, Opcode expected) const { return is(value, expected) && function_.hasOneUse(value); }
  ValueId poisonLike(ValueId value) const { return constants_.poison(typeOf(value)); }

  // A "number" is a constant integer of at most 64 bits.
  bool isNumber(ValueId value) const { return constants_.isSmallInteger(value); }
  uint64_t number(ValueId value) const { return constants_.unsignedValue(value); }
  int64_t signedNumber(ValueId value) const { return constants_.signedValue(value); }
  ValueId numberLike(ValueId model, uint64_t value) const { return constants_.integer(typeOf(model), value); }
  bool isSmallInteger(TypeId type) const { return types_.isInteger(type) && types_.bits(type) <= 64; }
  // A binary operation whose right operand is a number.
  bool isWithNumber(ValueId value, Opcode expected) const { return is(value, expected) && isNumber(rightOf(value)); }
  bool isNot(ValueId value) const { return is(value, Opcode::Xor) && constants_.isAllOnes(rightOf(value)); }
  bool isNegation(ValueId value) const { return is(value, Opcode::Sub) && constants_.isZero(leftOf(value)); }
  bool isExtension(ValueId value) const { return is(value, Opcode::ZExt) || is(value, Opcode::SExt); }

  bool isAccess(ValueId value) const { return is(value, Opcode::Load) || is(value, Opcode::Store); }
  bool isSimpleAccess(ValueId value) const { return isAccess(value) && function_[value].isSimpleAccess(); }
  // These two take a load or a store.
  ValueId pointerOf(ValueId access) const { return operand(access, is(access, Opcode::Store) ? 1 : 0); }
  ValueId accessedValue(ValueId access) const { return is(access, Opcode::Store) ? leftOf(access) : access; }
  // A memcpy, memmove or memset that is not volatile.
  bool isBulkAccess(ValueId value) const {
    const Intrinsic intrinsic = function_.intrinsic(value);
    return isBulkIntrinsic(intrinsic) && is(value, Opcode::Call) && constants_.isZero(operand(value, 4));
  }
  bool isFill(ValueId bulkAccess) const { return familyOf(function_.intrinsic(bulkAccess)) == IntrinsicFamily::Fill; }
  bool isMarker(ValueId value) const { return isLifetimeMarker(function_.intrinsic(value)); }
  uint32_t indexWidth(ValueId pointer) const { return layout_.indexBits(types_[typeOf(pointer)].addressSpace); }
  const AttributeEntry* parameterAttribute(ValueId argument, Attribute attribute) const {
    return module_.attributes.find(module_.attributes.ofParameter(function_.global().attributes, argument.index),
                                   attribute);
  }

  Function& function_;
  Module& module_;
  ConstantStore& constants_;
  TypeStore& types_;
  const DataLayout& layout_;
};

}  // namespace passlens
