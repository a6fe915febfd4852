// `ppc_fp128` as the sum of two doubles, of which the second is what rounding the sum to the first loses.
#include "core/legalize/lowering.h"

namespace passlens::legalize {
namespace {

Value isFinite(Value value) {
  return value.asInteger().lshr(32).resize(kI32).bitAnd(0x7ff00000).compare(Predicate::Ne, 0x7ff00000);
}

// `rough` is the answer in plain doubles, which is the right one for infinities, NaNs and the sign of a zero.
Value normalize(Value rough, Value high, Value low) {
  const Value zero = high.floatConstant(0);
  const Value sum = high.fadd(low);
  const Value isOrdinary = isFinite(sum).bitAnd(sum.compare(Predicate::FUne, zero));
  const Value isRoughRight = isFinite(rough).bitNot().bitOr(rough.compare(Predicate::FOeq, zero));
  const Value first = choose({isOrdinary.bitNot().bitAnd(isRoughRight), rough, sum});
  return high.rewriter().makePair(kPpcFp128, {first, choose({isOrdinary, low.fsub(sum.fsub(high)), zero})});
}

Values exactProduct(Value left, Value right) {
  const Value product = left.fmul(right);
  return {product, left.apply(Intrinsic::Fma, {right, product.unary(Opcode::FNeg)})};
}

Value add(const Values& left, const Values& right) {
  const Values high = exactSum(left[0], right[0]);
  const Values low = exactSum(left[1], right[1]);
  const Values sum = exactSum(high[0], high[1].fadd(low[0]));
  return normalize(high[0], sum[0], sum[1].fadd(low[1]));
}

Value multiply(const Values& left, const Values& right) {
  const Values product = exactProduct(left[0], right[0]);
  return normalize(product[0], product[0], product[1].fadd(left[0].fmul(right[1]).fadd(left[1].fmul(right[0]))));
}

// What is left of `value` once the product is taken from it, which nearly cancels it.
Value residue(const Values& value, const Values& product) {
  return value[0].fsub(product[0]).fsub(product[1]).fadd(value[1]);
}

Value divide(const Values& left, const Values& right) {
  const Value quotient = left[0].fdiv(right[0]);
  return normalize(quotient, quotient,
                   residue(left, exactProduct(quotient, right[0])).fsub(quotient.fmul(right[1])).fdiv(right[0]));
}

Value negateIf(Value condition, Value value) {
  return choose({condition, value.unary(Opcode::FNeg), value});
}

// The smaller double matters only where the larger is an integer already.
Value roundOneWay(Intrinsic direction, const Values& parts) {
  const Value high = parts[0].apply(direction);
  return normalize(high, high,
                   choose({high.compare(Predicate::FOeq, parts[0]), parts[1].apply(direction), high.floatConstant(0)}));
}

Value convertToPair(const Node& node) {
  const Value high = isFloatResize(node.opcode) ? node[0].convertFloat(kDouble) : node[0].cast(node.opcode, kDouble);
  Value low = high.floatConstant(0);
  if (isFloatResize(node.opcode) && node[0].bits() > 64) {
    low = node[0].fsub(high.convertFloat(node[0].type())).convertFloat(kDouble);
  } else if (!isFloatResize(node.opcode) && node[0].bits() > 53) {
    const Value wide = node[0].resize(node[0].bits() + 2, node.opcode == Opcode::SiToFp);
    low = wide.sub(high.cast(Opcode::FpToSi, wide.type())).cast(Opcode::SiToFp, kDouble);
  }
  return node.rewriter().makePair(kPpcFp128, {high, choose({isFinite(high), low, high.floatConstant(0)})});
}

Value convertFromPair(const Node& node) {
  if (!isFloatResize(node.opcode)) {
    const Values whole = partsOf(node[0].apply(Intrinsic::Trunc));
    const TypeId wide = node[0].integerType(node.rewriter().types.bits(node.type) + 2);
    return whole[0].cast(Opcode::FpToSi, wide).add(whole[1].cast(Opcode::FpToSi, wide)).resize(node.type);
  }
  const Values parts = partsOf(node[0]);
  if (node.type == kDouble) {
    return parts[0];
  }
  if (node.rewriter().types.bits(node.type) < 64) {
    return roundToOdd(parts).convertFloat(node.type);
  }
  const Value high = parts[0].convertFloat(node.type);
  return choose({parts[1].compare(Predicate::FOeq, parts[1].floatConstant(0)), high,
                 high.fadd(parts[1].convertFloat(node.type))});
}

}  // namespace

Values exactSum(Value left, Value right) {
  const Value sum = left.fadd(right);
  const Value taken = sum.fsub(left);
  return {sum, left.fsub(sum.fsub(taken)).fadd(right.fsub(taken))};
}

Value roundToOdd(const Values& sum) {
  const Value bits = sum[0].asInteger();
  const Value towardZero = bits.add(bits.bitXor(sum[1].asInteger()).signMask());
  return choose({sum[1].compare(Predicate::FOne, sum[1].floatConstant(0)), towardZero.bitOr(1), bits}).bitcast(kDouble);
}

Value expandDoubleDouble(const Node& node) {
  if (isCast(node.opcode)) {
    return node.type == kPpcFp128 ? convertToPair(node) : convertFromPair(node);
  }
  const Values left = partsOf(node[0]);
  const Values right = node.operands.back().type() == kPpcFp128 ? partsOf(node.operands.back()) : Values();
  switch (node.opcode) {
    case Opcode::FAdd:
      return add(left, right);
    case Opcode::FSub:
      return node[0].fadd(node[1].unary(Opcode::FNeg));
    case Opcode::FMul:
      return multiply(left, right);
    case Opcode::FDiv:
      return divide(left, right);
    case Opcode::FNeg:
      return node.rewriter().makePair(kPpcFp128, {left[0].unary(Opcode::FNeg), left[1].unary(Opcode::FNeg)});
    case Opcode::FCmp:
      return choose({left[0].compare(Predicate::FOeq, right[0]), left[1].compare(node.predicate(), right[1]),
                     left[0].compare(node.predicate(), right[0])});
    default:
      break;
  }
  switch (node.intrinsic()) {
    case Intrinsic::FAbs:
      return negateIf(left[0].asInteger().compare(Predicate::Slt, 0), node[0]);
    case Intrinsic::CopySign:
      return negateIf(left[0].asInteger().bitXor(right[0].asInteger()).compare(Predicate::Slt, 0), node[0]);
    case Intrinsic::IsFpClass:
      return lower(node.with(node.type, {left[0], node[1]}));
    case Intrinsic::Sqrt: {
      const Value root = left[0].apply(Intrinsic::Sqrt);
      return normalize(root, root, residue(left, exactProduct(root, root)).fdiv(root.fadd(root)));
    }
    case Intrinsic::Floor:
    case Intrinsic::Ceil:
      return roundOneWay(node.intrinsic(), left);
    case Intrinsic::Trunc:
      return node[0].apply(Intrinsic::FAbs).apply(Intrinsic::Floor).apply(Intrinsic::CopySign, {node[0]});
    default:
      return {};
  }
}

}  // namespace passlens::legalize
