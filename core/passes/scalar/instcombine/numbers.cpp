// Rewrites of arithmetic and casts that take a whole expression, a vector's lanes or a float's format into account.
#include "core/description/machine_description.h"
#include "core/ir/constant_folding.h"
#include "core/ir/library.h"
#include "core/passes/scalar/instcombine/combiner.h"

namespace passlens {

ValueId Combiner::combineLanes(ValueId value) {
  const Opcode kind = opcode(value);
  const ValueId inner = leftOf(value);
  if (!isIntegerBinary(kind) || !is(inner, kind) || !isConstant(rightOf(inner)) || !isConstant(rightOf(value))) {
    return {};
  }
  const ValueId pair[] = {rightOf(inner), rightOf(value)};
  const ValueId both = foldConstant(function_, {.opcode = kind, .type = typeOf(value)}, pair);
  return both ? emit(kind, leftOf(inner), both) : ValueId();
}

// Whether the low bits that both types have can be computed in the new one, with no new cast but in an old one's place.
// `saved` counts the casts that go.
bool Combiner::canComputeIn(ValueId value, TypeId type, uint32_t depth, uint32_t& saved) {
  constexpr uint32_t kDeepest = 6;
  if (isNumber(value)) {
    return true;
  }
  const Opcode kind = opcode(value);
  if (isIntegerResize(kind) && (typeOf(leftOf(value)) == type || function_.hasOneUse(value))) {
    saved += typeOf(leftOf(value)) == type ? 1 : 0;
    return isSmallInteger(typeOf(leftOf(value)));
  }
  if (depth == kDeepest || !function_.isInstruction(value) || !function_.hasOneUse(value)) {
    return false;
  }
  const auto can = [&](uint32_t index) { return canComputeIn(operand(value, index), type, depth + 1, saved); };
  if (isWrappingArithmetic(kind) || isBitwise(kind)) {
    return can(0) && can(1);
  }
  if (kind == Opcode::Select) {
    return can(1) && can(2);
  }
  const uint32_t width = types_.bits(type);
  if (!isShift(kind) || !isNumber(rightOf(value)) || number(rightOf(value)) >= std::min(width, widthOf(value))) {
    return false;
  }
  // A shift down brings in bits from above, which must be what the narrow shift brings in.
  const Facts source = kind == Opcode::Shl || width > widthOf(value) ? Facts() : facts_.of(leftOf(value));
  const bool bringsTheSame =
      kind == Opcode::LShr ? source.greatest <= lowMask(width) : source.signBits() > source.width - width;
  return (kind == Opcode::Shl || (source.width != 0 && bringsTheSame)) && can(0);
}

ValueId Combiner::emitIn(ValueId value, TypeId type) {
  if (isNumber(value)) {
    return constants_.signedInteger(type, signedNumber(value));
  }
  // Each new instruction stands where its model does, so that none moves into a loop.
  Builder builder(function_, value);
  if (isIntegerResize(opcode(value))) {
    return builder.resize(leftOf(value), type, is(value, Opcode::SExt));
  }
  const uint32_t first = is(value, Opcode::Select) ? 1 : 0;
  const ValueId left = emitIn(operand(value, first), type);
  const ValueId right = emitIn(operand(value, first + 1), type);
  return first == 1 ? builder.select(leftOf(value), left, right) : builder.binary(opcode(value), left, right);
}

ValueId Combiner::computeInType(ValueId cast) {
  const ValueId source = leftOf(cast);
  const TypeId type = typeOf(cast);
  if (!isSmallInteger(type) || !isSmallInteger(typeOf(source)) || !function_.isInstruction(source)) {
    return {};
  }
  if (is(source, Opcode::Trunc) && isExtension(cast)) {
    const Facts wide = facts_.of(leftOf(source));
    const bool isKept = is(cast, Opcode::ZExt) ? wide.greatest <= lowMask(widthOf(source))
                                               : wide.signBits() > wide.width - widthOf(source);
    return wide.width != 0 && isKept ? builder_.resize(leftOf(source), type, is(cast, Opcode::SExt)) : ValueId();
  }
  uint32_t saved = 0;
  // No arithmetic is made in a type that no machine has.
  const bool isUsual =
      type == kI1 ? is(source, Opcode::Select) : types_.bits(type) >= 8 && std::has_single_bit(types_.bits(type));
  if (!isUsual || isIntegerResize(opcode(source)) || is(cast, Opcode::SExt) || !canComputeIn(source, type, 0, saved)) {
    return {};
  }
  if (is(cast, Opcode::Trunc)) {
    return emitIn(source, type);
  }
  // The mask takes the place of the extension, and a register clears its upper half for free.
  return saved != 0 && widthOf(source) < 32 ? emit(Opcode::And, emitIn(source, type), lowMask(widthOf(source)))
                                            : ValueId();
}

// An unsigned product with a constant overflows just where the other factor is above a bound.
ValueId Combiner::boundProduct(ValueId part) {
  const ValueId call = leftOf(part);
  if (function_.intrinsic(call) != Intrinsic::UMulOverflow) {
    return {};
  }
  const uint32_t side = isNumber(operand(call, 2)) ? 2 : 1;
  const ValueId factor = operand(call, side);
  const ValueId other = operand(call, 3 - side);
  if (!isNumber(factor) || number(factor) == 0) {
    return {};
  }
  return module_.indices(function_[part].detail)[0] == 0
             ? emit(Opcode::Mul, other, factor)
             : builder_.compare(Predicate::Ugt, other, numberLike(other, lowMask(widthOf(other)) / number(factor)));
}

ValueId Combiner::loadAsType(ValueId cast) {
  const ValueId source = leftOf(cast);
  if (!isSoleUse(source, Opcode::Load) || !isSimpleAccess(source) || !canReinterpret(typeOf(source), typeOf(cast)) ||
      types_.isVector(typeOf(cast))) {
    return {};
  }
  builder_.placeBefore(source);
  return builder_.load(typeOf(cast), leftOf(source), function_[source].alignment());
}

ValueId Combiner::chainBitcasts(ValueId cast) {
  const ValueId source = leftOf(cast);
  return is(source, Opcode::Bitcast) && typeOf(cast) != kX86Amx && typeOf(source) != kX86Amx
             ? builder_.cast(Opcode::Bitcast, leftOf(source), typeOf(cast))
             : ValueId();
}

// The float that a double is known to equal, or no id.
ValueId Combiner::asFloat(ValueId wide) const {
  if (constants_.is(wide, ConstantKind::Float)) {
    const auto bits = floatConvertExactly(FloatFormat::Double, FloatFormat::Single, constants_.bits(wide));
    return bits ? constants_.fromBits(kFloat, *bits) : ValueId();
  }
  return is(wide, Opcode::FpExt) && typeOf(leftOf(wide)) == kFloat ? leftOf(wide) : ValueId();
}

ValueId Combiner::narrowFloat(ValueId cast) {
  const ValueId source = leftOf(cast);
  if (typeOf(cast) != kFloat || typeOf(source) != kDouble || !isRoundingArithmetic(opcode(source)) ||
      !function_.hasOneUse(source)) {
    return {};
  }
  const ValueId left = asFloat(leftOf(source));
  const ValueId right = asFloat(rightOf(source));
  return left && right ? emit(opcode(source), left, right) : ValueId();
}

ValueId Combiner::compareAsFloats(ValueId value) {
  const ValueId left = typeOf(leftOf(value)) == kDouble ? asFloat(leftOf(value)) : ValueId();
  const ValueId right = left ? asFloat(rightOf(value)) : ValueId();
  return right ? builder_.compare(predicateOf(value), left, right) : ValueId();
}

// A whole number next to a float is a float, and widening changes no number.
ValueId Combiner::narrowExactOperation(ValueId value) {
  const bool isCall = is(value, Opcode::Call);
  const Intrinsic intrinsic = function_.intrinsic(value);
  if (isCall && familyOf(intrinsic) != IntrinsicFamily::ToWhole && intrinsic != Intrinsic::FAbs) {
    return {};
  }
  const ValueId wide = operand(value, isCall ? 1 : 0);
  if (!is(wide, Opcode::FpExt) || typeOf(leftOf(wide)) != kFloat || function_.hasAttribute(Attribute::StrictFp)) {
    return {};
  }
  if (!isCall) {
    return builder_.cast(opcode(value), leftOf(wide), typeOf(value));
  }
  const bool mayCall = intrinsic == Intrinsic::FAbs || context_.machine->library.hasCLibrary;
  const std::string name = std::string(intrinsicInfo(intrinsic).name) + "f";
  return function_.hasOneUse(wide) && mayCall && mayIntroduceCall(function_, name)
             ? builder_.cast(Opcode::FpExt, builder_.intrinsic(intrinsic, kFloat, {leftOf(wide)}), typeOf(value))
             : ValueId();
}

ValueId Combiner::multiplyByReciprocal(ValueId division) {
  const TypeId lane = types_.scalar(typeOf(division));
  const ValueId divisor = isConstant(rightOf(division)) ? constants_.splatValue(rightOf(division)) : ValueId();
  if (lane == kPpcFp128 || !constants_.is(divisor, ConstantKind::Float)) {
    return {};
  }
  const FloatFormat format = formatOf(lane);
  const WideInteger bits = constants_.bits(divisor);
  const WideInteger reciprocal = floatDivide(format, floatFromDouble(format, 1), bits);
  const bool isExact = bits.countTrailingZeros() >= floatPrecision(format) - 1;
  return floatClassify(format, bits) == FloatClass::Normal && floatClassify(format, reciprocal) == FloatClass::Normal &&
                 (isExact || has(division, kAllowReciprocal))
             ? emit(Opcode::FMul, leftOf(division), constants_.fromBits(typeOf(division), reciprocal),
                    flagsOf(division))
             : ValueId();
}

}  // namespace passlens
