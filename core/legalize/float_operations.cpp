// Float operations that the target lacks: on the bits, in terms of others, in a wider format, or by a helper.
#include <algorithm>

#include "core/legalize/lowering.h"

namespace passlens::legalize {
namespace {

// The bits of `llvm.is.fpclass`.
constexpr uint32_t kNanClasses = 3;
constexpr uint32_t kNegativeZeroClass = 5;
constexpr uint32_t kPositiveZeroClass = 6;

Value signBit(Value bits) {
  return bits.constant(WideInteger::signedMinimum(bits.bits()));
}

Value isNan(Value value) {
  return value.compare(Predicate::FUno, value);
}

bool isSoft(Value value) {
  return value.type() == kFp128 || !value.rewriter().isLegal(value.type());
}

// Sign and magnitude become an integer that orders as the float does, with both zeros equal.
Value compareBits(Predicate predicate, Value left, Value right) {
  const Value infinity = left.constant(floatInfinity(formatOf(left))).asInteger();
  Value unordered = left.rewriter().zero(kI1);
  Values keys;
  for (const Value bits : {left.asInteger(), right.asInteger()}) {
    const Value magnitude = bits.bitAnd(signBit(bits).bitNot());
    const Value sign = bits.signMask();
    unordered = unordered.bitOr(magnitude.compare(Predicate::Ugt, infinity));
    keys.push_back(magnitude.bitXor(sign).sub(sign));
  }
  constexpr Predicate kOrders[] = {Predicate::Eq,  Predicate::Sgt, Predicate::Sge,
                                   Predicate::Slt, Predicate::Sle, Predicate::Ne};
  const Value ordered = unordered.bitNot();
  return predicate == Predicate::FOrd
             ? ordered
             : ordered.bitAnd(keys[0].compare(kOrders[static_cast<uint8_t>(predicate) - 1], keys[1]));
}

Value expandComparison(const Node& node) {
  Rewriter& rewriter = node.rewriter();
  const Predicate predicate = node.predicate();
  const Value left = node[0];
  const Value right = node[1];
  if (!isSoft(left)) {
    if (const Value taken = rewriter.offer(Node::comparison(swapped(predicate), right, left))) {
      return taken;
    }
  }
  if (predicate >= Predicate::FUno) {
    return left.compare(inverse(predicate), right).bitNot();
  }
  if (left.bits() == 16 || (left.type() == kFp128 && !rewriter.hasQuadHelpers())) {
    return compareBits(predicate, left, right);
  }
  if (predicate == Predicate::FOne) {
    return left.compare(Predicate::FOlt, right).bitOr(left.compare(Predicate::FOgt, right));
  }
  if (isSoft(left)) {
    return left.type() == kX86Fp80 ? Value() : rewriter.callHelperFor(node);
  }
  if (const Value taken = rewriter.offer(Node::comparison(inverse(predicate), left, right))) {
    return taken.bitNot();
  }
  switch (predicate) {
    case Predicate::FOeq:
      return left.compare(Predicate::FOge, right).bitAnd(left.compare(Predicate::FOle, right));
    case Predicate::FOrd:
      return left.compare(Predicate::FOge, right).bitOr(left.compare(Predicate::FOlt, right));
    default:
      return {};
  }
}

Value testClass(Value value, uint32_t classes) {
  const FloatFormat format = formatOf(value);
  const Value bits = value.asInteger();
  const Value magnitude = bits.bitAnd(signBit(bits).bitNot());
  const WideInteger infinity = floatInfinity(format);
  const WideInteger one(bits.bits(), 1);
  const WideInteger leastNormal = one.shl(format == FloatFormat::X87 ? 64 : floatPrecision(format) - 1);
  // Where zeros, subnormals, normals, infinities, signaling NaNs and quiet NaNs start.
  const WideInteger starts[] = {WideInteger(bits.bits(), 0),
                                one,
                                leastNormal,
                                infinity,
                                infinity + one,
                                floatQuietNan(format),
                                WideInteger::signedMinimum(bits.bits())};
  Value result = value.rewriter().zero(kI1);
  for (uint32_t kind = 0; kind < 6; ++kind) {
    const bool positive =
        ((kind < 4 ? classes >> (kPositiveZeroClass + kind) : (classes & kNanClasses) >> (kind - 4)) & 1) != 0;
    const bool negative = kind < 4 ? ((classes >> (kNegativeZeroClass - kind)) & 1) != 0 : positive;
    if (positive || negative) {
      const Value tested = positive && negative ? magnitude : positive ? bits : bits.bitXor(signBit(bits));
      result = result.bitOr(tested.sub(bits.constant(starts[kind]))
                                .compare(Predicate::Ult, bits.constant(starts[kind + 1] - starts[kind])));
    }
  }
  return result;
}

Value chooseExtreme(const Node& node) {
  const Intrinsic intrinsic = node.intrinsic();
  const bool isLeast =
      intrinsic == Intrinsic::MinNum || intrinsic == Intrinsic::Minimum || intrinsic == Intrinsic::MinimumNum;
  const bool spreadsNan = intrinsic == Intrinsic::Minimum || intrinsic == Intrinsic::Maximum;
  // Without signs of zero to tell apart, one comparison decides, and gives the second if either is a NaN.
  if ((node.flags & kNoSignedZeros) != 0) {
    const Intrinsic atOnce = isLeast ? Intrinsic::FloatLesser : Intrinsic::FloatGreater;
    const Value winner =
        node[0].isVector() && node.rewriter().takes(atOnce, node[0].element())
            ? node[0].apply(atOnce, {node[1]})
            : choose({node[0].compare(isLeast ? Predicate::FOlt : Predicate::FOgt, node[1]), node[0], node[1]});
    const Value tested = node[spreadsNan ? 0 : 1];
    const std::optional<WideInteger> known = tested.knownBits();
    const bool isNumber = (node.flags & kNoNans) != 0 || (known && !floatIsNan(formatOf(tested), *known));
    return isNumber ? winner : choose({isNan(tested), node[0], winner});
  }
  const Value sign = node[0].type() == kPpcFp128 ? partsOf(node[0])[0] : node[0];
  const Value winsTie = sign.asInteger().compare(isLeast ? Predicate::Slt : Predicate::Sge, 0);
  const Value wins = node[0]
                         .compare(isLeast ? Predicate::FOlt : Predicate::FOgt, node[1])
                         .bitOr(node[0].compare(Predicate::FOeq, node[1]).bitAnd(winsTie));
  return choose({wins.bitOr(isNan(node[spreadsNan ? 0 : 1])), node[0], node[1]});
}

// A front end writes `a * b - c` with a negation, which a subtraction makes needless.
Value multiplyThenAdd(const Node& node) {
  Values inputs = node.operands;
  bool isNegated[3] = {};
  for (uint32_t index = 0; index < 3; ++index) {
    isNegated[index] = inputs[index].is(Opcode::FNeg);
    inputs[index] = isNegated[index] ? inputs[index].operand(0) : inputs[index];
  }
  const Function& function = node.rewriter().function;
  for (uint32_t side = 0; side < 2 && !isNegated[2] && node[2].is(Opcode::FMul) && function.hasOneUse(node[2].id());
       ++side) {
    if (node[2].operand(side).is(Opcode::FNeg)) {
      inputs[2] = node[2].operand(side).operand(0).fmul(node[2].operand(1 - side));
      isNegated[2] = true;
    }
  }
  const bool subtractsProduct = isNegated[0] != isNegated[1];
  const Value product = inputs[0].fmul(inputs[1]);
  if (subtractsProduct) {
    return node[2].fsub(product);
  }
  return isNegated[2] ? product.fsub(inputs[2]) : product.fadd(node[2]);
}

// Adding and taking away the least number that has no fraction rounds to the nearest integer.
Value roundToIntegral(Intrinsic intrinsic, Value value) {
  const FloatFormat format = formatOf(value);
  const Value one = value.floatConstant(1);
  const Value threshold =
      value.constant(floatScale(format, *one.knownBits(), static_cast<int32_t>(floatPrecision(format)) - 1));
  const Value magnitude = value.apply(Intrinsic::FAbs);
  Value result = magnitude.fadd(threshold).fsub(threshold);
  const bool isDirected = intrinsic == Intrinsic::Floor || intrinsic == Intrinsic::Ceil;
  if (isDirected || intrinsic == Intrinsic::Trunc || intrinsic == Intrinsic::Round) {
    result = choose({result.compare(Predicate::FOgt, magnitude), result.fsub(one), result});
  }
  if (intrinsic == Intrinsic::Round) {
    result =
        choose({magnitude.fsub(result).compare(Predicate::FOge, value.floatConstant(0.5)), result.fadd(one), result});
  } else if (isDirected) {
    const Value goesOut =
        value.compare(intrinsic == Intrinsic::Floor ? Predicate::FOlt : Predicate::FOgt, value.floatConstant(0));
    result = choose({goesOut.bitAnd(result.compare(Predicate::FOlt, magnitude)), result.fadd(one), result});
  }
  return choose({magnitude.compare(Predicate::FOlt, threshold), result.apply(Intrinsic::CopySign, {value}), value});
}

// The product is exact in a double.
Value fuseSmall(const Node& node) {
  const Value product = node[0].convertFloat(kDouble).fmul(node[1].convertFloat(kDouble));
  return roundToOdd(exactSum(product, node[2].convertFloat(kDouble))).convertFloat(node.type);
}

// `float` has more than twice the precision of either small format, so one operation in it rounds rightly.
Value computeIn(TypeId wide, const Node& node) {
  Rewriter& rewriter = node.rewriter();
  const TypeId type = node[0].type();
  const auto widened = [&](TypeId part) { return part == type ? wide : part; };
  Node wider = node;
  for (Value& operand : wider.operands) {
    operand = operand.type() == type ? operand.convertFloat(wide) : operand;
  }
  const auto narrowed = [&](Value part) { return part.type() == wide ? part.convertFloat(type) : part; };
  if (!rewriter.types.isStruct(node.type)) {
    return narrowed(lower(wider.with(widened(node.type), wider.operands)));
  }
  wider.type = rewriter.types.structure(SmallVector<TypeId>{wide, widened(rewriter.types.part(node.type, 1))});
  const Values parts = rewriter.pieces(lower(wider));
  return rewriter.makePair(node.type, {narrowed(parts[0]), narrowed(parts[1])});
}

// Where there is no library for `fp128`, the runtime's fused multiply-add does three jobs.
Value computeQuadInRuntime(const Node& node) {
  Rewriter& rewriter = node.rewriter();
  const auto call = [&](std::string_view name, Values arguments) {
    for (Value& argument : arguments) {
      argument = argument.asInteger();
    }
    return rewriter.callHelper(name, kI128, arguments).bitcast(kFp128);
  };
  switch (node.opcode) {
    case Opcode::FAdd:
      return node[0].apply(Intrinsic::Fma, {node[0].floatConstant(1), node[1]});
    case Opcode::FSub:
      return node[0].fadd(node[1].unary(Opcode::FNeg));
    case Opcode::FMul:
      return node[0].apply(Intrinsic::Fma, {node[1], node[0].floatConstant(-0.0)});
    case Opcode::FDiv:
      return call("__passlens_quad_divide", node.operands);
    case Opcode::FRem:
      return call("__passlens_quad_remainder", node.operands);
    default:
      break;
  }
  if (node.intrinsic() == Intrinsic::Fma || node.intrinsic() == Intrinsic::Sqrt) {
    return call(node.intrinsic() == Intrinsic::Fma ? "__passlens_quad_fma" : "__passlens_quad_sqrt", node.operands);
  }
  return familyOf(node.intrinsic()) == IntrinsicFamily::ToWhole ? roundToIntegral(node.intrinsic(), node[0]) : Value();
}

Value callLibrary(const Node& node) {
  Rewriter& rewriter = node.rewriter();
  const TypeId type = node[0].type();
  const Intrinsic intrinsic = node.intrinsic();
  if (isRoundingArithmetic(node.opcode)) {
    return rewriter.callHelperFor(node);
  }
  const bool isLong = type == rewriter.machine.library.longDouble;
  std::string name(node.opcode == Opcode::FRem ? "fmod" : intrinsicInfo(intrinsic).name);
  name += type == kFloat ? "f" : type == kDouble ? "" : isLong ? "l" : "f128";
  if (intrinsic == Intrinsic::PowI || intrinsic == Intrinsic::Ldexp) {
    Value power = node[1].resize(std::max(node[1].bits(), 32U), true);
    if (power.bits() > 32) {
      power =
          power.apply(Intrinsic::SMin, {power.constant(INT32_MAX)}).apply(Intrinsic::SMax, {power.constant(INT32_MIN)});
    }
    const Node narrowed = node.with(type, {node[0], power.resize(kI32)});
    const Value helped = rewriter.callHelperFor(narrowed);
    return helped ? helped : rewriter.callHelper(name, type, narrowed.operands);
  }
  if (intrinsic == Intrinsic::SinCos) {
    return rewriter.makePair(node.type, {node[0].apply(Intrinsic::Sin), node[0].apply(Intrinsic::Cos)});
  }
  if (intrinsic == Intrinsic::Frexp || intrinsic == Intrinsic::Modf) {
    const Access second{rewriter.stackSlot(16), rewriter.wordBits / 4};
    const Value first = rewriter.callHelper(name, type, {node[0], second.pointer});
    return rewriter.makePair(
        node.type,
        {first, intrinsic == Intrinsic::Modf ? load(type, second)
                                             : load(kI32, second).resize(rewriter.types.part(node.type, 1), true)});
  }
  return rewriter.callHelper(name, type, node.operands);
}

Value expandScalar(const Node& node) {
  Rewriter& rewriter = node.rewriter();
  const TypeId type = node[0].type();
  if (isCast(node.opcode) || node.intrinsic() == Intrinsic::FpToSiSaturate ||
      node.intrinsic() == Intrinsic::FpToUiSaturate) {
    return expandFloatConversion(node);
  }
  if (const Value result = type == kPpcFp128 ? expandDoubleDouble(node) : Value()) {
    return result;
  }
  if (node.opcode == Opcode::FCmp) {
    return expandComparison(node);
  }
  if (const Value result = expandFloatOperation(node)) {
    return result;
  }
  if (node[0].bits() == 16) {
    return node.intrinsic() == Intrinsic::Fma
               ? fuseSmall(node)
               : computeIn(node.intrinsic() == Intrinsic::Ldexp ? kDouble : kFloat, node);
  }
  if (type == kPpcFp128) {
    return computeIn(kFp128, node);
  }
  if (type == kFp128 && !rewriter.hasQuadHelpers()) {
    return computeQuadInRuntime(node);
  }
  if (!rewriter.machine.library.hasCLibrary && node.intrinsic() == Intrinsic::Round) {
    return roundToIntegral(Intrinsic::Round, node[0]);
  }
  if (!rewriter.machine.library.hasCLibrary && node.intrinsic() == Intrinsic::Modf) {
    const Value whole = node[0].apply(Intrinsic::Trunc);
    const Value fraction =
        choose({whole.compare(Predicate::FOeq, node[0]), whole.floatConstant(0), node[0].fsub(whole)});
    return rewriter.makePair(node.type, {fraction.apply(Intrinsic::CopySign, {node[0]}), whole});
  }
  return type == kX86Fp80 && isSoft(node[0]) ? Value() : callLibrary(node);
}

}  // namespace

FloatFormat formatOf(Value value) {
  return formatOf(value.rewriter().types.scalar(value.type()));
}

Value expandFloatOperation(const Node& node) {
  const Intrinsic intrinsic = node.intrinsic();
  const Value value = node[0];
  if (node.opcode == Opcode::FNeg || intrinsic == Intrinsic::FAbs || intrinsic == Intrinsic::CopySign) {
    const Value bits = value.asInteger();
    const Value sign = signBit(bits);
    const Value result = node.opcode == Opcode::FNeg ? bits.bitXor(sign) : bits.bitAnd(sign.bitNot());
    return (intrinsic == Intrinsic::CopySign ? result.bitOr(node[1].asInteger().bitAnd(sign)) : result)
        .bitcast(node.type);
  }
  if (familyOf(intrinsic) == IntrinsicFamily::FloatExtreme) {
    return chooseExtreme(node);
  }
  if (familyOf(intrinsic) == IntrinsicFamily::ToInteger) {
    return value.apply(roundsTiesAway(intrinsic) ? Intrinsic::Round : Intrinsic::Rint).cast(Opcode::FpToSi, node.type);
  }
  // The greatest number below one half, so that the sum does not round up what is just short of a tie.
  if (intrinsic == Intrinsic::Round && node.rewriter().takes(Intrinsic::Trunc, value.element())) {
    const Value half = value.constant(*value.floatConstant(0.5).knownBits() - WideInteger(value.bits(), 1));
    return value.fadd(half.apply(Intrinsic::CopySign, {value})).apply(Intrinsic::Trunc);
  }
  switch (intrinsic) {
    case Intrinsic::FMulAdd:
      return multiplyThenAdd(node);
    case Intrinsic::Canonicalize:
      return value.fmul(value.floatConstant(1));
    case Intrinsic::ArithmeticFence:
      return value;
    case Intrinsic::IsFpClass:
      return testClass(value, static_cast<uint32_t>(node[1].knownBits()->low64()));
    default:
      return {};
  }
}

Value lowerFloat(const Node& node) {
  Rewriter& rewriter = node.rewriter();
  if (node.opcode == Opcode::FCmp && (node.predicate() == Predicate::FFalse || node.predicate() == Predicate::FTrue)) {
    return rewriter.integer(kI1, node.predicate() == Predicate::FTrue ? 1 : 0);
  }
  const bool isLegal = (node.opcode == Opcode::FCmp || rewriter.isLegal(node.type)) &&
                       std::all_of(node.operands.begin(), node.operands.end(),
                                   [&](Value operand) { return rewriter.isLegal(operand.type()); });
  Value result = isLegal ? rewriter.offer(node) : Value();
  result = result ? result : expandScalar(node);
  if (!result) {
    rewriter.refuse(node);
  }
  return result;
}

}  // namespace passlens::legalize
