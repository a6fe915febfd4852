// Making nodes, and turning a value of one type into one of another.
#include <algorithm>

#include "core/c/check/checker.h"
#include "core/c/tree/constants.h"

namespace passlens::c {
namespace {

bool isChainKind(ExpressionKind kind) {
  return kind >= ExpressionKind::Binary && kind <= ExpressionKind::Comma;
}

std::string describeConversion(Purpose purpose, std::string_view from, std::string_view to) {
  constexpr const char* kPatterns[] = {"assigning {} to {}", "using {} to initialize {}",
                                       "passing {} to a parameter of type {}",
                                       "returning {} from a function whose result is {}"};
  return filled(kPatterns[static_cast<size_t>(purpose)], {from, to});
}

}  // namespace

const Member* bitFieldOf(const Expression* expression) {
  while (expression->is(ExpressionKind::Comma) || expression->is(ExpressionKind::Bind)) {
    expression = expression->right;
  }
  const bool givesObject = expression->is(ExpressionKind::Read) || expression->is(ExpressionKind::Assign) ||
                           (expression->is(ExpressionKind::Update) && !expression->isPostfix) ||
                           (expression->is(ExpressionKind::Shared) && expression->left != nullptr);
  const Expression* object = givesObject ? expression->left : expression;
  return object->is(ExpressionKind::Member) && object->member->isBitField ? object->member : nullptr;
}

bool isNullConstant(const Expression* expression) {
  const Type* type = expression->type;
  return expression->isZero() && (type->isInteger() || (type->isPointer() && type->base->isVoid()));
}

const Expression* asWritten(const Expression* expression) {
  while (expression->is(ExpressionKind::Convert) && !expression->isCast) {
    expression = expression->left;
  }
  return expression;
}

Expression* Checker::make(ExpressionKind kind, const Type* type, TokenRange range, Expression* left,
                          Expression* right) {
  auto* node =
      program_.arena.make<Expression>({.kind = kind, .range = range, .type = type, .left = left, .right = right});
  if (left != nullptr) {
    node->hasEffects = left->hasEffects;
    node->height = left->height + (isChainKind(kind) && left->kind == kind ? 0 : 1);
  }
  if (right != nullptr) {
    node->hasEffects |= right->hasEffects;
    node->height = std::max<uint16_t>(node->height, right->height + 1);
  }
  tallest = std::max(tallest, node->height);
  if (node->height > 2 * kMostNesting) {
    program_.stopAtLimit(range, "this expression nests more than {} operations deep", {2 * kMostNesting});
  }
  return node;
}

Expression* Checker::fail(TokenRange range, std::string_view pattern, Fillers fillers) {
  program_.error(range, pattern, fillers);
  return failure(range);
}

Expression* Checker::constant(const Type* type, const WideInteger& value, TokenRange range) {
  Expression* node = make(ExpressionKind::Number, type, range);
  std::ranges::copy(value.zeroExtend(type->bits).words(), node->bits);
  return node;
}

Expression* Checker::integer(const Type* type, uint64_t value, TokenRange range) {
  return constant(type, WideInteger(64, value), range);
}

bool Checker::requireComplete(const Type* type, TokenRange range, std::string_view what) {
  if (type->isComplete()) {
    return !type->isError();
  }
  const Tag* tag = type->tag;
  if (tag == nullptr || !explainSkipped(program_.token(tag->token).text, range)) {
    program_.error(range, "{} has the incomplete type {}", {what, quote(type)});
    if (tag != nullptr) {
      program_.note(tag->token, tag->isBeingDefined ? "its definition has not ended yet" : "it is only declared here");
    }
  }
  return false;
}

Expression* Checker::value(Expression* expression) {
  const Type* type = expression->type;
  const TokenRange range = expression->range;
  if (type->isFunction()) {
    return addressOf(expression, range);
  }
  if (type->isArray()) {
    if (Symbol* variable = variableOf(expression)) {
      variable->isAddressed = true;
    }
    return make(ExpressionKind::Decay, types_.pointerTo(type->base), range, expression);
  }
  if ((!expression->isLvalue && !expression->is(ExpressionKind::Member)) || type->isError()) {
    return expression;
  }
  if (!type->isVoid() && !requireComplete(type, range, "this value")) {
    return failure(range);
  }
  if (expression->is(ExpressionKind::Name)) {
    Symbol* variable = expression->symbol;
    if (variable->isConstant && variable->value != nullptr) {
      const Expression* known = variable->value;
      return known->type->isError() ? failure(range) : constant(type->unqualified, known->number(), range);
    }
    if (!variable->isWritten && variable->earlyRead == 0 && unevaluatedDepth == 0) {
      variable->earlyRead = range.first;
    }
  }
  checkIndex(expression);
  Expression* read = make(ExpressionKind::Read, type->unqualified, range, expression);
  read->hasEffects |= type->has(kVolatile | kAtomic);
  return read;
}

Expression* Checker::promote(Expression* expression, bool isArgument) {
  expression = value(expression);
  const Member* field = bitFieldOf(expression);
  if (field != nullptr && field->width <= 32 && !field->type->isBitInteger()) {
    return convert(expression, types_.of(field->width < 32 || field->type->isSigned ? Basic::Int : Basic::UnsignedInt));
  }
  return convert(expression, types_.promoted(expression->type, isArgument));
}

Expression* Checker::convert(Expression* expression, const Type* type) {
  const Type* from = expression->type;
  type = type->unqualified;
  if (from == type || from->isError() || (from->isRecord() && type->isRecord())) {
    return expression;
  }
  if (type->isError()) {
    return failure(expression->range);
  }
  if (expression->isNumber() && (type->isReal() || type->isPointer())) {
    return constant(type, convertNumber(expression->number(), from, type), expression->range);
  }
  if (from->basic != Basic::Void && from->basic == type->basic && from->bits == type->bits && from->tag == type->tag) {
    return expression;
  }
  return make(ExpressionKind::Convert, type, expression->range, expression);
}

Expression* Checker::convertPointerFor(Purpose purpose, Expression* expression, const Type* type) {
  const Type* from = expression->type;
  const char* advice = nullptr;
  if (!from->isPointer()) {
    advice = "makes a pointer from an integer without a cast";
  } else if (!type->isPointer()) {
    advice = "makes an integer from a pointer without a cast";
  } else if (!from->base->isVoid() && !type->base->isVoid() && !areAlike(from->base, type->base)) {
    const bool differInSign = from->base->isInteger() && type->base->isInteger() &&
                              from->base->bits == type->base->bits &&
                              (from->base->bits == 8 || types_.unsignedOf(from->base) == types_.unsignedOf(type->base));
    advice = differInSign ? nullptr : "mixes pointers to different types";
  } else if ((from->base->qualifiers & ~type->base->qualifiers & (kConst | kVolatile)) != 0) {
    advice = from->base->has(kConst) ? "drops 'const'" : "drops 'volatile'";
  }
  if (advice != nullptr && !(type->isPointer() && isNullConstant(expression))) {
    const bool lacksAddress = type->isPointer() && expression->is(ExpressionKind::Read) && areAlike(from, type->base);
    const bool lacksStar =
        from->isPointer() && areAlike(from->base, type) && !asWritten(expression)->is(ExpressionKind::Decay);
    program_.warn(expression->range, "{} {}{}{}",
                  {describeConversion(purpose, quote(from), quote(type)), advice,
                   lacksAddress ? "; take its address with '&'" : "", lacksStar ? "; dereference it with '*'" : ""});
  }
  return convert(expression, type);
}

Expression* Checker::wrapInUnion(Expression* operand, const Type* type, bool convertsPointers) {
  const std::span<const Member> members = type->tag->members;
  const auto fits = [&](const Member& member) {
    const bool arePointers = member.type->isPointer() && (operand->type->isPointer() || isNullConstant(operand));
    return areAlike(member.type, operand->type) || (convertsPointers && arePointers);
  };
  const auto found = std::ranges::find_if(members, fits);
  if (found == members.end()) {
    return nullptr;
  }
  Arena& arena = program_.arena;
  auto* part = arena.make<Initializer::Part>({static_cast<uint64_t>(found - members.begin()),
                                              arena.make<Initializer>({.whole = convert(operand, found->type)})});
  return value(compoundLiteral(type, arena.make<Initializer>({nullptr, part, 1, 1}), operand->range));
}

Expression* Checker::bindReference(Expression* expression, const Type* type) {
  const Type* referent = type->base;
  if (expression->isLvalue && areAlike(expression->type, referent) && bitFieldOf(expression) == nullptr &&
      (referent->has(kConst) || !expression->type->has(kConst))) {
    return convert(addressOf(expression, expression->range), type);
  }
  if (!referent->has(kConst)) {
    return fail(expression->range, "the reference {} cannot be bound to this {}", {quote(type), quote(expression)});
  }
  auto* initializer = program_.arena.make<Initializer>({convertFor(Purpose::Initializing, expression, referent)});
  return convert(addressOf(compoundLiteral(referent, initializer, expression->range), expression->range), type);
}

Expression* Checker::convertFor(Purpose purpose, Expression* expression, const Type* type) {
  if (type->isReference && !expression->type->isError()) {
    return bindReference(expression, type);
  }
  expression = value(expression);
  const Type* from = expression->type;
  if (from->isArithmetic() && type->isArithmetic()) {
    checkNarrowing(expression, type);
    return convert(expression, type);
  }
  if ((areAlike(from, type) && !type->isArray()) || (from->isPointer() && type->isBool()) ||
      (from->isVector() && type->isVector() && from->size() == type->size())) {
    return convert(expression, type);
  }
  if ((from->isPointer() || from->isInteger()) && (type->isPointer() || type->isInteger())) {
    return convertPointerFor(purpose, expression, type);
  }
  if (purpose == Purpose::Passing && type->isUnion() && type->tag->isTransparent) {
    if (Expression* wrapped = wrapInUnion(expression, type, true)) {
      return wrapped;
    }
  }
  return fail(expression->range, "{}: the types do not match", {describeConversion(purpose, quote(from), quote(type))});
}

Expression* Checker::cast(const Type* type, Expression* operand, TokenRange range) {
  if (type->isReference) {
    return dereference(cast(types_.pointerTo(type->base), addressOf(operand, range), range), range);
  }
  operand = type->isVoid() ? discard(operand) : value(operand);
  const Type* from = operand->type;
  if (from->isError() || type->isError() || (!type->isVoid() && !requireComplete(type, range, "this cast"))) {
    return failure(range);
  }
  const auto isWord = [](const Type* side) { return side->isInteger() || side->isPointer(); };
  const auto isBits = [](const Type* side) { return side->isInteger() || side->isVector(); };
  const bool isAllowed =
      type->isVoid() || (from->isArithmetic() && type->isArithmetic()) || (isWord(from) && isWord(type)) ||
      (type->isRecord() && areAlike(from, type)) ||
      (isBits(from) && isBits(type) && from->size() == type->size() && !from->isBool() && !type->isBool());
  if (!isAllowed) {
    Expression* wrapped = type->isUnion() ? wrapInUnion(operand, type, false) : nullptr;
    return wrapped != nullptr ? wrapped : fail(range, "{} cannot be cast to {}", {quote(from), quote(type)});
  }
  // Programs spell `offsetof` as an address from null, which must not become a promise that an object is there.
  operand = from->isPointer() ? fold(operand) : operand;
  Expression* result = convert(operand, type);
  if (result == operand) {
    result = operand->isNumber() ? constant(type->unqualified, operand->number(), range)
                                 : make(ExpressionKind::Convert, type->unqualified, range, operand);
  }
  result->range = range;
  result->isCast = true;
  return result;
}

Expression* Checker::condition(Expression* expression) {
  expression = value(expression);
  if (!expression->type->isScalar() && !expression->type->isError()) {
    return fail(expression->range, "a condition must be a number or a pointer, not {}", {quote(expression)});
  }
  return expression;
}

Expression* Checker::discard(Expression* expression) {
  if (expression->is(ExpressionKind::Name) && !expression->type->has(kVolatile) && !expression->type->isError()) {
    return make(ExpressionKind::Convert, types_.of(Basic::Void), expression->range,
                integer(types_.integer(), 0, expression->range));
  }
  return expression->type->isComplete() ? value(expression) : expression;
}

Expression* Checker::fold(Expression* expression) {
  if (expression->isNumber() || !(expression->type->isReal() || expression->type->isPointer())) {
    return expression;
  }
  const std::optional<Constant> result = evaluate(expression);
  return result && result->base == nullptr ? constant(expression->type, result->bits, expression->range) : expression;
}

Expression* Checker::requireConstant(Expression* expression, std::string_view what) {
  expression = fold(value(expression));
  if (expression->type->isError() || (expression->isNumber() && expression->type->isInteger())) {
    return expression;
  }
  if (program_.isCuda() && expression->is(ExpressionKind::Call)) {
    program_.refuse(expression->range, "{} calls a function, which only clang can do while it compiles", {what});
    return failure(expression->range);
  }
  return fail(expression->range, "{} must be an integer constant", {what});
}

}  // namespace passlens::c
