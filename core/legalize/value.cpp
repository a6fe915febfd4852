#include "core/legalize/value.h"

#include "core/legalize/lowering.h"

namespace passlens::legalize {

TypeId Value::type() const {
  return isCompound() ? rewriter_->compound(*this).type : rewriter_->function.type(id_);
}

uint32_t Value::bits() const {
  const TypeId scalar = rewriter_->types.scalar(type());
  return rewriter_->types.isPointer(scalar) ? rewriter_->wordBits : rewriter_->types.bits(scalar);
}

uint32_t Value::lanes() const {
  return rewriter_->types.lanes(type());
}

bool Value::isVector() const {
  return rewriter_->types.isVector(type());
}

TypeId Value::element() const {
  return rewriter_->types.scalar(type());
}

bool Value::is(Opcode opcode) const {
  return rewriter_->function.opcode(id_) == opcode;
}

Value Value::operand(uint32_t index) const {
  return rewriter_->wrap(rewriter_->function.operand(id_, index));
}

bool Value::isZero() const {
  return rewriter_->constants.isZero(id_);
}

std::optional<WideInteger> Value::knownBits() const {
  ConstantStore& constants = rewriter_->constants;
  const ValueId scalar = isConstant() ? constants.splatValue(id_) : ValueId();
  if (constants.is(scalar, ConstantKind::Integer) || constants.is(scalar, ConstantKind::Float)) {
    return constants.bits(scalar);
  }
  return constants.isUndefOrPoison(scalar) ? std::optional(WideInteger(bits(), 0)) : std::nullopt;
}

Value Value::constant(int64_t number) const {
  return rewriter_->integer(type(), number);
}

Value Value::constant(const WideInteger& bits) const {
  return {*rewriter_, rewriter_->constants.fromBits(type(), bits)};
}

Value Value::floatConstant(double number) const {
  return constant(floatFromDouble(formatOf(*this), number));
}

TypeId Value::shaped(TypeId element) const {
  return rewriter_->types.withElement(type(), element);
}

TypeId Value::integerType(uint32_t bits) const {
  return shaped(rewriter_->types.integer(bits));
}

Value Value::binary(Opcode opcode, Term right) const {
  return lower({opcode, type(), {*this, right.value ? right.value : constant(right.number)}});
}

Value Value::add(Term right) const {
  return binary(Opcode::Add, right);
}

Value Value::sub(Term right) const {
  return binary(Opcode::Sub, right);
}

Value Value::mul(Term right) const {
  return binary(Opcode::Mul, right);
}

Value Value::bitAnd(Term right) const {
  return binary(Opcode::And, right);
}

Value Value::bitOr(Term right) const {
  return binary(Opcode::Or, right);
}

Value Value::bitXor(Term right) const {
  return binary(Opcode::Xor, right);
}

Value Value::shl(Term right) const {
  return binary(Opcode::Shl, right);
}

Value Value::lshr(Term right) const {
  return binary(Opcode::LShr, right);
}

Value Value::ashr(Term right) const {
  return binary(Opcode::AShr, right);
}

Value Value::fadd(Value right) const {
  return binary(Opcode::FAdd, right);
}

Value Value::fsub(Value right) const {
  return binary(Opcode::FSub, right);
}

Value Value::fmul(Value right) const {
  return binary(Opcode::FMul, right);
}

Value Value::fdiv(Value right) const {
  return binary(Opcode::FDiv, right);
}

Value Value::bitNot() const {
  return bitXor(-1);
}

Value Value::negate() const {
  return constant(0).sub(*this);
}

Value Value::signMask() const {
  return isVector() ? compare(Predicate::Slt, 0).resize(type(), true) : ashr(bits() - 1);
}

Value Value::unary(Opcode opcode) const {
  return lower({opcode, type(), {*this}});
}

Value Value::compare(Predicate predicate, Term right) const {
  return lower(Node::comparison(predicate, *this, right.value ? right.value : constant(right.number)));
}

Value Value::apply(Intrinsic intrinsic, std::initializer_list<Value> others) const {
  Node node = Node::call(intrinsic, type(), {*this});
  node.operands.append(others);
  return lower(node);
}

Value Value::countLeadingZeros() const {
  return apply(Intrinsic::CountLeadingZeros, {rewriter_->zero(kI1)});
}

Value Value::cast(Opcode opcode, TypeId type) const {
  return type == this->type() ? *this : lower({opcode, type, {*this}});
}

Value Value::resize(TypeId type, bool isSigned) const {
  if (rewriter_->types.bits(rewriter_->types.scalar(type)) < bits()) {
    return cast(Opcode::Trunc, type);
  }
  return cast(isSigned ? Opcode::SExt : Opcode::ZExt, type);
}

Value Value::asLanesOf(TypeId element) const {
  return bitcast(rewriter_->registerOf(element, bits() * lanes()));
}

Value Value::convertFloat(TypeId type) const {
  return cast(rewriter_->types.bits(rewriter_->types.scalar(type)) < bits() ? Opcode::FpTrunc : Opcode::FpExt, type);
}

Value choose(const Choice& choice) {
  return lower({Opcode::Select, choice.whenTrue.type(), {choice.condition, choice.whenTrue, choice.whenFalse}});
}

}  // namespace passlens::legalize
