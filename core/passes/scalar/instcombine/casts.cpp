// Rules for casts.
#include "core/ir/constant_folding.h"
#include "core/passes/scalar/instcombine/combiner.h"

namespace passlens {

ValueId Combiner::combineCast(ValueId value, ValueId source, TypeId type) {
  switch (opcode(value)) {
    case Opcode::Trunc:
      return combineTruncation(value, source, type);
    case Opcode::ZExt:
      if (is(source, Opcode::ZExt)) {
        return builder_.cast(Opcode::ZExt, leftOf(source), type);
      }
      if (is(source, Opcode::Trunc) && isSmallInteger(type) && widthOf(source) < 32) {
        return emit(Opcode::And, builder_.resize(leftOf(source), type, false), lowMask(widthOf(source)));
      }
      if (is(source, Opcode::Trunc) && typeOf(leftOf(source)) == type && isSmallInteger(type) &&
          known(leftOf(source)).maximum() <= lowMask(widthOf(source))) {
        return leftOf(source);
      }
      return {};
    case Opcode::SExt:
      if (isExtension(source)) {
        return builder_.cast(opcode(source), leftOf(source), type);
      }
      if (is(source, Opcode::Trunc) && isSmallInteger(type) &&
          signBitCount(function_, leftOf(source)) > widthOf(leftOf(source)) - widthOf(source)) {
        return builder_.resize(leftOf(source), type, true);
      }
      return known(source).isNonNegative() ? builder_.cast(Opcode::ZExt, source, type, kNonNegative) : ValueId();
    case Opcode::Bitcast:
      if (isSoleUse(source, Opcode::Load) && isSimpleAccess(source) && canReinterpret(typeOf(source), type) &&
          !types_.isVector(type)) {
        builder_.placeBefore(source);
        return builder_.load(type, leftOf(source), function_[source].alignment());
      }
      return is(source, Opcode::Bitcast) && type != kX86Amx && typeOf(source) != kX86Amx
                 ? builder_.cast(Opcode::Bitcast, leftOf(source), type)
                 : ValueId();
    // Signed conversions are the cheaper ones.
    case Opcode::UiToFp:
      return known(source).isNonNegative() ? builder_.cast(Opcode::SiToFp, source, type) : ValueId();
    case Opcode::FpTrunc: {
      // A double has more than twice a float's digits, so rounding twice gives the same as rounding once.
      if (type != kFloat || typeOf(source) != kDouble || !isRoundingArithmetic(opcode(source)) ||
          !function_.hasOneUse(source)) {
        return {};
      }
      ValueId narrow[2];
      for (uint32_t side = 0; side < 2; ++side) {
        const ValueId wide = operand(source, side);
        const std::optional<WideInteger> bits =
            constants_.is(wide, ConstantKind::Float)
                ? floatConvertExactly(FloatFormat::Double, FloatFormat::Single, constants_.bits(wide))
                : std::nullopt;
        if (!bits && (!is(wide, Opcode::FpExt) || typeOf(leftOf(wide)) != kFloat)) {
          return {};
        }
        narrow[side] = bits ? constants_.fromBits(kFloat, *bits) : leftOf(wide);
      }
      return emit(opcode(source), narrow[0], narrow[1]);
    }
    default:
      return {};
  }
}

ValueId Combiner::combineTruncation(ValueId value, ValueId source, TypeId type) {
  if (isExtension(source) || is(source, Opcode::Trunc)) {
    return builder_.resize(leftOf(source), type, is(source, Opcode::SExt));
  }
  if (!isSmallInteger(typeOf(source))) {
    return {};
  }
  const uint32_t width = types_.bits(type);
  if (const ValueId same = withSameBits(source, lowMask(width))) {
    return builder_.cast(Opcode::Trunc, same, type);
  }
  const Opcode kind = opcode(source);
  if (!isIntegerBinary(kind) || !function_.hasOneUse(source)) {
    return {};
  }
  if (kind == Opcode::Shl && isNumber(rightOf(source)) && number(rightOf(source)) >= width) {
    return numberLike(value, 0);
  }
  // The low bits of these operations depend only on the low bits of their operands.
  const auto isFree = [&](ValueId part) {
    return isNumber(part) || (isExtension(part) && typeOf(leftOf(part)) == type);
  };
  if ((isBitwise(kind) || isWrappingArithmetic(kind)) && isFree(leftOf(source)) && isFree(rightOf(source))) {
    const ValueId left = builder_.cast(Opcode::Trunc, leftOf(source), type);
    return emit(kind, left, builder_.cast(Opcode::Trunc, rightOf(source), type));
  }
  return {};
}

}  // namespace passlens
