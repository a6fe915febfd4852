// The operators of arithmetic, logic, choice and assignment.
#include <algorithm>

#include "core/c/check/checker.h"
#include "core/c/tree/constants.h"

namespace passlens::c {
namespace {

TokenRange across(const Expression* first, const Expression* last) {
  return {std::min(first->range.first, last->range.first), std::max(first->range.last, last->range.last)};
}

bool needsIntegers(Operator operation) {
  return operation == Operator::Remainder || (operation >= Operator::ShiftLeft && operation <= Operator::Or);
}

uint32_t rankOf(const Type* type) {
  return (type->bits * 32U) + static_cast<uint32_t>(type->basic) - (type->isSigned ? 0 : 1);
}

bool overflows(Operator operation, const Type* type, const WideInteger& left, const WideInteger& right) {
  if (!type->isInteger() || !type->isSigned || operation > Operator::Subtract || operation == Operator::Remainder) {
    return false;
  }
  const uint32_t wide = 2U * type->bits;
  return !calculate(operation, type, left.signExtend(wide), right.signExtend(wide))->fitsSigned(type->bits);
}

}  // namespace

std::string_view spellingOf(Operator operation) {
  static constexpr const char* kSpellings[] = {"*", "/", "%", "+", "-",  "<<", ">>", "&",
                                               "^", "|", "<", ">", "<=", ">=", "==", "!="};
  return kSpellings[static_cast<size_t>(operation)];
}

const Type* Checker::commonType(const Type* left, const Type* right) {
  if (left->isComplex() || right->isComplex()) {
    const Type* element = commonType(left->element(), right->element());
    return left->isComplex() && left->base == element ? left : types_.complexOf(element);
  }
  if (left->isFloat() || right->isFloat()) {
    return left->basic >= right->basic ? left : right;
  }
  const Type* higher = rankOf(left) >= rankOf(right) ? left : right;
  const Type* lower = higher == left ? right : left;
  if (!lower->isSigned && higher->isSigned && higher->bits == lower->bits) {
    return rankOf(lower) == rankOf(higher) ? lower : types_.unsignedOf(higher);
  }
  return higher;
}

Expression* Checker::unary(ExpressionKind kind, Expression* operand, TokenRange range) {
  if (kind == ExpressionKind::Not) {
    operand = condition(operand);
    if (operand->isNumber() && !operand->type->isError()) {
      return integer(truthType(), isTrue(operand->number(), operand->type) ? 0 : 1, range);
    }
    return operand->type->isError() ? operand : make(kind, truthType(), range, operand);
  }
  operand = promote(operand);
  const Type* type = operand->type;
  const bool isAllowed = kind == ExpressionKind::Complement ? type->element()->isInteger() || type->isComplex()
                                                            : type->element()->isReal();
  if (!isAllowed) {
    return type->isError() ? operand
                           : fail(range, "'{}' cannot be applied to {}",
                                  {spellingOf(program_.token(range.first).kind), quote(type)});
  }
  Expression* result = make(kind, type, range, operand);
  return operand->isNumber() ? fold(result) : result;
}

Expression* Checker::failOperands(Operator operation, const Expression* left, const Expression* right) {
  if (left->type->isError() || right->type->isError()) {
    return failure(across(left, right));
  }
  const bool wantsRemainder = operation == Operator::Remainder && left->type->isReal() && right->type->isReal();
  return fail(across(left, right), "'{}' cannot be applied to {} and {}{}",
              {spellingOf(operation), quote(asWritten(left)), quote(asWritten(right)),
               wantsRemainder ? "; 'fmod' does that for floats" : ""});
}

Expression* Checker::finishBinary(Operator operation, const Type* type, Expression* left, Expression* right) {
  const TokenRange range = across(left, right);
  if (left->isNumber() && right->isNumber() && left->type->isReal()) {
    if (const std::optional<WideInteger> result = calculate(operation, left->type, left->number(), right->number())) {
      if (overflows(operation, left->type, left->number(), right->number()) && unevaluatedDepth == 0) {
        program_.warn(range, "this overflows {}, and gives {}", {quote(type), result->toDecimal(true)});
      }
      Expression* folded = constant(type, *result, range);
      const bool isExact = operation != Operator::Divide || !type->isInteger() ||
                           calculate(Operator::Remainder, type, left->number(), right->number())->isZero();
      folded->operation = isComparison(operation) || !isExact ? operation : folded->operation;
      return folded;
    }
  }
  Expression* node = make(ExpressionKind::Binary, type, range, left, right);
  node->operation = operation;
  return node;
}

Expression* Checker::pointerBinary(Operator operation, Expression* left, Expression* right) {
  if (operation == Operator::Add && !left->type->isPointer()) {
    std::swap(left, right);
  }
  const Type* type = left->type->isPointer() ? left->type : right->type;
  const bool areBothPointers = left->type->isPointer() && right->type->isPointer();
  if (!areBothPointers && !left->type->isInteger() && !right->type->isInteger()) {
    return failOperands(operation, left, right);
  }
  const TokenRange range = across(left, right);
  const bool areRelated = areBothPointers && areAlike(left->type->base, right->type->base);
  if (isComparison(operation)) {
    const bool hasVoid = areBothPointers && (left->type->base->isVoid() || right->type->base->isVoid());
    if (!areRelated && !hasVoid && !isNullConstant(left) && !isNullConstant(right)) {
      program_.warn(range, "this compares {} with {}", {quote(left), quote(right)});
    }
    return finishBinary(operation, truthType(), convert(left, type), areBothPointers ? right : convert(right, type));
  }
  const bool isAllowed =
      areBothPointers ? operation == Operator::Subtract && areRelated
                      : left->type->isPointer() && (operation == Operator::Add || operation == Operator::Subtract);
  if (!isAllowed) {
    return failOperands(operation, left, right);
  }
  if (!type->base->isVoid() && !requireComplete(type->base, range, "what this points to")) {
    return failure(range);
  }
  return finishBinary(operation, areBothPointers ? types_.difference() : type, left, right);
}

Expression* Checker::vectorBinary(Operator operation, Expression* left, Expression* right) {
  const Type* type = left->type->isVector() ? left->type : right->type;
  const auto fits = [&](const Type* side) {
    return side->isVector() ? side->size() == type->size()
                            : side->isInteger() || (side->isFloat() && type->base->isFloat());
  };
  if (!fits(left->type) || !fits(right->type) || (needsIntegers(operation) && !type->base->isInteger())) {
    return failOperands(operation, left, right);
  }
  const auto widen = [&](Expression* side) {
    return side->type->isVector() ? convert(side, type)
                                  : make(ExpressionKind::Splat, type, side->range, convert(side, type->base));
  };
  const Type* result = type;
  if (isComparison(operation)) {
    result = types_.vectorOf(types_.integerOfSize(type->base->size(), true), type->count);
  }
  return finishBinary(operation, result, widen(left), widen(right));
}

Expression* Checker::binary(Operator operation, Expression* left, Expression* right) {
  left = promote(left);
  right = promote(right);
  checkOperands(operation, left, right);
  if (left->type->isPointer() || right->type->isPointer()) {
    return pointerBinary(operation, left, right);
  }
  if (left->type->isVector() || right->type->isVector()) {
    return vectorBinary(operation, left, right);
  }
  const bool isOrdering = isComparison(operation) && operation < Operator::Equal;
  const auto fits = [&](const Type* side) {
    return side->isInteger() || (!needsIntegers(operation) && (side->isFloat() || (side->isComplex() && !isOrdering)));
  };
  if (!fits(left->type) || !fits(right->type)) {
    return failOperands(operation, left, right);
  }
  if (isShift(operation)) {
    return finishBinary(operation, left->type, left, right);
  }
  const Type* type = commonType(left->type, right->type);
  // A real operand of complex floats stays real, so that no zero part meets an infinity.
  const auto widen = [&](Expression* side) {
    const bool staysReal = type->isComplex() && type->base->isFloat() && !side->type->isComplex();
    return convert(side, staysReal ? type->base : type);
  };
  return finishBinary(operation, isComparison(operation) ? truthType() : type, widen(left), widen(right));
}

Expression* Checker::logical(ExpressionKind kind, Expression* left, Expression* right) {
  left = condition(left);
  right = condition(right);
  if (left->type->isError() || right->type->isError()) {
    return failure(across(left, right));
  }
  Expression* node = make(kind, truthType(), across(left, right), left, right);
  const bool isDecided = left->isNumber() && isTrue(left->number(), left->type) == (kind == ExpressionKind::LogicalOr);
  return isDecided || (left->isNumber() && right->isNumber()) ? fold(node) : node;
}

Expression* Checker::comma(Expression* left, Expression* right) {
  right = value(right);
  if (right->type->isError()) {
    return right;
  }
  return make(ExpressionKind::Comma, right->type, across(left, right), discard(left), right);
}

const Type* Checker::conditionalType(Expression*& whenTrue, Expression*& whenFalse) {
  if (whenTrue->type->isArithmetic() && whenFalse->type->isArithmetic()) {
    whenTrue = promote(whenTrue);
    whenFalse = promote(whenFalse);
    return commonType(whenTrue->type, whenFalse->type);
  }
  const Type* first = whenTrue->type;
  const Type* second = whenFalse->type;
  if (first->isError() || second->isError()) {
    return types_.error();
  }
  if (first->isVoid() || second->isVoid()) {
    return types_.of(Basic::Void);
  }
  if (first->isPointer() && isNullConstant(whenFalse)) {
    return first;
  }
  if (second->isPointer() && isNullConstant(whenTrue)) {
    return second;
  }
  const TokenRange range = across(whenTrue, whenFalse);
  if (first->isPointer() && second->isPointer()) {
    const bool areRelated = areAlike(first->base, second->base);
    if (!areRelated && !first->base->isVoid() && !second->base->isVoid()) {
      program_.warn(range, "the choices {} and {} point to different types", {quote(first), quote(second)});
    }
    const Type* pointee = areRelated ? types_.composite(first->base, second->base) : types_.of(Basic::Void);
    return types_.pointerTo(types_.qualified(pointee, first->base->qualifiers | second->base->qualifiers));
  }
  if (areAlike(first, second) || (first->isVector() && second->isVector() && first->size() == second->size())) {
    return first;
  }
  const bool isMixed = (first->isPointer() && second->isInteger()) || (first->isInteger() && second->isPointer());
  (program_.*(isMixed ? &Program::warn : &Program::error))(range, "the choices {} and {} do not match",
                                                           {quote(first), quote(second)});
  return !isMixed ? types_.error() : first->isPointer() ? first : second;
}

Expression* Checker::bind(Expression* shared, Expression* source, Expression* use) {
  if (use->type->isError()) {
    return use;
  }
  Expression* node = make(ExpressionKind::Bind, use->type, across(source, use), source, use);
  node->third = shared;
  return node;
}

Expression* Checker::conditional(Expression* test, Expression* whenTrue, Expression* whenFalse) {
  test = condition(test);
  if (whenTrue == nullptr) {
    if (function == nullptr || test->isNumber()) {
      return conditional(test, test, whenFalse);
    }
    Expression* shared = make(ExpressionKind::Shared, test->type, test->range);
    return bind(shared, test, conditional(shared, shared, whenFalse));
  }
  whenTrue = value(whenTrue);
  whenFalse = value(whenFalse);
  const Type* type = conditionalType(whenTrue, whenFalse);
  const TokenRange range = across(test, whenFalse);
  if (type->isError() || test->type->isError()) {
    return failure(range);
  }
  whenTrue = convert(whenTrue, type);
  whenFalse = convert(whenFalse, type);
  if (test->isNumber()) {
    const Expression* chosen = isTrue(test->number(), test->type) ? whenTrue : whenFalse;
    if (chosen->isNumber()) {
      return constant(type, chosen->number(), range);
    }
  }
  Expression* node = make(ExpressionKind::Conditional, type, range, test, whenTrue);
  node->third = whenFalse;
  node->hasEffects |= whenFalse->hasEffects;
  node->height = std::max<uint16_t>(node->height, whenFalse->height + 1);
  return node;
}

bool Checker::requireWritable(Expression* target) {
  const Type* type = target->type;
  if (type->isError()) {
    return false;
  }
  if (!target->isLvalue && program_.isCuda() && (target->is(ExpressionKind::Conditional) || target->hasEffects)) {
    program_.refuse(target->range, "this is an object only in C++, which takes clang; write it as C would");
  } else if (!target->isLvalue) {
    program_.error(target->range, "this is a value and not an object, so it cannot be assigned to");
  } else if (type->isArray()) {
    program_.error(target->range, "the array {} cannot be assigned to; copy its elements", {quote(type)});
  } else if (type->has(kConst) || (type->isRecord() && type->tag->hasConstMember)) {
    const Symbol* variable = variableOf(target);
    if (!target->is(ExpressionKind::Name)) {
      program_.error(target->range, "this {} is read-only", {quote(type)});
    } else {
      program_.error(target->range, "'{}' is read-only, since its type is {}", {variable->name, quote(type)});
      program_.note(variable->token, "it is declared here");
    }
  } else {
    if (Symbol* variable = variableOf(target)) {
      variable->isChanged = true;
    }
    checkIndex(target);
    return requireComplete(type, target->range, "this object");
  }
  return false;
}

Expression* Checker::assign(Expression* target, Expression* source) {
  const TokenRange range = across(target, source);
  if (!requireWritable(target)) {
    return failure(range);
  }
  source = convertFor(Purpose::Assigning, source, target->type);
  if (Symbol* variable = variableOf(target)) {
    variable->isWritten = true;
    // An earlier read in the loop may come in a later trip.
    if (targets.again != nullptr && variable->earlyRead < range.first) {
      variable->earlyRead = 0;
    }
  }
  Expression* node = make(ExpressionKind::Assign, target->type->unqualified, range, target, source);
  node->hasEffects = true;
  return node;
}

Expression* Checker::update(Operator operation, Expression* target, Expression* operand, TokenRange range) {
  if (!requireWritable(target) || value(target)->type->isError()) {
    return failure(range);
  }
  const Type* type = target->type->unqualified;
  Expression* previous = make(ExpressionKind::Shared, type, target->range);
  previous->left = target;
  // The operand's effects come before the object is read, and not again if an atomic update is retried.
  operand = promote(operand);
  const bool comesFirst =
      !operand->isNumber() && (operand->hasEffects || target->hasEffects || target->type->has(kAtomic));
  Expression* amount = comesFirst ? make(ExpressionKind::Shared, operand->type, operand->range) : operand;
  Expression* result = binary(operation, previous, amount);
  if (result->type->isError() || result->type->isPointer() != type->isPointer() ||
      result->type->isVector() != type->isVector()) {
    return result->type->isError() ? result : failOperands(operation, previous, amount);
  }
  result->range = range;
  Expression* node = make(ExpressionKind::Update, type, range, target, convert(result, type));
  node->operation = operation;
  node->third = previous;
  node->hasEffects = true;
  return comesFirst ? bind(amount, operand, node) : node;
}

Expression* Checker::step(Operator operation, Expression* target, bool isPostfix, TokenRange range) {
  Expression* node = update(operation, target, integer(types_.integer(), 1, range), range);
  node->isStep = true;
  node->isPostfix = isPostfix;
  return node;
}

}  // namespace passlens::c
