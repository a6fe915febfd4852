// Warnings of what is valid C, but seldom what was meant. Code from macros is spared most of them.
#include "core/c/check/checker.h"
#include "core/c/tree/constants.h"

namespace passlens::c {
namespace {

bool isBareComparison(const Expression* expression) {
  expression = asWritten(expression);
  const bool isOperation = expression->is(ExpressionKind::Binary) || expression->isNumber();
  return isOperation && isComparison(expression->operation) && !expression->isParenthesized;
}

bool isStringLiteral(const Expression* expression) {
  expression = asWritten(expression);
  return expression->is(ExpressionKind::Decay) && expression->left->is(ExpressionKind::String);
}

}  // namespace

void Checker::checkTest(const Expression* test) {
  if (test->is(ExpressionKind::Assign) && !test->isParenthesized) {
    program_.warn(test->range, "this assigns; use '==' to compare, or more parentheses if the assignment is meant");
  }
}

void Checker::checkUnusedValue(const Expression* expression) {
  if (expression->is(ExpressionKind::Call) && expression->left->is(ExpressionKind::Address)) {
    const Expression* callee = expression->left->left;
    if (callee->is(ExpressionKind::Name) && callee->symbol->has(Attribute::NoDiscard) && !expression->type->isVoid()) {
      program_.warn(expression->range, "the result of '{}' should be used", {callee->symbol->name});
    }
  }
  if (expression->hasEffects || expression->type->isVoid() || expression->type->isError() ||
      expression->type->has(kVolatile) || program_.token(expression->range.first).expansion ||
      program_.token(expression->range.last).expansion) {
    return;
  }
  const bool isEquality = expression->is(ExpressionKind::Binary) && expression->operation == Operator::Equal;
  const char* advice = expression->type->isFunction() ? "; a call needs parentheses" : "";
  program_.warn(expression->range, "this statement has no effect{}", {isEquality ? "; use '=' to assign" : advice});
}

void Checker::checkOperands(Operator operation, const Expression* left, const Expression* right) {
  if (unevaluatedDepth > 0 || program_.token(left->range.last).expansion ||
      program_.token(right->range.first - 1).expansion) {
    return;
  }
  const TokenRange range{left->range.first, right->range.last};
  const Type* type = left->type;
  const bool isConstant = right->isNumber() && right->type->isInteger() && type->isInteger();
  if ((operation == Operator::Divide || operation == Operator::Remainder) && isConstant && right->isZero()) {
    program_.warn(range, "division by zero is undefined");
  } else if (isShift(operation) && isConstant && right->bits[0] >= type->bits) {
    program_.warn(range, "shifting {} by {} is undefined, since it has {} bits",
                  {quote(type), right->number().toDecimal(right->type->isSigned), type->bits});
  } else if (operation >= Operator::And && operation <= Operator::Or &&
             isBareComparison(left) != isBareComparison(right)) {
    program_.warn(range, "the comparison is done before '{}'; add parentheses", {spellingOf(operation)});
  } else if (isComparison(operation) && operation < Operator::Equal && isBareComparison(left) && !type->isVector()) {
    program_.warn(range, "this compares the 0 or 1 of the first comparison; join two comparisons with '&&'");
  } else if (isComparison(operation) && (isStringLiteral(left) || isStringLiteral(right)) && !left->isZero() &&
             !right->isZero()) {
    program_.warn(range, "this compares addresses; 'strcmp' compares strings");
  } else if ((operation == Operator::Less || operation == Operator::GreaterEqual) && isConstant && right->isZero() &&
             !type->isSigned && type->tag == nullptr && !left->isNumber() &&
             !program_.token(right->range.first).expansion) {
    program_.warn(range, "{} is never negative, so this is always {}",
                  {quote(type), operation == Operator::Less ? "false" : "true"});
  }
}

void Checker::checkIndex(const Expression* accessed) {
  if (!accessed->is(ExpressionKind::Index) || !accessed->left->is(ExpressionKind::Decay) ||
      !accessed->right->isNumber() || unevaluatedDepth > 0 || program_.token(accessed->range.last).expansion) {
    return;
  }
  const Expression* array = accessed->left->left;
  const Expression* index = accessed->right;
  // Old programs end a struct with a short array that stands for a longer one.
  const bool mayBeLonger = array->is(ExpressionKind::Member) && array->type->count <= 1;
  if (index->bits[0] >= array->type->count && !mayBeLonger) {
    program_.warn(accessed->range, "{} has no element {}",
                  {quote(array), index->number().toDecimal(index->type->isSigned)});
  }
}

void Checker::checkNarrowing(const Expression* expression, const Type* type) {
  const Type* from = expression->type;
  if (expression->isNumber() && expression->operation == Operator::Divide && type->isFloat()) {
    program_.warn(expression->range, "this divides integers, so the fraction is lost before it becomes {}",
                  {quote(type)});
  }
  if (!expression->isNumber() || !type->isInteger() || type->isBool() ||
      (from->isInteger() && from->bits <= type->bits)) {
    return;
  }
  const WideInteger before = expression->number();
  const WideInteger after = convertNumber(before, from, type);
  if (from->isFloat() ? !calculate(Operator::Equal, from, before, convertNumber(after, type, from))->isOne()
                      : !before.fitsUnsigned(type->bits) && !before.fitsSigned(type->bits + 1U)) {
    program_.warn(expression->range, "this becomes {} as {}", {after.toDecimal(type->isSigned), quote(type)});
  }
}

void Checker::checkReturnedAddress(const Expression* result) {
  while (result->is(ExpressionKind::Convert)) {
    result = result->left;
  }
  const bool isAddress = result->is(ExpressionKind::Address) || result->is(ExpressionKind::Decay);
  const Symbol* variable = isAddress ? variableOf(result->left) : nullptr;
  if (variable != nullptr && variable->isAutomatic() && function->body->type->base->isPointer()) {
    program_.warn(result->range, "'{}' ends with this function, so its address is of no use to the caller",
                  {variable->name});
  }
}

void Checker::checkVariableUse(const Symbol* variable) {
  if (variable->has(Attribute::Unused) || variable->type->isError() || program_.hasFailed()) {
    return;
  }
  if (!variable->isUsed && !program_.token(variable->token).expansion) {
    program_.warn(at(variable->token), "the variable '{}' is never used", {variable->name});
  } else if (variable->earlyRead != 0 && variable->isAutomatic() && variable->type->isScalar() &&
             !variable->isAddressed && function->body->labels == nullptr && variable->linkName.empty()) {
    program_.warn(at(variable->earlyRead), "'{}' is read before it has a value", {variable->name});
    program_.note(variable->token, "it is declared here, with no initializer");
  }
}

}  // namespace passlens::c
