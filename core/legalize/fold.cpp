// Constants and identities, which keep expansions short: most words of a wide constant are zeros or ones.
#include "core/legalize/lowering.h"
#include "core/rules/shallow.h"

namespace passlens::legalize {
namespace {

Value applyRules(const Node& node, bool isConstantFirst, const WideInteger& bits) {
  const std::optional<rules::ShallowResult> result =
      rules::applyShallowRules({node.opcode, node.predicate(), isConstantFirst, bits});
  const Value value = node[isConstantFirst ? 1 : 0];
  if (!result || !result->constant) {
    return result ? value : Value();
  }
  const Value constant = node.rewriter().zero(node.type).constant(*result->constant);
  if (result->opcode == Opcode::Erased) {
    return constant;
  }
  return result->isConstantFirst ? constant.binary(result->opcode, value) : value.binary(result->opcode, constant);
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
    return right ? applyRules(node, false, *right) : Value();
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
  // Poison would spread through the other words of an expansion.
  if (right && isShift(node.opcode) && right->limitedTo(right->width()) == right->width()) {
    return node[0].constant(0);
  }
  return left || right ? applyRules(node, left.has_value(), left ? *left : *right) : Value();
}

}  // namespace passlens::legalize
