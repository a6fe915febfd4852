// The builtins, as instructions and intrinsics.
#include <algorithm>

#include "core/c/lower/function_lowering.h"

namespace passlens::c {
namespace {

using enum BuiltinKind;

Value flag(bool isSet) {
  return {{"i1", isSet ? "true" : "false"}};
}

uint64_t knownArgument(const Expression* call, uint32_t index, uint64_t fallback) {
  return index < call->count && call->arguments()[index]->isNumber() ? call->arguments()[index]->bits[0] : fallback;
}

}  // namespace

Value FunctionLowering::reinterpret(const Value& value, const Type* from, const Type* to) {
  const auto isPlain = [](const Type* type) {
    const Type* lane = type->isVector() ? type->base : type;
    return lane->isReal() && lane->bits == lane->size() * 8 && (!type->isVector() || std::has_single_bit(type->count));
  };
  if (isPlain(from) && isPlain(to)) {
    const std::string_view type = ir_.ofValue(to);
    return type == value.type ? value : writer_.compute({}, type, "bitcast {} to {}", {value, type});
  }
  return load({.address = spill(value, from, 0), .type = to->unqualified, .isUntyped = true});
}

Value FunctionLowering::fetchArgument(const Value& list, const Type* type) {
  const uint32_t wordBytes = types_.model().pointerBytes;
  if (type->isPointer() || (type->isInteger() && !type->isBitInteger() && type->bits <= 64) ||
      type->basic == Basic::Double) {
    return writer_.compute("vaarg", ir_.ofValue(type), "va_arg {}, {}", {list, ir_.ofValue(type)});
  }
  if (type->size() == 0) {
    return temporary("vaarg", type).address;
  }
  const Value address = module_.abi.fetchArgument(writer_, ir_, pointerValue(list.text, wordBytes), type);
  const Value found = load({.address = address, .type = type->unqualified, .isUntyped = true});
  return type->isRecord() ? spill(found, type, 0) : found;
}

Value FunctionLowering::lowerOnBits(const Builtin& builtin, const Expression* call, const Values& arguments) {
  const Type* type = call->arguments()[0]->type;
  const Value& first = arguments[0];
  const auto apply = [&](std::string_view name, const Values& operands) {
    return intrinsic(name, arena_.fill("llvm.{}.{}", {name, first.type}), first.type, operands);
  };
  const auto isZero = [&] { return writer_.compute("iszero", "i1", "icmp eq {}, 0", {first}); };
  Value result;
  if (builtin.kind == Rotate) {
    result = apply(builtin.detail, {first, first, arguments[1]});
  } else if (builtin.kind == FirstSet) {
    const Value position = writer_.compute({}, first.type, "add {}, 1", {apply("cttz", {first, flag(true)})});
    result = writer_.compute("ffs", first.type, "select {}, {} 0, {}", {isZero(), first.type, position});
  } else if (builtin.kind == Parity) {
    result = writer_.compute("parity", first.type, "and {}, 1", {apply("ctpop", {first})});
  } else if (builtin.kind == SignBits) {
    const Value sign = writer_.compute({}, first.type, "ashr {}, {}", {first, type->bits - 1});
    const Value magnitude = writer_.compute({}, first.type, "xor {}, {}", {first, sign.text});
    result = writer_.compute("clrsb", first.type, "sub {}, 1", {apply("ctlz", {magnitude, flag(false)})});
  } else if (builtin.kind == Intrinsic || builtin.detail == "ctpop") {
    result = apply(builtin.detail, {first});
  } else {
    const bool countsAll = knownArgument(call, 1, 0) == type->bits;
    result = apply(builtin.detail, {first, flag(!countsAll && !(builtin.detail == "abs" && body_.settings.wraps))});
    if (arguments.size() > 1 && !countsAll) {
      result = writer_.resize("cast", result, type->bits, 32, false);
      const Value fallback = convert(arguments[1], call->arguments()[1]->type, call->type);
      return writer_.compute("count", "i32", "select {}, {}, {}", {isZero(), fallback, result});
    }
  }
  return writer_.resize("cast", result, type->bits, call->type->bits, false);
}

Value FunctionLowering::lowerOnFloat(const Builtin& builtin, const Expression* call, const Values& arguments) {
  const Type* type = call->arguments().back()->type;
  const Value& number = arguments.back();
  const auto isIn = [&](std::string_view classes) {
    return intrinsic({}, arena_.fill("llvm.is.fpclass.{}", {ir_.suffix(type)}), "i1", {number, {{"i32", classes}}});
  };
  const auto choose = [&](const Value& condition, const Value& whenTrue, const Value& whenFalse) {
    return writer_.compute({}, "i32", "select {}, {}, {}", {condition, whenTrue, whenFalse});
  };
  Value truth;
  switch (builtin.kind) {
    case IsNan:
      truth = writer_.compute("isnan", "i1", "fcmp uno {}, {}", {number, number.text});
      break;
    case IsInClass:
      truth = isIn(builtin.detail);
      break;
    case CompareQuietly:
      truth = writer_.compute("cmp", "i1", "fcmp {} {}, {}", {builtin.detail, arguments[0], number.text});
      break;
    case SignBit: {
      const std::string_view bits = writer_.integerType(type->bits);
      truth = writer_.compute("signbit", "i1", "icmp slt {}, 0",
                              {writer_.compute({}, bits, "bitcast {} to {}", {number, bits})});
      break;
    }
    case InfinitySign: {
      const Value ifNotPositive = choose(isIn("4"), {{"i32", "-1"}}, {{"i32", "0"}});
      return choose(isIn("512"), {{"i32", "1"}}, ifNotPositive);
    }
    default:
      // The arguments are the answers for a NaN, an infinity, and a normal, a subnormal and a zero number.
      constexpr const char* kClasses[] = {"3", "516", "264", "144"};
      Value answer = arguments[4];
      for (uint32_t index = 0; index < 4; ++index) {
        answer = choose(isIn(kClasses[index]), arguments[index], answer);
      }
      return answer;
  }
  return writer_.resize("conv", truth, 1, 32, false);
}

// It computes in a type that holds both operands and the result, and then sees whether the result's type is enough.
Value FunctionLowering::lowerOverflow(const Builtin& builtin, const Expression* call, const Values& arguments) {
  const Type* third = call->arguments()[2]->type;
  const Type* const sides[] = {call->arguments()[0]->type, call->arguments()[1]->type,
                               third->isPointer() ? third->base : third};
  const bool isSigned = std::ranges::any_of(sides, &Type::isSigned);
  uint32_t bits = 0;
  for (const Type* side : sides) {
    bits = std::max(bits, side->bits + (isSigned && !side->isSigned ? 1U : 0U));
  }
  const Value left = writer_.resize({}, arguments[0], sides[0]->bits, bits, sides[0]->isSigned);
  const Value right = writer_.resize({}, arguments[1], sides[1]->bits, bits, sides[1]->isSigned);
  const Value pair =
      intrinsic({}, arena_.fill("llvm.{}{}.with.overflow.{}", {isSigned ? "s" : "u", builtin.detail, left.type}),
                arena_.fill("{ {}, i1 }", {left.type}), {left, right});
  const Value wide = writer_.compute(builtin.detail, left.type, "extractvalue {}, 0", {pair});
  Value overflows = writer_.compute("overflow", "i1", "extractvalue {}, 1", {pair});
  const Value result = writer_.resize({}, wide, bits, sides[2]->bits, false);
  if (bits > sides[2]->bits) {
    const Value lost = writer_.compute(
        {}, "i1", "icmp ne {}, {}", {wide, writer_.resize({}, result, sides[2]->bits, bits, sides[2]->isSigned).text});
    overflows = writer_.compute("overflow", "i1", "or {}, {}", {overflows, lost.text});
  }
  if (third->isPointer()) {
    store(result, {.address = pointerValue(arguments[2].text, sides[2]->alignment()), .type = sides[2]});
  }
  return overflows;
}

Value FunctionLowering::lowerOnVectors(const Builtin& builtin, const Expression* call, const Values& arguments) {
  const Type* from = call->arguments()[0]->type;
  const Type* to = call->type;
  const std::string_view type = ir_.ofValue(to);
  if (builtin.kind == Shuffle) {
    std::string mask;
    for (const Value& lane : std::span(arguments).subspan(2)) {
      appendFilled(mask, "{}i32 {}", {mask.empty() ? "" : ", ", lane.text == "-1" ? "poison" : lane.text});
    }
    return writer_.compute("shuffle", type, "shufflevector {}, {}, <{} x i32> <{}>",
                           {arguments[0], arguments[1], to->count, mask});
  }
  if (builtin.kind == ConvertVector && from->base->isInteger() && to->base->isInteger() &&
      from->base->bits != to->base->bits) {
    const char* widening = from->base->isSigned ? "sext" : "zext";
    return writer_.compute("conv", type, "{} {} to {}",
                           {from->base->bits > to->base->bits ? "trunc" : widening, arguments[0], type});
  }
  if (builtin.kind == ConvertVector) {
    const char* operation = from->base->isFloat() == to->base->isFloat()
                                ? (from->base->bits < to->base->bits ? "fpext" : "fptrunc")
                            : to->base->isFloat() ? (from->base->isSigned ? "sitofp" : "uitofp")
                            : to->base->isSigned  ? "fptosi"
                                                  : "fptoui";
    return type == arguments[0].type ? arguments[0]
                                     : writer_.compute("conv", type, "{} {} to {}", {operation, arguments[0], type});
  }
  const Type* index = call->arguments().back()->type->base;
  const uint64_t count = from->count * (arguments.size() - 1);
  Value source = arguments[0];
  if (arguments.size() == 3) {
    std::string lanes;
    for (uint64_t lane = 0; lane < count; ++lane) {
      appendFilled(lanes, "{}i32 {}", {lane == 0 ? "" : ", ", lane});
    }
    source = writer_.compute("both", arena_.fill("<{} x {}>", {count, ir_.ofValue(from->base)}),
                             "shufflevector {}, {}, <{} x i32> <{}>", {source, arguments[1], count, lanes});
  }
  Value result{{type, "poison"}};
  for (uint64_t lane = 0; lane < to->count; ++lane) {
    const Value asked = writer_.compute({}, ir_.ofValue(index), "extractelement {}, i32 {}", {arguments.back(), lane});
    const Value wrapped =
        writer_.compute({}, "i32", "urem {}, {}", {writer_.resize({}, asked, index->bits, 32, false), count});
    const Value taken = writer_.compute({}, ir_.ofValue(to->base), "extractelement {}, {}", {source, wrapped});
    result = writer_.compute("shuffle", type, "insertelement {}, {}, i32 {}", {result, taken, lane});
  }
  return result;
}

Value FunctionLowering::lowerOnMemory(const Builtin& builtin, const Expression* call, const Values& arguments) {
  const Value& first = arguments[0];
  const auto number = [&](uint64_t value) { return writer_.number("i32", static_cast<int64_t>(value)); };
  switch (builtin.kind) {
    case CopyMemory:
      copyMemory(pointerValue(first.text, 1), pointerValue(arguments[1].text, 1), arguments[2], false,
                 builtin.name == "memcpy" ? "memcpy" : "memmove");
      return first;
    case SetMemory:
      setMemory(pointerValue(first.text, 1), writer_.resize({}, arguments[1], 32, 8, false), arguments[2]);
      return first;
    case Allocate:
      return writer_.compute("alloca", "ptr", "alloca i8, {}, align {}",
                             {first, std::bit_floor(std::clamp<uint64_t>(knownArgument(call, 1, 0) / 8,
                                                                         types_.model().biggestAlignment, 1 << 28))});
    case Prefetch:
      return intrinsic(
          {}, "llvm.prefetch.p0", "void",
          {first, number(knownArgument(call, 1, 0) & 1), number(knownArgument(call, 2, 3) & 3), number(1)});
    case FrameAddress:
      return intrinsic({}, arena_.fill("llvm.{}", {builtin.detail}), "ptr", {first});
    case AssumeAligned:
      if (const uint64_t alignment = knownArgument(call, 1, 0);
          std::has_single_bit(alignment) && alignment <= 1 << 28 && knownArgument(call, 2, call->count - 2) == 0) {
        writer_.emit("call void {}(i1 true) [ \"align\"({}, {}) ]",
                     {module_.declareIntrinsic("llvm.assume", "void", Values{flag(true)}), first, arguments[1]});
      }
      return first;
    case InvariantLoad: {
      const Type* type = call->type;
      const bool isWord = type->isReal() || type->isPointer();
      const uint64_t unit = std::min(type->alignment(), 4U);
      const std::string_view loaded =
          isWord ? ir_.inMemory(type) : arena_.fill("<{} x i{}>", {type->size() / unit, unit * 8});
      const Value global =
          module_.abi.isGpu ? writer_.compute({}, "ptr addrspace(1)", "addrspacecast {} to ptr addrspace(1)", {first})
                            : first;
      const Value bits = writer_.compute({}, loaded, "load {}, {}, align {}, !invariant.load !{}",
                                         {loaded, global, type->alignment(), module_.metadata.node("")});
      if (isWord && loaded == ir_.ofValue(type)) {
        return bits;
      }
      const Place copy = temporary("ldg", type);
      writer_.store(bits, copy.address);
      return load(copy);
    }
    case ListArgument:
      return fetchArgument(first, call->type);
    default:
      return intrinsic({},
                       builtin.kind == ListStart ? "llvm.va_start.p0"
                       : builtin.kind == ListEnd ? "llvm.va_end.p0"
                                                 : "llvm.va_copy.p0",
                       "void", arguments);
  }
}

// Nothing if it is a plain call after all. Its arguments have not been computed then.
std::optional<Value> FunctionLowering::lowerBuiltin(const Builtin& builtin, const Expression* call) {
  const BuiltinKind kind = builtin.kind;
  const bool mayIgnoreErrno = module_.abi.isGpu || body_.settings.hasFastMath || builtin.variant == Basic::Half;
  if (kind == Library || (kind == IntrinsicUnlessErrno && !mayIgnoreErrno) ||
      (builtin.signature.empty() && call->is(ExpressionKind::Call)) ||
      (kind >= Infinity && kind <= Conjugate && kind != IsConstant)) {
    return std::nullopt;
  }
  const std::string_view result = ir_.ofValue(call->type);
  // These two never compute their operand's effects.
  if ((kind == ObjectSize || kind == Assume) && call->arguments()[0]->hasEffects) {
    return Value{{result, (knownArgument(call, 1, 0) & 2) != 0 ? "0" : "-1"}};
  }
  Values arguments;
  for (const Expression* argument : call->arguments()) {
    arguments.push_back(value(argument));
  }
  const Type* first = arguments.empty() ? nullptr : call->arguments()[0]->type;
  switch (kind) {
    case Intrinsic:
    case IntrinsicUnlessErrno:
      if (first->isInteger()) {
        return lowerOnBits(builtin, call, arguments);
      }
      if (builtin.detail == "fmod") {
        return arithmetic(Operator::Remainder, first, arguments[0], arguments[1]);
      }
      return intrinsic(builtin.detail,
                       arena_.fill("llvm.{}.{}{}",
                                   {builtin.detail, ir_.suffix(first), arguments.back().type == "i32" ? ".i32" : ""}),
                       result, arguments);
    case IsConstant:
      return writer_.resize("conv",
                            intrinsic({}, arena_.fill("llvm.is.constant.{}", {ir_.suffix(first)}), "i1", arguments), 1,
                            32, false);
    case Overflow:
    case WouldOverflow:
      return lowerOverflow(builtin, call, arguments);
    case Expect:
      return call->arguments()[1]->isNumber()
                 ? intrinsic("expval", arena_.fill("llvm.expect.{}", {result}), result, {arguments[0], arguments[1]})
                 : arguments[0];
    case Assume:
      return intrinsic({}, "llvm.assume", "void", arguments);
    case Trap:
      intrinsic({}, arena_.fill("llvm.{}", {builtin.name}), "void", {});
      if (builtin.name != "trap") {
        return Value();
      }
      [[fallthrough]];
    case Unreachable:
      writer_.terminate("unreachable");
      return Value();
    case ObjectSize:
      if (knownArgument(call, 1, 0) == 3) {
        return word(0);
      }
      return intrinsic(
          {}, arena_.fill("llvm.objectsize.{}.p0", {result}), result,
          {arguments[0], flag((knownArgument(call, 1, 0) & 2) != 0), flag(true), {{"i1", builtin.detail}}});
    case BitCast:
      return reinterpret(arguments[0], first, call->type);
    case Shuffle:
    case ShuffleByMask:
    case ConvertVector:
      return lowerOnVectors(builtin, call, arguments);
    default:
      break;
  }
  if (kind >= AtomicLoad) {
    return lowerAtomicBuiltin(builtin, call, arguments);
  }
  return kind < IsNan             ? lowerOnBits(builtin, call, arguments)
         : kind <= CompareQuietly ? lowerOnFloat(builtin, call, arguments)
                                  : lowerOnMemory(builtin, call, arguments);
}

}  // namespace passlens::c
