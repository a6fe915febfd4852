// The language that expansions are written in. A Value has any type, legal or not, and each operation on it is made
// legal as it is built, so an expansion may use whatever is convenient. Calls are chained, and lists are in braces,
// because C++ fixes the order of evaluation for those two forms alone.
#pragma once

#include "core/ir/function.h"

namespace passlens::legalize {

class Rewriter;
struct Term;

// A constant, an instruction or argument, or a compound: the pieces that stand for a value of an illegal type.
class Value {
 public:
  Value() = default;
  Value(Rewriter& rewriter, ValueId id) : rewriter_(&rewriter), id_(id) {}

  explicit operator bool() const { return static_cast<bool>(id_); }
  bool operator==(const Value& other) const { return id_ == other.id_; }
  ValueId id() const { return id_; }
  Rewriter& rewriter() const { return *rewriter_; }
  TypeId type() const;
  // Of the type, or of a vector's element.
  uint32_t bits() const;
  uint32_t lanes() const;
  bool isVector() const;
  // A vector's element, or a scalar's own type.
  TypeId element() const;
  // The opcode of the instruction that made it, and its operands. A compound has none.
  bool is(Opcode opcode) const;
  Value operand(uint32_t index) const;
  bool isConstant() const { return passlens::isConstant(id_); }
  bool isCompound() const { return id_.index >> kValueKindShift == 3; }
  bool isZero() const;
  // The bits of a constant number, or of the one in all of a vector's lanes.
  std::optional<WideInteger> knownBits() const;

  // Constants of this value's type, and types of its shape.
  Value constant(int64_t number) const;
  Value constant(const WideInteger& bits) const;
  Value floatConstant(double number) const;
  TypeId shaped(TypeId element) const;
  TypeId integerType(uint32_t bits) const;

  Value binary(Opcode opcode, Term right) const;
  Value add(Term right) const;
  Value sub(Term right) const;
  Value mul(Term right) const;
  Value bitAnd(Term right) const;
  Value bitOr(Term right) const;
  Value bitXor(Term right) const;
  Value shl(Term right) const;
  Value lshr(Term right) const;
  Value ashr(Term right) const;
  Value fadd(Value right) const;
  Value fsub(Value right) const;
  Value fmul(Value right) const;
  Value fdiv(Value right) const;
  Value bitNot() const;
  Value negate() const;
  // All ones if it is negative, else zero.
  Value signMask() const;
  Value unary(Opcode opcode) const;
  Value freeze() const { return unary(Opcode::Freeze); }
  Value compare(Predicate predicate, Term right) const;
  // An intrinsic whose result has this value's type.
  Value apply(Intrinsic intrinsic, std::initializer_list<Value> others = {}) const;
  Value countLeadingZeros() const;

  Value cast(Opcode opcode, TypeId type) const;
  // Extends or truncates.
  Value resize(TypeId type, bool isSigned = false) const;
  Value resize(uint32_t bits, bool isSigned = false) const { return resize(integerType(bits), isSigned); }
  Value convertFloat(TypeId type) const;
  Value bitcast(TypeId type) const { return cast(Opcode::Bitcast, type); }
  // A vector's bits as lanes of another type.
  Value asLanesOf(TypeId element) const;
  Value asInteger() const { return bitcast(integerType(bits())); }

 private:
  Rewriter* rewriter_ = nullptr;
  ValueId id_;
};

// A second operand: a value, or a number that takes the first operand's type.
struct Term {
  Term(Value given) : value(given) {}
  Term(int64_t given) : number(given) {}

  Value value;
  int64_t number = 0;
};

using Values = SmallVector<Value, 4>;

struct Choice {
  Value condition;
  Value whenTrue;
  Value whenFalse;
};

Value choose(const Choice& choice);

// An operation that is yet to be built. An intrinsic is a Call whose operands are its arguments.
struct Node {
  Opcode opcode;
  TypeId type;
  Values operands;
  uint8_t variant = 0;
  // Facts that an expansion may use; they never reach a new instruction.
  uint32_t flags = 0;

  static Node call(Intrinsic intrinsic, TypeId type, const Values& arguments) {
    return {Opcode::Call, type, arguments, static_cast<uint8_t>(intrinsic)};
  }
  static Node comparison(Predicate predicate, Value left, Value right) {
    return {isFloatPredicate(predicate) ? Opcode::FCmp : Opcode::ICmp,
            left.shaped(kI1),
            {left, right},
            static_cast<uint8_t>(predicate)};
  }

  Value operator[](uint32_t index) const { return operands[index]; }
  Rewriter& rewriter() const { return operands[0].rewriter(); }
  Intrinsic intrinsic() const { return opcode == Opcode::Call ? static_cast<Intrinsic>(variant) : Intrinsic::None; }
  Predicate predicate() const { return static_cast<Predicate>(variant); }
  bool isComparison() const { return passlens::isComparison(opcode); }
  // The same operation on other operands.
  Node with(TypeId otherType, const Values& others) const { return {opcode, otherType, others, variant, flags}; }
};

// Builds the operation as legal IR. It recurses once for each round of legalization, never on the input's depth.
Value lower(const Node& node);

}  // namespace passlens::legalize
