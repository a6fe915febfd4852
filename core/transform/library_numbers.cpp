// Folds of the library's functions on integers and floats. Without fast-math flags, each gives the result that is
// correctly rounded.
#include <cmath>

#include "core/ir/constant_folding.h"
#include "core/transform/library_folder.h"

namespace passlens {
namespace {

struct ExactValue {
  Intrinsic function;
  double argument;
  double result;
};

// Where the argument and the result are both zero, the sign is kept.
constexpr ExactValue kExactValues[] = {{Intrinsic::Sin, 0, 0},   {Intrinsic::Tan, 0, 0},  {Intrinsic::Asin, 0, 0},
                                       {Intrinsic::Atan, 0, 0},  {Intrinsic::Sinh, 0, 0}, {Intrinsic::Tanh, 0, 0},
                                       {Intrinsic::Cos, 0, 1},   {Intrinsic::Cosh, 0, 1}, {Intrinsic::Exp, 0, 1},
                                       {Intrinsic::Exp2, 0, 1},  {Intrinsic::Log, 1, 0},  {Intrinsic::Log2, 1, 0},
                                       {Intrinsic::Log10, 1, 0}, {Intrinsic::Acos, 1, 0}};

constexpr double kLargestExponent = 64;

bool isSmallWhole(double value) {
  return value == std::trunc(value) && std::fabs(value) <= kLargestExponent;
}

}  // namespace

ValueId LibraryFolder::foldInteger(LibraryFunction which) {
  constexpr int64_t kLastAscii = 127;
  const ValueId value = argument(0);
  switch (which) {
    case LibraryFunction::Abs:
      return typeOf(value) == typeOf(call_)
                 ? became(Rewrite::CallToIntrinsic,
                          builder_.intrinsic(Intrinsic::Abs, typeOf(value), {value, constants_.boolean(false)}))
                 : ValueId();
    case LibraryFunction::ToAscii:
      return became(Rewrite::ToasciiToMask, builder_.binary(Opcode::And, value, kLastAscii));
    case LibraryFunction::IsAscii:
      return became(Rewrite::IsasciiToRange,
                    builder_.resize(builder_.compare(Predicate::Ult, value, kLastAscii + 1), kI32, false));
    default: {
      const ValueId digit = builder_.binary(Opcode::Add, value, -int64_t{'0'});
      return became(Rewrite::IsdigitToRange, builder_.resize(builder_.compare(Predicate::Ult, digit, 10), kI32, false));
    }
  }
}

std::optional<double> LibraryFolder::floatOf(ValueId value) const {
  const ValueId lane = isConstant(value) ? constants_.splatValue(value) : ValueId();
  if (!constants_.is(lane, ConstantKind::Float) || (typeOf(lane) != kFloat && typeOf(lane) != kDouble)) {
    return std::nullopt;
  }
  return floatToDouble(formatOf(typeOf(lane)), constants_.bits(lane));
}

ValueId LibraryFolder::floatLike(double value) const {
  return constants_.fromBits(typeOf(call_), floatFromDouble(formatOf(types_.scalar(typeOf(call_))), value));
}

// A NaN is not, and its root sets no `errno`.
bool LibraryFolder::isNeverBelowZero(ValueId value) const {
  constexpr uint32_t kMostTerms = 16;
  SmallVector<ValueId, kMostTerms> terms{value};
  for (uint32_t next = 0; next < terms.size() && terms.size() <= kMostTerms; ++next) {
    const ValueId term = terms[next];
    const Intrinsic intrinsic = function_.intrinsic(term);
    if (is(term, Opcode::FpExt) || is(term, Opcode::FpTrunc) || is(term, Opcode::FAdd)) {
      terms.append(function_.copyOperands(term));
    } else if ((intrinsic == Intrinsic::FMulAdd || intrinsic == Intrinsic::Fma) &&
               operand(term, 1) == operand(term, 2)) {
      terms.push_back(operand(term, 3));
    } else if (!(is(term, Opcode::FMul) && leftOf(term) == rightOf(term)) && !is(term, Opcode::UiToFp) &&
               intrinsic != Intrinsic::FAbs && !(floatOf(term) >= 0.0)) {
      return false;
    }
  }
  return terms.size() <= kMostTerms;
}

// A double has over twice a float's digits, so rounding its root to a float gives the float's own root.
ValueId LibraryFolder::foldWidenedRoot(bool isSafe) {
  const ValueId narrow = is(argument(0), Opcode::FpExt) ? leftOf(argument(0)) : ValueId();
  if (!narrow || typeOf(narrow) != kFloat || !function_.hasOneUse(call_) ||
      !is(function_.firstUser(call_), Opcode::FpTrunc) || typeOf(function_.firstUser(call_)) != kFloat) {
    return {};
  }
  const ValueId root = isSafe ? builder_.intrinsic(Intrinsic::Sqrt, kFloat, {narrow}) : callOf("sqrtf", {narrow});
  return root ? became(Rewrite::SqrtToFloat, builder_.cast(Opcode::FpExt, root, typeOf(call_)), root) : ValueId();
}

ValueId LibraryFolder::foldMath(const LibraryEntry& entry) {
  if (function_.hasAttribute(Attribute::StrictFp)) {
    return {};
  }
  if (entry.intrinsic == Intrinsic::Pow) {
    return foldPower();
  }
  const std::optional<double> known = floatOf(argument(0));
  const bool isRoot = entry.intrinsic == Intrinsic::Sqrt;
  const bool isSafeRoot = isRoot && (isNeverBelowZero(argument(0)) || !mayWriteMemory(function_, call_));
  if (const ValueId narrow = isRoot ? foldWidenedRoot(isSafeRoot) : ValueId()) {
    return narrow;
  }
  if (entry.effect == LibraryEffect::Arguments || isSafeRoot) {
    const SmallVector<ValueId, 8> operands = function_.copyOperands(call_);
    return became(Rewrite::CallToIntrinsic,
                  builder_.intrinsic(entry.intrinsic, typeOf(call_), std::span(operands).subspan(1),
                                     flagsOf(call_) & kFastMathFlags));
  }
  for (const ExactValue& exact : kExactValues) {
    if (exact.function == entry.intrinsic && known == exact.argument) {
      return became(Rewrite::ExactMath, exact.argument == exact.result ? argument(0) : floatLike(exact.result));
    }
  }
  return known && entry.intrinsic == Intrinsic::Exp2 ? foldConstantPower(floatLike(2), *known) : ValueId();
}

// Only where no step rounds, and all stay far from the ends of the range.
ValueId LibraryFolder::foldConstantPower(ValueId base, double exponent) {
  constexpr double kSmallest = 0x1p-70;
  if (!isSmallWhole(exponent) || !TypeStore::isFloat(typeOf(base))) {
    return {};
  }
  const FloatFormat format = formatOf(typeOf(base));
  const WideInteger one = floatFromDouble(format, 1);
  const auto isProduct = [&](const WideInteger& left, const WideInteger& right, const WideInteger& product) {
    const WideInteger error = floatFusedMultiplyAdd(format, left, right, floatNegate(format, product));
    return floatClassify(format, error) == FloatClass::Zero && std::fabs(floatToDouble(format, product)) >= kSmallest;
  };
  WideInteger power = one;
  for (int step = 0; step < std::abs(static_cast<int>(exponent)); ++step) {
    const WideInteger next = floatMultiply(format, power, constants_.bits(base));
    if (!isProduct(power, constants_.bits(base), next)) {
      return {};
    }
    power = next;
  }
  const WideInteger result = exponent < 0 ? floatDivide(format, one, power) : power;
  const bool isExact =
      exponent >= 0 || (isProduct(result, power, one) && floatClassify(format, result) == FloatClass::Normal);
  return isExact ? became(Rewrite::ExactMath, constants_.fromBits(typeOf(base), result)) : ValueId();
}

ValueId LibraryFolder::foldPower() {
  const ValueId base = argument(0);
  const std::optional<double> exponent = floatOf(argument(1));
  if (function_.hasAttribute(Attribute::StrictFp)) {
    return {};
  }
  if (exponent == 0.0 || floatOf(base) == 1.0) {
    return became(Rewrite::PowIsOne, floatLike(1));
  }
  if (!exponent) {
    return {};
  }
  if (exponent == 1.0) {
    return became(Rewrite::PowOfOne, base);
  }
  if (const ValueId exact = floatOf(base) ? foldConstantPower(base, *exponent) : ValueId()) {
    return exact;
  }
  const bool isRoot = exponent == 0.5 && has(call_, kNoSignedZeros) && has(call_, kNoInfinities);
  const bool isApproximate = has(call_, kApproximate) && isSmallWhole(*exponent);
  if (exponent != 2.0 && exponent != -1.0 && !isRoot && !isApproximate) {
    if (isSmallWhole(*exponent) || exponent == 0.5) {
      context_.remarks().declined(lineOf(call_), [&] {
        return "`" + spell(call_, 1) + "` stays: " +
               (exponent == 0.5 ? "a square root differs for -0 and -inf, and the call lacks `nsz` or `ninf`"
                                : "a product would round more than once, and the call lacks `afn`");
      });
    }
    return {};
  }
  if (mayWriteMemory(function_, call_) && namesErrno(module_)) {
    context_.remarks().declined(
        lineOf(call_), [&] { return "`" + spell(call_, 1) + "` stays: it may set `errno`, which this module reads"; });
    return {};
  }
  const uint32_t flags = flagsOf(call_) & kFastMathFlags;
  if (isRoot) {
    return became(Rewrite::PowToSqrt, builder_.intrinsic(Intrinsic::Sqrt, typeOf(call_), {base}, flags));
  }
  const auto count = static_cast<uint32_t>(std::fabs(*exponent));
  ValueId power = base;
  for (uint32_t bit = std::bit_floor(count) / 2; bit != 0; bit /= 2) {
    power = builder_.binary(Opcode::FMul, power, power, flags);
    power = (count & bit) != 0 ? builder_.binary(Opcode::FMul, power, base, flags) : power;
  }
  return *exponent < 0 ? became(Rewrite::PowToReciprocal, builder_.binary(Opcode::FDiv, floatLike(1), power, flags))
                       : became(Rewrite::PowToProduct, power);
}

}  // namespace passlens
