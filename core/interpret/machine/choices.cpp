#include "core/interpret/machine/choices.h"

#include <algorithm>

#include "core/support/hash_index.h"
#include "core/support/unpacked_float.h"

namespace passlens::interpreter {
namespace {

Intrinsic intrinsicOf(const Instruction& header) {
  return isCall(header.opcode) ? static_cast<Intrinsic>(header.variant) : Intrinsic::None;
}

bool isTranscendental(Intrinsic intrinsic) {
  return familyOf(intrinsic) == IntrinsicFamily::Transcendental;
}

bool mayRoundOtherwise(const Instruction& header) {
  const Intrinsic intrinsic = intrinsicOf(header);
  return header.has(kAllowReciprocal | kAllowContract | kApproximate | kAllowReassociate) &&
         (isBinary(header.opcode) || header.opcode == Opcode::FpTrunc || isTranscendental(intrinsic) ||
          familyOf(intrinsic) == IntrinsicFamily::Rounded || intrinsic == Intrinsic::Ldexp);
}

bool onlySetsSign(const Instruction& header) {
  return header.opcode == Opcode::FNeg || header.opcode == Opcode::Select || intrinsicOf(header) == Intrinsic::FAbs ||
         intrinsicOf(header) == Intrinsic::CopySign;
}

}  // namespace

std::string describeChoices(ChoiceKinds kinds) {
  constexpr const char* kNames[] = {"fast-math flags",  "the rounding of fmuladd and libm",
                                    "the bits of NaNs", "the signs of zeros",
                                    "freeze",           "llvm.objectsize",
                                    "llvm.is.constant", "the size of what memcmp, strcmp and isdigit return"};
  std::string text;
  for (size_t kind = 0; kind < std::size(kNames); ++kind) {
    if ((kinds >> kind & 1) != 0) {
      text.append(text.empty() ? "" : ", ").append(kNames[kind]);
    }
  }
  return text + (text.empty() ? "" : " or ") + "the addresses of objects";
}

bool Choices::meets(Choice kind) {
  met_ |= allows(kind) ? 1U << static_cast<uint8_t>(kind) : 0;
  return allows(kind);
}

uint64_t Choices::noise(uint64_t key) const {
  return mixHash(mixHash(mixHash(0, pair()), key), 0);
}

// The first variations each keep to one answer.
uint32_t Choices::pick(Choice kind, uint32_t count) {
  if (!meets(kind)) {
    return 0;
  }
  const auto drawn = static_cast<uint32_t>(draw() % count);
  return variation_.number <= std::min(count, 4U) ? variation_.number - 1 : drawn;
}

WideInteger Choices::pickBits(Choice kind, uint32_t width) {
  std::vector<uint64_t> words(meets(kind) ? (width + 63) / 64 : 0);
  std::generate(words.begin(), words.end(), [&] { return draw(); });
  return WideInteger::fromWords(width, words);
}

// In half of the pairs, a site's objects take each other's place as they do in a plain run.
uint64_t Choices::placement(uint32_t site) {
  return opposed(noise(pair() % 2 != 0 ? pairKey(1, site) : ++draws_));
}

// Moves a finite number by some 4 to 32 units in its last place, which is more than any one rounding does.
void Choices::nudge(FloatFormat format, WideInteger& value) {
  const auto precision = static_cast<int32_t>(floatPrecision(format));
  if (pair() == kCoarsePair) {
    const UnpackedFloat exact = unpackFloat(format, value);
    const int32_t kept = precision - (precision / 4) - static_cast<int32_t>(variation_.number % 2);
    value = packFloat(format, roundToUnit(exact, exact.ceilingExponent() - kept, RoundingMode::NearestEven));
    return;
  }
  const WideInteger units = floatFromInteger(format, WideInteger(8, 8 + (noise(~draws_) % 25)), false);
  WideInteger distance = floatMultiply(format, floatScale(format, floatAbsolute(format, value), -precision), units);
  distance = floatAdd(format, distance, WideInteger(value.width(), 4));
  value = draw() % 2 == 0 ? floatAdd(format, value, distance) : floatSubtract(format, value, distance);
}

void Choices::chooseSign(Choice kind, FloatFormat format, WideInteger& value) {
  if (meets(kind)) {
    value = floatCopySign(format, value, floatZero(format, pick(kind, 2) != 0));
  }
}

// A sum that is put in another order can lose as much as its largest term's last place, so the operands move too.
void Choices::varyOperands(Instruction& header, FloatFormat format, std::span<WideInteger> operands) {
  const Intrinsic intrinsic = intrinsicOf(header);
  if (intrinsic == Intrinsic::FMulAdd && pick(Choice::Rounding, 2) != 0) {
    header.variant = static_cast<uint8_t>(Intrinsic::Fma);
  }
  for (WideInteger& operand : operands) {
    const FloatClass kind = floatClassify(format, operand);
    if (kind == FloatClass::Zero && header.has(kNoSignedZeros)) {
      chooseSign(Choice::FastMath, format, operand);
    } else if (kind != FloatClass::Zero && kind < FloatClass::Infinity && mayRoundOtherwise(header) &&
               intrinsic != Intrinsic::Pow && meets(Choice::FastMath)) {
      nudge(format, operand);
    }
  }
}

// The operands are those that have the result's format.
void Choices::varyResult(const Instruction& header, FloatFormat format, std::span<const WideInteger> operands,
                         WideInteger& result) {
  const auto anyIs = [&](FloatClass kind) {
    return std::any_of(operands.begin(), operands.end(),
                       [&](const WideInteger& operand) { return floatClassify(format, operand) == kind; });
  };
  const Intrinsic intrinsic = intrinsicOf(header);
  if (intrinsic == Intrinsic::MinNum || intrinsic == Intrinsic::MaxNum) {
    if (floatClassify(format, operands[0]) == FloatClass::Zero && floatNegate(format, operands[0]) == operands[1]) {
      chooseSign(Choice::ZeroSign, format, result);
    } else if (anyIs(FloatClass::SignalingNan) && pick(Choice::Nan, 2) != 0) {
      result = floatQuietNan(format);
    }
  }
  const FloatClass kind = floatClassify(format, result);
  if (kind >= FloatClass::QuietNan) {
    if (onlySetsSign(header)) {
      return;
    }
    // A NaN that an operation makes has no payload. One that it passes on may keep its own, and may stay signaling.
    const bool isPassedOn = isCast(header.opcode) || anyIs(FloatClass::QuietNan) || anyIs(FloatClass::SignalingNan);
    if (isPassedOn && format != FloatFormat::PairOfDoubles && meets(Choice::Nan)) {
      const WideInteger payload = pickBits(Choice::Nan, floatPrecision(format) - 1);
      result = floatQuietNan(format);
      result.insert(0, payload.isZero() ? result.truncate(payload.width()) : payload);
    }
    chooseSign(Choice::Nan, format, result);
    return;
  }
  // A zero or an infinity is exact if an operand was one. Otherwise it may be an underflow or an overflow.
  const bool isExact = (kind == FloatClass::Zero || kind == FloatClass::Infinity) &&
                       (anyIs(FloatClass::Zero) || anyIs(FloatClass::Infinity));
  if (!isExact &&
      (mayRoundOtherwise(header) ? meets(Choice::FastMath) : isTranscendental(intrinsic) && meets(Choice::Rounding))) {
    if (kind != FloatClass::Infinity) {
      nudge(format, result);
    } else if (draw() % 2 != 0) {
      const WideInteger largest = floatScale(format, floatFromDouble(format, 1), floatMaximumExponent(format));
      result = floatCopySign(format, largest, result);
    }
  }
  if (floatClassify(format, result) == FloatClass::Zero && header.has(kNoSignedZeros)) {
    chooseSign(Choice::FastMath, format, result);
  }
}

}  // namespace passlens::interpreter
