// Makes instructions at a position. Each gets the line, the debug location and the ancestry of the builder's origin.
// The builder folds nothing. C++ leaves the order of a call's arguments open, so at most one argument of a call to it
// may itself build an instruction.
#pragma once

#include "core/ir/function.h"

namespace passlens {

class Builder {
 public:
  explicit Builder(Function& function) : function_(&function) {}
  // Before an instruction, which is also the origin.
  Builder(Function& function, ValueId instruction) : function_(&function) { placeBefore(instruction); }

  Function& function() const { return *function_; }
  Position position() const { return position_; }
  void setPosition(Position position) { position_ = position; }
  void setOrigin(ValueId local);
  void placeBefore(ValueId instruction);

  // Any instruction; the origin fills in what the header leaves out.
  ValueId emit(Instruction header, std::span<const ValueId> operands);
  ValueId emit(const Instruction& header, std::initializer_list<ValueId> operands) {
    return emit(header, std::span<const ValueId>(operands.begin(), operands.size()));
  }

  ValueId binary(Opcode opcode, ValueId left, ValueId right, uint32_t flags = 0);
  // With a constant of the left operand's type, sign-extended.
  ValueId binary(Opcode opcode, ValueId left, int64_t right, uint32_t flags = 0);
  ValueId bitwiseNot(ValueId value) { return binary(Opcode::Xor, value, -1); }
  ValueId negate(ValueId value);
  // `fneg` or `freeze`.
  ValueId unary(Opcode opcode, ValueId value, uint32_t flags = 0);
  // The value itself if it has the type already.
  ValueId cast(Opcode opcode, ValueId value, TypeId type, uint32_t flags = 0);
  // Extends or truncates an integer.
  ValueId resize(ValueId value, TypeId type, bool isSigned);
  ValueId compare(Predicate predicate, ValueId left, ValueId right, uint32_t flags = 0);
  ValueId compare(Predicate predicate, ValueId left, int64_t right);
  ValueId select(ValueId condition, ValueId whenTrue, ValueId whenFalse, uint32_t flags = 0);
  // An empty phi at the start of a block, whatever the position.
  ValueId phi(BlockId block, TypeId type);

  ValueId stackSlot(TypeId type, uint64_t alignment);
  ValueId load(TypeId type, ValueId pointer, uint64_t alignment, uint32_t flags = 0);
  ValueId store(ValueId value, ValueId pointer, uint64_t alignment, uint32_t flags = 0);
  // `getelementptr` with one index.
  ValueId elementPointer(TypeId element, ValueId pointer, ValueId index, uint32_t flags = 0);
  // The pointer itself for no bytes.
  ValueId offsetPointer(ValueId pointer, int64_t bytes, uint32_t flags = 0);

  ValueId extractElement(ValueId vector, uint32_t lane);
  ValueId insertElement(ValueId vector, ValueId element, uint32_t lane);
  // A negative lane is poison.
  ValueId shuffle(ValueId first, ValueId second, std::span<const int32_t> lanes);
  ValueId extractValue(ValueId aggregate, uint32_t index);
  ValueId insertValue(ValueId aggregate, ValueId part, uint32_t index);

  ValueId call(GlobalId callee, std::span<const ValueId> arguments);
  // Declares the intrinsic for these types if the module has not.
  ValueId intrinsic(Intrinsic intrinsic, TypeId result, std::span<const ValueId> arguments, uint32_t flags = 0);
  ValueId intrinsic(Intrinsic which, TypeId result, std::initializer_list<ValueId> arguments, uint32_t flags = 0) {
    return intrinsic(which, result, std::span<const ValueId>(arguments.begin(), arguments.size()), flags);
  }

  ValueId jump(BlockId target);
  ValueId branch(ValueId condition, BlockId whenTrue, BlockId whenFalse);
  ValueId unreachable();

 private:
  Function* function_;
  Position position_;
  uint32_t line_ = 0;
  uint32_t originSerial_ = 0;
  MetadataId debugLocation_;
};

}  // namespace passlens
