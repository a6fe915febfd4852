// Conversions among floats and integers of every size. Each rounds once.
#include <algorithm>

#include "core/legalize/lowering.h"

namespace passlens::legalize {
namespace {

constexpr uint32_t kRuntimeBits = 128;

// The runtime names a format by its fraction's and its exponent's bits. To it, x87 has no explicit leading one.
Values formatArguments(Rewriter& rewriter, TypeId type) {
  const uint32_t fraction = floatPrecision(formatOf(type)) - 1;
  const uint32_t exponent = type == kX86Fp80 ? 15 : rewriter.types.bits(type) - fraction - 1;
  return {rewriter.integer(kI32, fraction), rewriter.integer(kI32, exponent)};
}

Value fromRuntime(Value bits, TypeId type) {
  if (type == kX86Fp80) {
    const Value top = bits.lshr(63);
    const Value leadingOne = top.bitAnd(0x7fff).compare(Predicate::Ne, 0).resize(kI128);
    bits = top.shl(1).bitOr(leadingOne).shl(63).bitOr(bits.bitAnd(INT64_MAX));
  }
  return bits.resize(bits.rewriter().types.bits(type)).bitcast(type);
}

Value toRuntime(Value value) {
  const Value bits = value.asInteger().resize(kI128);
  return value.type() == kX86Fp80 ? bits.lshr(64).shl(63).bitOr(bits.bitAnd(INT64_MAX)) : bits;
}

bool hasHelpers(Rewriter& rewriter, TypeId type) {
  return type == kFloat || type == kDouble || (type == kFp128 && rewriter.hasQuadHelpers()) ||
         (type == kX86Fp80 && rewriter.isLegal(type));
}

// The widest integer that an instruction or the platform's library converts.
uint32_t widestConversion(const Rewriter& rewriter) {
  return rewriter.findHelper({Opcode::SiToFp, kDouble, kI128}) ? 128 : 64;
}

// A subnormal is made by a subtraction, so that no subnormal `float` arises.
Value halfToFloat(Value value) {
  const Value bits = value.asInteger().resize(kI32);
  const Value magnitude = bits.bitAnd(0x7fff);
  const Value normal = magnitude.shl(13).add((127 - 15) << 23);
  const Value raised = normal.add(1 << 23).bitcast(kFloat);
  const Value subnormal = raised.fsub(raised.floatConstant(0x1p-14)).asInteger();
  const Value large = choose({magnitude.compare(Predicate::Uge, 0x7c00), normal.bitOr(0x7f800000), normal});
  return choose({magnitude.compare(Predicate::Ult, 0x400), subnormal, large})
      .bitOr(bits.bitAnd(0x8000).shl(16))
      .bitcast(kFloat);
}

Value floatToBFloat(Value value) {
  const Value bits = value.asInteger();
  const Value rounded = bits.add(bits.lshr(16).bitAnd(1)).add(0x7fff);
  return choose({bits.bitAnd(INT32_MAX).compare(Predicate::Ugt, 0x7f800000), bits.bitOr(0x400000), rounded})
      .lshr(16)
      .resize(kI16)
      .bitcast(kBFloat);
}

Value convertFloat(Value value, TypeId type) {
  Rewriter& rewriter = value.rewriter();
  const TypeId source = value.type();
  if (const std::optional<WideInteger> known = value.knownBits()) {
    return rewriter.zero(type).constant(floatConvert(formatOf(source), formatOf(type), *known));
  }
  if (rewriter.takes(Intrinsic::ToHalves, kI16) && (source == kHalf || (source == kFloat && type == kHalf))) {
    const Value lane = source == kHalf ? value.asInteger() : value;
    const Value vector = insertLane(rewriter.zero(rewriter.registerOf(lane.type())), lane, 0);
    const Node conversion = source == kHalf ? Node::call(Intrinsic::FromHalves, rewriter.registerOf(kFloat), {vector})
                                            : Node::call(Intrinsic::ToHalves, rewriter.registerOf(kI16), {vector});
    const Value converted = laneOf(rewriter.emit(conversion), 0);
    return source == kHalf ? converted.convertFloat(type) : converted.bitcast(kHalf);
  }
  if (value.bits() == 16) {
    return (source == kHalf ? halfToFloat(value) : value.asInteger().resize(kI32).shl(16).bitcast(kFloat))
        .convertFloat(type);
  }
  if (source == kFloat && type == kBFloat) {
    return floatToBFloat(value);
  }
  if (source == kFloat && type == kHalf) {
    return rewriter.callHelper("__passlens_float_to_half", kI32, {value.asInteger()}).resize(kI16).bitcast(kHalf);
  }
  if (hasHelpers(rewriter, source) && hasHelpers(rewriter, type)) {
    const bool widens = rewriter.types.bits(type) > value.bits();
    return rewriter.callHelperFor({widens ? Opcode::FpExt : Opcode::FpTrunc, type, {value}});
  }
  Values arguments{toRuntime(value)};
  arguments.append(formatArguments(rewriter, source));
  arguments.append(formatArguments(rewriter, type));
  return fromRuntime(rewriter.callHelper("__passlens_convert", kI128, arguments), type);
}

// The runtime rounds the top bits, with a last bit that says whether any were left out.
Value packInteger(Value value, TypeId type, bool isSigned) {
  Rewriter& rewriter = value.rewriter();
  const Value sign = isSigned ? value.signMask() : value.constant(0);
  Value magnitude = value.bitXor(sign).sub(sign);
  Value exponent = rewriter.zero(kI32);
  if (value.bits() > kRuntimeBits) {
    const Value shift = magnitude.bitOr(1).countLeadingZeros();
    const Value aligned = magnitude.shl(shift);
    const uint32_t dropped = value.bits() - kRuntimeBits;
    magnitude =
        aligned.lshr(dropped).resize(kI128).bitOr(aligned.resize(dropped).compare(Predicate::Ne, 0).resize(kI128));
    exponent = exponent.constant(dropped).sub(shift.resize(kI32));
  }
  Values arguments{magnitude.resize(kI128), exponent, sign.resize(kI1).resize(kI32)};
  arguments.append(formatArguments(rewriter, type));
  return fromRuntime(rewriter.callHelper("__passlens_pack", kI128, arguments), type);
}

Value integerToFloat(Value value, TypeId type, bool isSigned) {
  Rewriter& rewriter = value.rewriter();
  const Opcode opcode = isSigned ? Opcode::SiToFp : Opcode::UiToFp;
  const uint32_t bits = value.bits();
  if (const std::optional<WideInteger> known = value.knownBits()) {
    return rewriter.zero(type).constant(floatFromInteger(formatOf(type), *known, isSigned));
  }
  // Whatever `float` would round is past the range of `half`.
  if (type == kHalf || (type == kBFloat && bits <= 24)) {
    return value.cast(opcode, kFloat).convertFloat(type);
  }
  if (bits > widestConversion(rewriter) || !hasHelpers(rewriter, type)) {
    return packInteger(value, type, isSigned);
  }
  if (bits < 32 || !std::has_single_bit(bits) || (bits < rewriter.wordBits && !isSigned)) {
    return value.resize(std::max(std::bit_ceil(bits + 1), 32U), isSigned).cast(Opcode::SiToFp, type);
  }
  if (const Value helped = rewriter.callHelperFor({opcode, type, {value}})) {
    return helped;
  }
  if (isSigned) {
    return value.resize(bits * 2, true).cast(opcode, type);
  }
  const Value isLarge = value.compare(Predicate::Slt, 0);
  if (type == kX86Fp80) {
    const Value wrapped = value.cast(Opcode::SiToFp, type);
    return choose({isLarge, wrapped.fadd(wrapped.floatConstant(0x1p64)), wrapped});
  }
  const Value converted = choose({isLarge, value.lshr(1).bitOr(value.bitAnd(1)), value}).cast(Opcode::SiToFp, type);
  return choose({isLarge, converted.fadd(converted), converted});
}

// The significand, shifted by the exponent.
Value unpackInteger(Value value, TypeId type) {
  const FloatFormat format = formatOf(value);
  const uint32_t fraction = floatPrecision(format) - 1;
  const int32_t bias = floatMaximumExponent(format);
  const Value bits = value.asInteger();
  const uint32_t width = std::max(value.rewriter().types.bits(type), bits.bits());
  const Value power = bits.lshr(value.type() == kX86Fp80 ? 64 : fraction).resize(kI32).bitAnd((bias * 2) + 1).sub(bias);
  const Value significand =
      bits.resize(fraction).resize(width).bitOr(bits.resize(width).constant(WideInteger::oneBit(width, fraction)));
  const Value shift = power.sub(fraction);
  const Value magnitude = choose({shift.compare(Predicate::Slt, 0), significand.lshr(shift.negate().resize(width)),
                                  significand.shl(shift.resize(width))});
  const Value sign = bits.signMask().resize(type, true);
  return choose({power.compare(Predicate::Slt, 0), sign.constant(0), magnitude.resize(type).bitXor(sign).sub(sign)});
}

Value floatToInteger(Value value, TypeId type, bool isSigned) {
  Rewriter& rewriter = value.rewriter();
  const Opcode opcode = isSigned ? Opcode::FpToSi : Opcode::FpToUi;
  const TypeId source = value.type();
  const uint32_t bits = rewriter.types.bits(type);
  if (value.bits() == 16) {
    return value.convertFloat(kFloat).cast(opcode, type);
  }
  if (bits > widestConversion(rewriter) || !hasHelpers(rewriter, source)) {
    return unpackInteger(value, type);
  }
  if (bits < 32 || !std::has_single_bit(bits) || (bits < rewriter.wordBits && !isSigned)) {
    return value.cast(Opcode::FpToSi, rewriter.types.integer(std::max(std::bit_ceil(bits + 1), 32U))).resize(type);
  }
  if (const Value helped = rewriter.callHelperFor({opcode, type, {value}})) {
    return helped;
  }
  if (isSigned) {
    return value.cast(opcode, rewriter.types.integer(bits * 2)).resize(type);
  }
  const Value half = value.floatConstant(0x1p63);
  return choose({value.compare(Predicate::FOge, half), value.fsub(half).cast(Opcode::FpToSi, type).bitXor(INT64_MIN),
                 value.cast(Opcode::FpToSi, type)});
}

// The bounds are powers of two, which a format holds exactly or else rounds to infinity.
Value saturateToInteger(Value value, TypeId type, bool isSigned) {
  const Value result = value.cast(isSigned ? Opcode::FpToSi : Opcode::FpToUi, type);
  const uint32_t bits = result.bits();
  const WideInteger most = isSigned ? WideInteger::signedMaximum(bits) : WideInteger::allOnes(bits);
  const Value above = value.constant(
      floatFromInteger(formatOf(value), WideInteger::oneBit(bits + 1, isSigned ? bits - 1 : bits), false));
  const Value least =
      isSigned ? value.constant(floatNegate(formatOf(value), *above.knownBits())) : value.floatConstant(0);
  const Value capped = choose({value.compare(Predicate::FOge, above), result.constant(most), result});
  const Value clamped = choose({value.compare(Predicate::FUle, least), result.constant(~most), capped});
  return isSigned ? choose({value.compare(Predicate::FUno, value), result.constant(0), clamped}) : clamped;
}

}  // namespace

Value expandFloatConversion(const Node& node) {
  if (node.opcode == Opcode::Call) {
    return saturateToInteger(node[0], node.type, node.intrinsic() == Intrinsic::FpToSiSaturate);
  }
  if (node.type == kPpcFp128 || node[0].type() == kPpcFp128) {
    return expandDoubleDouble(node);
  }
  if (isFloatResize(node.opcode)) {
    return convertFloat(node[0], node.type);
  }
  if (node.opcode == Opcode::FpToSi || node.opcode == Opcode::FpToUi) {
    return floatToInteger(node[0], node.type, node.opcode == Opcode::FpToSi);
  }
  return integerToFloat(node[0], node.type, node.opcode == Opcode::SiToFp);
}

}  // namespace passlens::legalize
