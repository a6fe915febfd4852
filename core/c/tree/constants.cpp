#include "core/c/tree/constants.h"

#include <algorithm>

#include "core/c/tree/builtins.h"

namespace passlens::c {
namespace {

using Kind = ExpressionKind;
using Result = std::optional<Constant>;

WideInteger compareBy(Operator operation, bool isLess, bool isEqual, bool isGreater) {
  const bool answers[] = {isLess, isGreater, isLess || isEqual, isGreater || isEqual, isEqual, !isEqual};
  return {1, answers[static_cast<size_t>(operation) - static_cast<size_t>(Operator::Less)] ? 1U : 0U};
}

WideInteger calculateFloat(Operator operation, FloatFormat format, const WideInteger& left, const WideInteger& right) {
  switch (operation) {
    case Operator::Multiply:
      return floatMultiply(format, left, right);
    case Operator::Divide:
      return floatDivide(format, left, right);
    case Operator::Add:
      return floatAdd(format, left, right);
    case Operator::Subtract:
      return floatSubtract(format, left, right);
    default:
      const FloatOrder order = floatCompare(format, left, right);
      return compareBy(operation, order == FloatOrder::Less, order == FloatOrder::Equal, order == FloatOrder::Greater);
  }
}

WideInteger negateNumber(const WideInteger& value, const Type* type) {
  return type->isFloat() ? floatNegate(type->format, value) : -value;
}

bool isSameObject(const Expression* first, const Expression* second) {
  return first == second || (first != nullptr && second != nullptr && first->is(Kind::Name) && second->is(Kind::Name) &&
                             first->symbol == second->symbol);
}

std::optional<bool> evaluateTruth(const Expression* expression, const Result& value) {
  if (!value || value->subtracted != nullptr) {
    return std::nullopt;
  }
  if (value->base != nullptr) {
    const bool mayBeNull = value->base->is(Kind::Name) && (value->base->symbol->has(Attribute::Weak) ||
                                                           value->base->symbol->has(Attribute::WeakReference));
    return mayBeNull ? std::nullopt : std::optional(true);
  }
  const Type* type = expression->type;
  return isTrue(value->bits, type->element()) || (type->isComplex() && isTrue(value->imaginary, type->base));
}

Result truthAs(const Type* type, std::optional<bool> truth) {
  return truth ? Result({WideInteger(type->bits, *truth ? 1 : 0)}) : std::nullopt;
}

Result advance(Result pointer, const Type* pointee, const Result& count, const Type* countType, bool isBackward) {
  if (!pointer || !count || count->base != nullptr || pointee->hasVariableSize()) {
    return std::nullopt;
  }
  const uint32_t width = pointer->bits.width();
  const WideInteger steps = countType->isSigned ? count->bits.signExtend(width) : count->bits.zeroExtend(width);
  pointer->bits = pointer->bits + ((isBackward ? -steps : steps) * WideInteger(width, pointee->size()));
  return pointer;
}

Result evaluateAddress(const Expression* object, uint32_t width) {
  switch (object->kind) {
    case Kind::Name:
    case Kind::CompoundLiteral:
      if (object->symbol->isAutomatic() || object->symbol->isThreadLocal) {
        return std::nullopt;
      }
      [[fallthrough]];
    case Kind::String:
      return Constant{.bits = WideInteger(width, 0), .base = object};
    case Kind::Dereference:
      return evaluate(object->left);
    case Kind::Index:
      return advance(evaluate(object->left), object->type, evaluate(object->right), object->right->type, false);
    case Kind::Member:
    case Kind::RealPart:
    case Kind::ImaginaryPart: {
      Result whole = evaluateAddress(object->left, width);
      const uint64_t partOffset = object->is(Kind::ImaginaryPart) ? object->type->size() : 0;
      if (whole) {
        whole->bits = whole->bits + WideInteger(width, object->is(Kind::Member) ? object->member->offset : partOffset);
      }
      return whole;
    }
    default:
      return std::nullopt;
  }
}

const Initializer* findPart(const Initializer* whole, uint64_t index) {
  if (whole == nullptr || whole->whole != nullptr) {
    return nullptr;
  }
  const auto found = std::ranges::lower_bound(whole->parts(), index, {}, &Initializer::Part::index);
  return found != whole->parts().end() && found->index == index ? found->value : nullptr;
}

const Initializer* initializerOfObject(const Expression* object) {
  if (object->is(Kind::Member) && !object->member->isBitField) {
    const auto index = static_cast<uint64_t>(object->member - object->left->type->tag->members.data());
    return findPart(initializerOfObject(object->left), index);
  }
  if (object->is(Kind::Index) && object->left->is(Kind::Decay) && object->right->isNumber()) {
    return findPart(initializerOfObject(object->left->left), object->right->bits[0]);
  }
  if (object->is(Kind::CompoundLiteral)) {
    return object->symbol->initializer;
  }
  const bool isKnown = object->is(Kind::Name) && object->symbol->isConstant;
  return isKnown ? object->symbol->initializer : nullptr;
}

Result evaluateRead(const Expression* object) {
  const Expression* string = object->is(Kind::Index) && object->left->is(Kind::Decay) ? object->left->left : nullptr;
  if (const Initializer* named = string != nullptr ? initializerOfObject(string) : nullptr) {
    string = named->whole;
  }
  if (string != nullptr && string->is(Kind::String)) {
    const uint64_t size = object->type->size();
    if (!object->right->isNumber() || object->right->bits[0] >= string->count / size) {
      return std::nullopt;
    }
    uint64_t character = 0;
    std::memcpy(&character, string->bytes + (object->right->bits[0] * size), static_cast<size_t>(size));
    return Constant{WideInteger(object->type->bits, character)};
  }
  const Initializer* initializer = object->type->has(kVolatile) ? nullptr : initializerOfObject(object);
  return initializer != nullptr && initializer->whole != nullptr ? evaluate(initializer->whole) : std::nullopt;
}

Result evaluateConversion(const Expression* conversion) {
  const Type* from = conversion->left->type;
  const Type* to = conversion->type;
  Result value = evaluate(conversion->left);
  if (to->isBool()) {
    return truthAs(to, evaluateTruth(conversion->left, value));
  }
  if (!value || !to->isScalar()) {
    return std::nullopt;
  }
  const bool keepsAddress = to->bits == from->bits || (value->subtracted != nullptr && to->bits < from->bits);
  if (value->base != nullptr && (to->element()->isFloat() || !keepsAddress)) {
    return std::nullopt;
  }
  if (to->isComplex()) {
    value->imaginary =
        from->isComplex() ? convertNumber(value->imaginary, from->base, to->base) : WideInteger(to->base->bits, 0);
  }
  value->bits = convertNumber(value->bits, from->element(), to->element());
  return value;
}

Result combineComplex(const Expression* binary, const Constant& left, const Constant& right) {
  const Type* part = binary->left->type->element();
  const auto imaginaryOf = [&](const Constant& value, const Expression* operand) {
    return operand->type->isComplex() ? value.imaginary : WideInteger(part->bits, 0);
  };
  const auto apply = [&](Operator operation, const WideInteger& first, const WideInteger& second) {
    return calculate(operation, part, first, second).value_or(first);
  };
  const WideInteger leftImaginary = imaginaryOf(left, binary->left);
  WideInteger rightImaginary = imaginaryOf(right, binary->right);
  const Operator operation = binary->operation;
  if (isComparison(operation)) {
    const bool isEqual = apply(Operator::Equal, left.bits, right.bits).isOne() &&
                         apply(Operator::Equal, leftImaginary, rightImaginary).isOne();
    return truthAs(binary->type, isEqual == (operation == Operator::Equal));
  }
  if (operation == Operator::Add || operation == Operator::Subtract) {
    return Constant{apply(operation, left.bits, right.bits), apply(operation, leftImaginary, rightImaginary)};
  }
  if (!binary->right->type->isComplex()) {
    return Constant{apply(operation, left.bits, right.bits), apply(operation, leftImaginary, right.bits)};
  }
  if (operation == Operator::Multiply && !binary->left->type->isComplex()) {
    return Constant{apply(operation, left.bits, right.bits), apply(operation, left.bits, rightImaginary)};
  }
  const auto times = [&](const WideInteger& first, const WideInteger& second) {
    return apply(Operator::Multiply, first, second);
  };
  if (operation == Operator::Divide) {
    rightImaginary = negateNumber(rightImaginary, part);
  }
  Constant product{apply(Operator::Subtract, times(left.bits, right.bits), times(leftImaginary, rightImaginary)),
                   apply(Operator::Add, times(left.bits, rightImaginary), times(leftImaginary, right.bits))};
  if (operation == Operator::Divide) {
    const WideInteger norm = apply(Operator::Add, times(right.bits, right.bits), times(rightImaginary, rightImaginary));
    product = {apply(operation, product.bits, norm), apply(operation, product.imaginary, norm)};
  }
  return product;
}

Result combineAddresses(const Expression* binary, Constant left, const Constant& right) {
  const Type* type = binary->left->type;
  const Operator operation = binary->operation;
  const bool isSame = isSameObject(left.base, right.base);
  if (left.subtracted != nullptr || right.subtracted != nullptr) {
    return std::nullopt;
  }
  if (isComparison(operation)) {
    if (isSame) {
      return truthAs(binary->type, calculate(operation, type, left.bits, right.bits)->isOne());
    }
    const bool isNullTest = operation >= Operator::Equal && right.base == nullptr && right.bits.isZero() &&
                            evaluateTruth(binary->left, left).has_value();
    return isNullTest ? truthAs(binary->type, operation == Operator::NotEqual) : std::nullopt;
  }
  if (operation == Operator::Add && (left.base == nullptr || right.base == nullptr)) {
    return Constant{.bits = left.bits + right.bits, .base = left.base != nullptr ? left.base : right.base};
  }
  if (operation != Operator::Subtract || (type->isPointer() && type->base->size() == 0)) {
    return std::nullopt;
  }
  left.bits = left.bits - right.bits;
  if (isSame) {
    return Constant{left.bits.sdiv(WideInteger(type->bits, type->isPointer() ? type->base->size() : 1))};
  }
  const bool areLabels = left.base != nullptr && right.base != nullptr && left.base->is(Kind::LabelAddress) &&
                         right.base->is(Kind::LabelAddress);
  left.subtracted = right.base;
  return areLabels || (right.base == nullptr && !type->isPointer()) ? Result(left) : std::nullopt;
}

Result combine(const Expression* binary, const Result& left) {
  if (!left || binary->is(Kind::Comma)) {
    return left ? evaluate(binary->right) : std::nullopt;
  }
  if (!binary->is(Kind::Binary)) {
    const std::optional<bool> truth = evaluateTruth(binary->left, left);
    const bool isDecided = !truth || *truth == binary->is(Kind::LogicalOr);
    return truthAs(binary->type, isDecided ? truth : evaluateTruth(binary->right, evaluate(binary->right)));
  }
  const Result right = evaluate(binary->right);
  const Type* type = binary->left->type;
  if (!right || binary->type->isPointer()) {
    return advance(left, type->base, right, binary->right->type, binary->operation == Operator::Subtract);
  }
  if (type->isComplex() || binary->right->type->isComplex()) {
    return combineComplex(binary, *left, *right);
  }
  if (left->base != nullptr || right->base != nullptr || type->isPointer()) {
    return combineAddresses(binary, *left, *right);
  }
  const std::optional<WideInteger> result = calculate(binary->operation, type, left->bits, right->bits);
  return result ? Result({result->zeroExtend(binary->type->bits)}) : std::nullopt;
}

Result evaluateChain(const Expression* last) {
  SmallVector<const Expression*, 8> chain;
  const Expression* first = last;
  for (; first->kind == last->kind; first = first->left) {
    chain.push_back(first);
  }
  Result value = evaluate(first);
  for (; !chain.empty(); chain.pop_back()) {
    value = combine(chain.back(), value);
  }
  return value;
}

Result evaluateUnary(const Expression* unary) {
  Result value = evaluate(unary->left);
  if (unary->is(Kind::Not)) {
    const std::optional<bool> truth = evaluateTruth(unary->left, value);
    return truthAs(unary->type, truth ? std::optional(!*truth) : std::nullopt);
  }
  if (!value || value->base != nullptr) {
    return std::nullopt;
  }
  const Type* type = unary->type;
  if (type->isComplex()) {
    value->imaginary = negateNumber(value->imaginary, type->base);
  }
  if (unary->is(Kind::Negate)) {
    value->bits = negateNumber(value->bits, type->element());
  } else if (unary->is(Kind::ImaginaryPart)) {
    value->bits = value->imaginary;
  } else if (unary->is(Kind::Complement) && !type->isComplex()) {
    value->bits = ~value->bits;
  }
  return value;
}

}  // namespace

bool isTrue(const WideInteger& value, const Type* type) {
  return type->isFloat() ? floatClassify(type->format, value) != FloatClass::Zero : !value.isZero();
}

WideInteger convertNumber(const WideInteger& value, const Type* from, const Type* to) {
  if (to->isBool()) {
    return {1, isTrue(value, from) ? 1U : 0U};
  }
  if (from->isFloat()) {
    if (!to->isFloat()) {
      return floatToIntegerSaturating(from->format, value, to->bits, to->isSigned);
    }
    return from->format == to->format ? value : floatConvert(from->format, to->format, value);
  }
  if (to->isFloat()) {
    return floatFromInteger(to->format, value, from->isSigned);
  }
  return from->isSigned ? value.signExtend(to->bits) : value.zeroExtend(to->bits);
}

std::optional<WideInteger> calculate(Operator operation, const Type* type, const WideInteger& left,
                                     const WideInteger& right) {
  if (type->isFloat()) {
    return calculateFloat(operation, type->format, left, right);
  }
  const bool isSigned = type->isSigned;
  const auto count = static_cast<uint32_t>(right.limitedTo(type->bits));
  const bool divides = operation == Operator::Divide || operation == Operator::Remainder;
  if ((divides && right.isZero()) || (isShift(operation) && count == type->bits)) {
    return std::nullopt;
  }
  switch (operation) {
    case Operator::Multiply:
      return left * right;
    case Operator::Divide:
      return isSigned ? left.sdiv(right) : left.udiv(right);
    case Operator::Remainder:
      return isSigned ? left.srem(right) : left.urem(right);
    case Operator::Add:
      return left + right;
    case Operator::Subtract:
      return left - right;
    case Operator::ShiftLeft:
      return left.shl(count);
    case Operator::ShiftRight:
      return isSigned ? left.ashr(count) : left.lshr(count);
    case Operator::And:
      return left & right;
    case Operator::Xor:
      return left ^ right;
    case Operator::Or:
      return left | right;
    default:
      const bool isLess = isSigned ? left.slt(right) : left.ult(right);
      return compareBy(operation, isLess, left == right, !isLess && left != right);
  }
}

std::optional<Constant> evaluate(const Expression* expression) {
  if (!expression->type->isScalar()) {
    return std::nullopt;
  }
  switch (expression->kind) {
    case Kind::Number:
      return Constant{expression->number()};
    case Kind::Read:
      return evaluateRead(expression->left);
    case Kind::Address:
    case Kind::Decay:
      return evaluateAddress(expression->left, expression->type->bits);
    case Kind::LabelAddress:
      return Constant{.bits = WideInteger(expression->type->bits, 0), .base = expression};
    case Kind::Convert:
      return evaluateConversion(expression);
    case Kind::Negate:
    case Kind::Complement:
    case Kind::Not:
    case Kind::RealPart:
    case Kind::ImaginaryPart:
      return evaluateUnary(expression);
    case Kind::Binary:
    case Kind::LogicalAnd:
    case Kind::LogicalOr:
    case Kind::Comma:
      return evaluateChain(expression);
    case Kind::Conditional: {
      const std::optional<bool> truth = evaluateTruth(expression->left, evaluate(expression->left));
      return truth ? evaluate(*truth ? expression->right : expression->third) : std::nullopt;
    }
    case Kind::BuiltinCall:
      // Where the answer is needed now, the optimizer cannot be waited for.
      return expression->builtin->kind == BuiltinKind::IsConstant ? truthAs(expression->type, false) : std::nullopt;
    case Kind::MakeComplex: {
      const Result real = evaluate(expression->left);
      const Result imaginary = evaluate(expression->right);
      return real && imaginary ? Result({real->bits, imaginary->bits}) : std::nullopt;
    }
    default:
      return std::nullopt;
  }
}

const Initializer* findKnownInitializer(const Expression* expression) {
  while (expression->is(Kind::Convert) && areAlike(expression->type, expression->left->type)) {
    expression = expression->left;
  }
  return expression->is(Kind::Read) ? initializerOfObject(expression->left) : nullptr;
}

const Type* typeOfPart(const Type* type, uint64_t index) {
  return type->isRecord() ? type->tag->members[static_cast<size_t>(index)].type : type->base;
}

const Expression* findVaryingPart(const Initializer& initializer, const Type* type) {
  const Expression* whole = initializer.whole;
  if (whole != nullptr && !whole->is(Kind::String) && !whole->type->isError()) {
    if (type->isScalar()) {
      return whole->isNumber() || evaluate(whole) ? nullptr : whole;
    }
    const Initializer* known = findKnownInitializer(whole);
    return known == nullptr || initializer.partCount != 0 || findVaryingPart(*known, type) != nullptr ? whole : nullptr;
  }
  for (const Initializer::Part& part : initializer.parts()) {
    const Expression* varying = findVaryingPart(*part.value, typeOfPart(type, part.index));
    const bool isBitField = type->isRecord() && type->tag->members[static_cast<size_t>(part.index)].isBitField;
    if (varying == nullptr && isBitField && part.value->whole != nullptr && !part.value->whole->type->isError() &&
        evaluate(part.value->whole)->base != nullptr) {
      varying = part.value->whole;
    }
    if (varying != nullptr) {
      return varying;
    }
  }
  return nullptr;
}

}  // namespace passlens::c
