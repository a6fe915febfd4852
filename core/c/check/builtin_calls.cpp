// The builtins that take arguments of many types, and those whose results are constants.
#include <algorithm>

#include "core/c/check/checker.h"
#include "core/c/tree/constants.h"

namespace passlens::c {
namespace {

const Expression* stringBehind(const Expression* pointer) {
  pointer = asWritten(pointer);
  return pointer->is(ExpressionKind::Decay) && pointer->left->is(ExpressionKind::String) ? pointer->left : nullptr;
}

// gcc's numbers for the kinds of type.
uint32_t classOf(const Type* type) {
  switch (type->kind) {
    case TypeKind::Integer:
      return type->isBool() ? 4 : 1;
    case TypeKind::Pointer:
      return 5;
    case TypeKind::Float:
      return 8;
    case TypeKind::Complex:
      return 9;
    case TypeKind::Record:
      return type->isUnion() ? 13 : 12;
    default:
      return type->isVector() ? 19 : 0;
  }
}

std::optional<WideInteger> foldIntrinsic(std::string_view name, const Type* type, const WideInteger& value) {
  if (name == "ctlz" || name == "cttz") {
    return WideInteger(32, name == "ctlz" ? value.countLeadingZeros() : value.countTrailingZeros());
  }
  if (name == "ctpop") {
    return WideInteger(32, value.countOnes());
  }
  if (name == "bswap" || name == "abs") {
    return name == "abs" ? value.abs() : value.byteSwap();
  }
  return name == "fabs" ? std::optional(floatAbsolute(type->format, value)) : std::nullopt;
}

WideInteger makeNan(FloatFormat format, bool isSignaling, std::string_view text) {
  const std::optional<WideInteger> written =
      text.starts_with("0x") ? WideInteger::fromHexadecimal(128, text.substr(2)) : WideInteger::fromDecimal(128, text);
  const uint32_t quietBit = floatPrecision(format) - 2;
  const uint32_t width = floatWidth(format);
  WideInteger payload = written.value_or(WideInteger()).truncate(quietBit).zeroExtend(width);
  if (!isSignaling || payload.isZero()) {
    payload.setBit(isSignaling ? quietBit - 1 : quietBit);
  }
  return floatInfinity(format) | payload;
}

}  // namespace

Expression* Checker::makeBuiltinCall(const Builtin* builtin, const Type* type, const Arguments& arguments,
                                     TokenRange range) {
  Expression* node = makeCall(ExpressionKind::BuiltinCall, type, nullptr, arguments, range);
  if (!node->isNumber()) {
    node->builtin = builtin;
  }
  return node;
}

Expression* Checker::foldBuiltin(const Builtin& builtin, const Type* type, const Arguments& arguments,
                                 TokenRange range) {
  if (builtin.kind == BuiltinKind::Infinity) {
    return constant(type, floatInfinity(type->format), range);
  }
  if (arguments.empty()) {
    return nullptr;
  }
  Expression* first = arguments[0];
  const Expression* string = stringBehind(first);
  switch (builtin.kind) {
    case BuiltinKind::QuietNan:
    case BuiltinKind::SignalingNan:
      if (string == nullptr && builtin.kind == BuiltinKind::QuietNan) {
        return nullptr;
      }
      if (string == nullptr) {
        return fail(first->range, "this must be a string literal");
      }
      return constant(type, makeNan(type->format, builtin.kind == BuiltinKind::SignalingNan, string->bytes), range);
    case BuiltinKind::RealPart:
      return complexPart(ExpressionKind::RealPart, first, range);
    case BuiltinKind::ImaginaryPart:
      return complexPart(ExpressionKind::ImaginaryPart, first, range);
    case BuiltinKind::Conjugate:
      return unary(ExpressionKind::Complement, first, range);
    case BuiltinKind::Identity:
      return first;
    case BuiltinKind::Expect:
      return first->isNumber() && !arguments[1]->hasEffects ? first : nullptr;
    case BuiltinKind::FrameAddress:
    case BuiltinKind::ObjectSize:
      return arguments.back()->isNumber() ? nullptr : fail(arguments.back()->range, "this must be an integer constant");
    case BuiltinKind::FirstSet:
      return first->isNumber() ? integer(type, first->isZero() ? 0 : first->number().countTrailingZeros() + 1, range)
                               : nullptr;
    case BuiltinKind::Intrinsic:
    case BuiltinKind::IntrinsicWithPoison: {
      const auto result =
          first->isNumber() ? foldIntrinsic(builtin.detail, first->type, first->number()) : std::nullopt;
      return result ? constant(type, *result, range) : nullptr;
    }
    default:
      return builtin.name == "strlen" && string != nullptr ? integer(type, std::strlen(string->bytes), range) : nullptr;
  }
}

Expression* Checker::listAddress(Expression* list) {
  const Type* pointer = types_.pointerTo(listType_->isArray() ? listType_->base : listType_);
  Expression* address = listType_->isArray() ? value(list) : addressOf(list, list->range);
  if (!address->type->isError() && !(address->type->isPointer() && areAlike(address->type->base, pointer->base))) {
    return fail(list->range, "this must be a 'va_list', not {}", {quote(list)});
  }
  return address;
}

Expression* Checker::callWithType(std::string_view builtinName, Expression* operand, const Type* type,
                                  TokenRange range) {
  const Builtin* builtin = program_.arena.make(*findBuiltin(builtinName));
  if (operand->type->isError() || !requireComplete(type, range, "the result")) {
    return failure(range);
  }
  if (builtin->kind == BuiltinKind::ListArgument) {
    if (type->isArray() || type->isFunction()) {
      return fail(range, "{} is passed as a pointer", {quote(type)});
    }
    if (!areAlike(types_.promoted(type, true), type)) {
      program_.warn(range, "{} is passed as {}, so that is the type to ask for",
                    {quote(type), quote(types_.promoted(type, true))});
      return convert(makeBuiltinCall(builtin, types_.promoted(type, true), {listAddress(operand)}, range), type);
    }
    return makeBuiltinCall(builtin, type, {listAddress(operand)}, range);
  }
  operand = value(operand);
  const Type* from = operand->type;
  const bool fits = builtin->kind == BuiltinKind::BitCast
                        ? from->size() == type->size() && from->isComplete() && !type->isArray() && !type->isFunction()
                        : from->isVector() && type->isVector() && from->count == type->count;
  return fits ? makeBuiltinCall(builtin, type, {operand}, range)
              : fail(range, "'{}' cannot make {} from {}", {builtinName, quote(type), quote(from)});
}

Expression* Checker::callOnFloats(const Symbol* callee, Arguments& arguments, TokenRange range) {
  const BuiltinKind kind = callee->builtin->kind;
  const bool takesTwo = kind == BuiltinKind::CompareQuietly || kind == BuiltinKind::MakeComplex;
  const uint32_t classes = kind == BuiltinKind::Classify ? 5 : 0;
  const uint32_t count = classes + (takesTwo ? 2 : 1);
  if (!checkArgumentCount(callee, arguments.size(), count, count, range)) {
    return failure(range);
  }
  const Type* type = commonType(arguments[classes]->type, arguments.back()->type);
  if (!type->isFloat() || !arguments[classes]->type->isReal() || !arguments.back()->type->isReal()) {
    return fail(range, "'{}' needs a floating-point argument", {callee->name});
  }
  for (uint32_t index = 0; index < count; ++index) {
    arguments[index] = convertFor(Purpose::Passing, arguments[index], index < classes ? types_.integer() : type);
  }
  if (kind == BuiltinKind::MakeComplex) {
    return make(ExpressionKind::MakeComplex, types_.complexOf(type), range, arguments[0], arguments[1]);
  }
  return makeBuiltinCall(callee->builtin, types_.integer(), arguments, range);
}

Expression* Checker::callOnIntegers(const Symbol* callee, Arguments& arguments, TokenRange range) {
  const BuiltinKind kind = callee->builtin->kind;
  const bool counts = kind == BuiltinKind::CountWithFallback;
  if (!checkArgumentCount(callee, arguments.size(), counts ? 1 : 3, counts ? 2 : 3, range)) {
    return failure(range);
  }
  for (uint32_t index = 0; index < arguments.size(); ++index) {
    const Type* type = arguments[index]->type;
    const bool isResult = index == 2 && kind == BuiltinKind::Overflow;
    if (isResult ? !type->isPointer() || !type->base->isInteger() : !type->isInteger()) {
      return fail(arguments[index]->range, "this must be {}an integer, not {}",
                  {isResult ? "a pointer to " : "", quote(type)});
    }
  }
  return makeBuiltinCall(callee->builtin, types_.of(counts ? Basic::Int : Basic::Bool), arguments, range);
}

Expression* Checker::callShuffle(const Symbol* callee, Arguments& arguments, TokenRange range) {
  const bool hasMask = callee->builtin->kind == BuiltinKind::ShuffleByMask;
  if (!checkArgumentCount(callee, arguments.size(), hasMask ? 2 : 3, hasMask ? 3 : 1026, range)) {
    return failure(range);
  }
  const Type* type = arguments[0]->type;
  const Type* mask = arguments.back()->type;
  if (!type->isVector() || (arguments.size() > 2 && !areAlike(type, arguments[1]->type)) ||
      (hasMask && (!mask->isVector() || !mask->base->isInteger() || mask->count != type->count))) {
    return fail(range, "'{}' needs vectors of one type{}",
                {callee->name, hasMask ? ", and an index for each lane" : ""});
  }
  for (uint32_t index = 2; !hasMask && index < arguments.size(); ++index) {
    Expression*& lane = arguments[index];
    lane = convert(requireConstant(lane, "a lane's number"), types_.of(Basic::LongLong));
    if (lane->bits[0] + 1 > 2 * type->count) {
      return fail(lane->range, "a lane's number must be from -1 to {}", {(2 * type->count) - 1});
    }
  }
  return makeBuiltinCall(callee->builtin, hasMask ? type : types_.vectorOf(type->base, arguments.size() - 2), arguments,
                         range);
}

Expression* Checker::callBuiltin(const Symbol* callee, Arguments& arguments, TokenRange range) {
  const Builtin* builtin = callee->builtin;
  const BuiltinKind kind = builtin->kind;
  if (kind >= BuiltinKind::ListStart && kind <= BuiltinKind::ListCopy) {
    const uint32_t lists = kind == BuiltinKind::ListCopy ? 2 : 1;
    if (!checkArgumentCount(callee, arguments.size(), lists, kind == BuiltinKind::ListEnd ? 1 : 2, range)) {
      return failure(range);
    }
    if (kind == BuiltinKind::ListStart && (function == nullptr || !function->body->type->isVariadic)) {
      return fail(range, "'va_start' belongs in a function whose parameters end with '...'");
    }
    arguments.resize(lists);
    std::ranges::transform(arguments, arguments.begin(), [&](Expression* list) { return listAddress(list); });
    return makeBuiltinCall(builtin, types_.of(Basic::Void), arguments, range);
  }
  if (kind == BuiltinKind::Refused) {
    program_.refuse(range, "the builtin '__builtin_{}' is not supported", {builtin->name});
    return failure(range);
  }
  if (!checkArgumentCount(callee, arguments.size(), 1, SIZE_MAX, range)) {
    return failure(range);
  }
  std::ranges::transform(arguments, arguments.begin(), [&](Expression* argument) { return value(argument); });
  Expression* first = arguments[0];
  switch (kind) {
    case BuiltinKind::IsConstant:
      if (fold(first)->isNumber() || stringBehind(first) != nullptr) {
        return integer(types_.integer(), 1, range);
      }
      if (function == nullptr || first->hasEffects || !first->type->isReal()) {
        return integer(types_.integer(), 0, range);
      }
      return makeBuiltinCall(builtin, types_.integer(), {first}, range);
    case BuiltinKind::ClassifyType:
      return integer(types_.integer(), classOf(first->type), range);
    case BuiltinKind::CountWithFallback:
    case BuiltinKind::Overflow:
    case BuiltinKind::WouldOverflow:
      return callOnIntegers(callee, arguments, range);
    case BuiltinKind::Shuffle:
    case BuiltinKind::ShuffleByMask:
      return callShuffle(callee, arguments, range);
    case BuiltinKind::InvariantLoad: {
      const Expression* loaded = value(dereference(first, range));
      return loaded->is(ExpressionKind::Read) && !loaded->type->isVoid()
                 ? makeBuiltinCall(builtin, loaded->type, {first}, range)
                 : fail(range, "this must point to a value");
    }
    case BuiltinKind::AtomicIsLockFree: {
      const uint64_t size = requireConstant(first, "the size")->bits[0];
      return integer(types_.of(Basic::Bool),
                     std::has_single_bit(size) && size <= types_.model().widestAtomicBytes ? 1 : 0, range);
    }
    default:
      return kind >= BuiltinKind::AtomicLoad ? callAtomic(callee, arguments, range)
                                             : callOnFloats(callee, arguments, range);
  }
}

}  // namespace passlens::c
