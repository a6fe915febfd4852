// Expressions whose truth is wanted: as one bit, or as a choice of blocks.
#include "core/c/lower/function_lowering.h"

namespace passlens::c {
namespace {

// The operands of a chain of `&&` or of `||`, the last one first.
SmallVector<const Expression*, 8> operandsOf(const Expression* last) {
  SmallVector<const Expression*, 8> operands;
  const Expression* link = last;
  for (; link->kind == last->kind; link = link->left) {
    operands.push_back(link->right);
  }
  operands.push_back(link);
  return operands;
}

// Past the conversions that keep zero and only zero as zero.
const Expression* withoutWidening(const Expression* expression) {
  while (expression->is(ExpressionKind::Convert) && expression->left->type->isScalar() &&
         (expression->type->isBool() || (expression->type->isInteger() && expression->left->type->isInteger() &&
                                         expression->type->bits >= expression->left->type->bits))) {
    expression = expression->left;
  }
  return expression;
}

}  // namespace

Value FunctionLowering::isNonzero(const Value& value, const Type* type) {
  if (type->isBool()) {
    return value;
  }
  if (type->isComplex()) {
    const Value real = isNonzero({{value.type, value.text}}, type->base);
    return writer_.compute("tobool", "i1", "or {}, {}",
                           {real, isNonzero({{value.type, value.imaginary}}, type->base).text});
  }
  return writer_.compute("tobool", "i1",
                         type->isFloat()     ? "fcmp une {}, zeroinitializer"
                         : type->isPointer() ? "icmp ne {}, null"
                                             : "icmp ne {}, 0",
                         {value});
}

Value FunctionLowering::compare(const Expression* comparison, const Value& left, const Value& right) {
  constexpr const char* kRelations[] = {"lt", "gt", "le", "ge", "eq", "ne"};
  const Operator operation = comparison->operation;
  const char* relation = kRelations[static_cast<size_t>(operation) - static_cast<size_t>(Operator::Less)];
  const Type* type = comparison->left->type;
  const std::string_view result = type->isVector() ? arena_.fill("<{} x i1>", {type->count}) : "i1";
  const auto compareParts = [&](std::string_view first, std::string_view second) {
    if (type->element()->isFloat()) {
      return writer_.compute("cmp", result, "fcmp {}{}{} {} {}, {}",
                             {body_.settings.hasFastMath ? floatFlags_ : "",
                              operation == Operator::NotEqual ? "u" : "o", relation, left.type, first, second});
    }
    const char* sign = operation >= Operator::Equal ? "" : type->element()->isSigned ? "s" : "u";
    return writer_.compute("cmp", result, "icmp {}{} {} {}, {}", {sign, relation, left.type, first, second});
  };
  const Value real = compareParts(left.text, right.text);
  if (!type->isComplex() && !comparison->right->type->isComplex()) {
    return real;
  }
  const auto imaginaryOf = [](const Value& value) {
    return value.imaginary.empty() ? "zeroinitializer" : value.imaginary;
  };
  const Value imaginary = compareParts(imaginaryOf(left), imaginaryOf(right));
  return writer_.compute("cmp", "i1", "{} {}, {}", {operation == Operator::Equal ? "and" : "or", real, imaginary.text});
}

Value FunctionLowering::lowerLogical(const Expression* last) {
  const bool isAnd = last->is(ExpressionKind::LogicalAnd);
  Block* rest = writer_.newBlock(isAnd ? "land.rhs" : "lor.rhs");
  Block* decided = writer_.newBlock(isAnd ? "land.false" : "lor.true");
  Block* end = writer_.newBlock(isAnd ? "land.end" : "lor.end");
  const Value answer{{"i1", isAnd ? "false" : "true"}};
  const ExpressionKind kind = withoutWidening(last->left)->kind;
  Incoming incoming[2] = {};
  // Where one branch decides, it can go straight to the end.
  if (kind == ExpressionKind::LogicalAnd || kind == ExpressionKind::LogicalOr) {
    branch(last->left, isAnd ? rest : decided, isAnd ? decided : rest);
    writer_.place(decided);
    incoming[0] = writer_.handOn(answer);
    writer_.jump(end);
  } else {
    const Value first = truth(last->left);
    incoming[0] = first.text == (isAnd ? "true" : "false") ? Incoming() : writer_.handOn(answer);
    writer_.branch(first, isAnd ? rest : end, isAnd ? end : rest);
  }
  writer_.place(rest);
  incoming[1] = writer_.handOn(truth(last->right));
  writer_.place(end);
  return writer_.merge({}, "i1", incoming);
}

Value FunctionLowering::truth(const Expression* expression) {
  expression = withoutWidening(expression);
  if (expression->isNumber()) {
    return {{"i1", isTrue(expression->number(), expression->type) ? "true" : "false"}};
  }
  const Spanned spanned(*this, expression->range);
  if (expression->is(ExpressionKind::Not)) {
    return writer_.compute("lnot", "i1", "xor {}, true", {truth(expression->left)});
  }
  if (expression->is(ExpressionKind::LogicalAnd) || expression->is(ExpressionKind::LogicalOr)) {
    return lowerLogical(expression);
  }
  if (expression->is(ExpressionKind::Binary) && isComparison(expression->operation)) {
    const Value left = value(expression->left);
    return compare(expression, left, value(expression->right));
  }
  return isNonzero(value(expression), expression->type);
}

void FunctionLowering::branch(const Expression* condition, Block* whenTrue, Block* whenFalse) {
  condition = withoutWidening(condition);
  const Spanned spanned(*this, condition->range);
  const bool isAnd = condition->is(ExpressionKind::LogicalAnd);
  if (condition->is(ExpressionKind::Not)) {
    branch(condition->left, whenFalse, whenTrue);
  } else if (isAnd || condition->is(ExpressionKind::LogicalOr)) {
    SmallVector<const Expression*, 8> operands = operandsOf(condition);
    for (; operands.size() > 1; operands.pop_back()) {
      Block* next = writer_.newBlock(isAnd ? "land.lhs.true" : "lor.lhs.false");
      branch(operands.back(), isAnd ? next : whenTrue, isAnd ? whenFalse : next);
      writer_.place(next);
    }
    branch(operands.back(), whenTrue, whenFalse);
  } else {
    writer_.branch(truth(condition), whenTrue, whenFalse);
  }
}

}  // namespace passlens::c
