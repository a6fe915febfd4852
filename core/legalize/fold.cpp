// Constants and identities, which keep expansions short: most words of a wide constant are zeros or ones.
#include "core/legalize/lowering.h"

namespace passlens::legalize {
namespace {

Value foldIdentity(Opcode opcode, Value left, const WideInteger& right) {
  if (right.isZero()) {
    return opcode == Opcode::Mul || opcode == Opcode::And ? left.constant(0) : left;
  }
  if (isShift(opcode) && right.limitedTo(right.width()) == right.width()) {
    return left.constant(0);
  }
  if (right.isAllOnes() && (opcode == Opcode::And || opcode == Opcode::Or)) {
    return opcode == Opcode::And ? left : left.constant(-1);
  }
  return opcode == Opcode::Mul && right.isPowerOfTwo() ? left.shl(right.countTrailingZeros()) : Value();
}

}  // namespace

Value fold(const Node& node) {
  if (node.opcode == Opcode::Call || !(node[0].isConstant() || node.operands.back().isConstant())) {
    return {};
  }
  Rewriter& rewriter = node.rewriter();
  const std::optional<WideInteger> left = node[0].knownBits();
  const std::optional<WideInteger> right = node.operands.back().knownBits();
  if (isCast(node.opcode) && left) {
    const Value result = rewriter.zero(node.type);
    return result.constant(node.opcode == Opcode::SExt ? left->signExtend(result.bits())
                                                       : left->zeroExtend(result.bits()));
  }
  if (node.opcode == Opcode::ICmp) {
    if (left && right) {
      return rewriter.integer(node.type, compareIntegers(node.predicate(), *left, *right) ? 1 : 0);
    }
    if (left) {
      return node[1].compare(swapped(node.predicate()), node[0]);
    }
    return node[1].isZero() && node.predicate() == Predicate::Ult ? rewriter.zero(node.type) : Value();
  }
  if (isDivision(node.opcode) && right && right->isZero()) {
    return node[0];
  }
  if (left && right) {
    const WideInteger operands[] = {*left, *right};
    const FoldedScalar result = foldScalar(rewriter.types, {.opcode = node.opcode}, node.type, node.type, operands);
    return result.kind == FoldedScalar::Kind::Value ? node[0].constant(result.bits) : node[0].constant(0);
  }
  if (left && isCommutative(node.opcode)) {
    return node[1].binary(node.opcode, node[0]);
  }
  if (right) {
    return foldIdentity(node.opcode, node[0], *right);
  }
  return isShift(node.opcode) && node[0].isZero() ? node[0] : Value();
}

}  // namespace passlens::legalize
