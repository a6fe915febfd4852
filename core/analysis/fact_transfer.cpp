// What each operation makes of the facts about its operands.
#include <algorithm>

#include "core/analysis/facts.h"

namespace passlens {
namespace {

// The exact results of an operation on two ranges. An end that 64 bits cannot hold is open.
template <typename Number>
struct Span {
  Number least;
  Number greatest;
  bool isOpenBelow = false;
  bool isOpenAbove = false;
};

template <typename Number>
Span<Number> spanOf(Opcode opcode, Number leftLeast, Number leftMost, Number rightLeast, Number rightMost) {
  Span<Number> span{};
  if (opcode == Opcode::Add) {
    span.isOpenBelow = __builtin_add_overflow(leftLeast, rightLeast, &span.least);
    span.isOpenAbove = __builtin_add_overflow(leftMost, rightMost, &span.greatest);
  } else if (opcode == Opcode::Sub) {
    span.isOpenBelow = __builtin_sub_overflow(leftLeast, rightMost, &span.least);
    span.isOpenAbove = __builtin_sub_overflow(leftMost, rightLeast, &span.greatest);
  } else {
    // Larger factors are not worth a wider product.
    const auto bitsOf = [](Number number) {
      const auto bits = static_cast<uint64_t>(number);
      return std::bit_width(std::is_signed_v<Number> && (bits >> 63) != 0 ? 0 - bits : bits);
    };
    if (std::max(bitsOf(leftLeast), bitsOf(leftMost)) + std::max(bitsOf(rightLeast), bitsOf(rightMost)) >
        (std::is_signed_v<Number> ? 63 : 64)) {
      const bool isNonNegative = !std::is_signed_v<Number> || std::min<int64_t>(leftLeast, rightLeast) >= 0;
      return {0, 0, !isNonNegative, true};
    }
    const auto [least, most] =
        std::minmax({leftLeast * rightLeast, leftLeast * rightMost, leftMost * rightLeast, leftMost * rightMost});
    span = {least, most};
  }
  return span;
}

// Gives whether all the results lie within the two bounds. If they do, or others are poison, it narrows those.
template <typename Number>
bool confine(const Span<Number>& span, bool wrapIsPoison, Number& least, Number& greatest) {
  const bool fits = !span.isOpenBelow && !span.isOpenAbove && span.least >= least && span.greatest <= greatest;
  if (fits || wrapIsPoison) {
    least = span.isOpenBelow ? least : std::max(least, span.least);
    greatest = span.isOpenAbove ? greatest : std::min(greatest, span.greatest);
  }
  return fits;
}

// As `confine`, for an `add`, `sub`, `mul` or `shl`.
bool confine(Facts& result, Opcode opcode, bool isSigned, bool wrapIsPoison, const Facts& left, Facts right) {
  if (opcode == Opcode::Shl) {
    if (right.greatest >= std::min(left.width, 63U)) {
      const bool keepsSign = isSigned && wrapIsPoison && left.isNonNegative();
      result.signedLeast = keepsSign ? left.signedLeast : result.signedLeast;
      result.least = !isSigned && wrapIsPoison ? left.least : result.least;
      return false;
    }
    right.signedLeast = static_cast<int64_t>(right.least = uint64_t{1} << right.least);
    right.signedGreatest = static_cast<int64_t>(right.greatest = uint64_t{1} << right.greatest);
  }
  if (isSigned) {
    return confine(spanOf(opcode, left.signedLeast, left.signedGreatest, right.signedLeast, right.signedGreatest),
                   wrapIsPoison, result.signedLeast, result.signedGreatest);
  }
  return confine(spanOf(opcode, left.least, left.greatest, right.least, right.greatest), wrapIsPoison, result.least,
                 result.greatest);
}

// The carries of the least and the greatest sum agree wherever a carry is known.
void addBits(Facts& result, const Facts& left, uint64_t rightZeros, uint64_t rightOnes, uint64_t carry) {
  const uint64_t greatest = ~left.zeros + ~rightZeros + carry;
  const uint64_t least = left.ones + rightOnes + carry;
  const uint64_t carriesAgree = ~((greatest ^ left.zeros ^ rightZeros) ^ (least ^ left.ones ^ rightOnes));
  const uint64_t known = carriesAgree & (left.zeros | left.ones) & (rightZeros | rightOnes);
  result.zeros = ~least & known;
  result.ones = least & known;
}

uint32_t lowZerosOf(const Facts& facts) {
  return static_cast<uint32_t>(std::countr_one(facts.zeros));
}

void ofArithmetic(Facts& result, const Instruction& header, const Facts& left, const Facts& right) {
  if (header.opcode == Opcode::Add) {
    addBits(result, left, right.zeros, right.ones, 0);
  } else if (header.opcode == Opcode::Sub) {
    addBits(result, left, right.ones, right.zeros, 1);
  } else if (header.opcode == Opcode::Mul) {
    result.zeros = lowMask(lowZerosOf(left) + lowZerosOf(right));
    result.ones = left.ones & right.ones & 1;
  } else if (right.isExact() && right.least < left.width) {
    result.zeros = ~(~left.zeros << right.least);
    result.ones = left.ones << right.least;
  } else {
    result.zeros = lowMask(lowZerosOf(left));
    result.least = (left.ones & 1) != 0 ? 1 : 0;
  }
  confine(result, header.opcode, true, header.has(kNoSignedWrap), left, right);
  confine(result, header.opcode, false, header.has(kNoUnsignedWrap), left, right);
}

void ofRightShift(Facts& result, Opcode opcode, const Facts& left, const Facts& right) {
  const uint32_t width = left.width;
  const uint64_t fewest = std::min<uint64_t>(right.least, width - 1);
  const uint64_t most = std::min<uint64_t>(right.greatest, width - 1);
  if (opcode == Opcode::LShr) {
    result.least = left.least >> most;
    result.greatest = left.greatest >> fewest;
    result.zeros = fewest == most ? left.zeros >> most : 0;
    result.ones = fewest == most ? left.ones >> most : 0;
    return;
  }
  result.signedLeast = std::min(left.signedLeast >> fewest, left.signedLeast >> most);
  result.signedGreatest = std::max(left.signedGreatest >> fewest, left.signedGreatest >> most);
  result.zeros = fewest == most ? static_cast<uint64_t>(signExtend(left.zeros, width) >> most) : 0;
  result.ones = fewest == most ? static_cast<uint64_t>(signExtend(left.ones, width) >> most) : 0;
}

void ofDivision(Facts& result, Opcode opcode, const Facts& left, const Facts& right) {
  if (opcode == Opcode::UDiv) {
    result.least = left.least / std::max<uint64_t>(right.greatest, 1);
    result.greatest = left.greatest / std::max<uint64_t>(right.least, 1);
  } else if (opcode == Opcode::URem) {
    result.greatest = std::min(left.greatest, right.greatest - 1);
  } else if (opcode == Opcode::SRem) {
    const int64_t most = right.isNonNegative() ? std::max<int64_t>(right.signedGreatest, 1) - 1 : result.signedGreatest;
    result.signedLeast = std::max(std::min<int64_t>(left.signedLeast, 0), -most);
    result.signedGreatest = std::min(std::max<int64_t>(left.signedGreatest, 0), most);
  } else if (right.isNonNegative()) {
    const int64_t divisor = std::max<int64_t>(right.signedLeast, 1);
    result.signedLeast = std::min<int64_t>(left.signedLeast / divisor, 0);
    result.signedGreatest = std::max<int64_t>(left.signedGreatest / divisor, 0);
  }
}

void ofBitwise(Facts& result, Opcode opcode, const Facts& left, const Facts& right) {
  if (opcode == Opcode::And) {
    result.zeros = left.zeros | right.zeros;
    result.ones = left.ones & right.ones;
    result.greatest = std::min(left.greatest, right.greatest);
  } else if (opcode == Opcode::Or) {
    result.zeros = left.zeros & right.zeros;
    result.ones = left.ones | right.ones;
    result.least = std::max(left.least, right.least);
  } else {
    result.zeros = (left.zeros & right.zeros) | (left.ones & right.ones);
    result.ones = (left.zeros & right.ones) | (left.ones & right.zeros);
  }
  result.signedGreatest = static_cast<int64_t>(lowMask(left.width - std::min(left.signBits(), right.signBits())));
  result.signedLeast = ~result.signedGreatest;
}

void ofCast(Facts& result, const Instruction& header, Facts source) {
  if (source.width == 0) {
    return;
  }
  if (header.has(kNonNegative)) {
    source = source.given(Predicate::Sge, Facts::exactly(source.width, 0));
  }
  const bool isSigned = header.opcode == Opcode::SExt;
  result.zeros = isSigned ? static_cast<uint64_t>(signExtend(source.zeros, source.width)) : source.zeros;
  result.ones = isSigned ? static_cast<uint64_t>(signExtend(source.ones, source.width)) : source.ones;
  if (header.opcode != Opcode::ZExt) {
    confine(Span<int64_t>{source.signedLeast, source.signedGreatest}, header.has(kNoSignedWrap), result.signedLeast,
            result.signedGreatest);
  }
  if (!isSigned) {
    confine(Span<uint64_t>{source.least, source.greatest}, header.has(kNoUnsignedWrap), result.least, result.greatest);
  }
}

void ofIntrinsic(Facts& result, Intrinsic intrinsic, const Facts& left, const Facts& right) {
  if (familyOf(intrinsic) == IntrinsicFamily::Extreme) {
    result = left.either(right);
  }
  switch (intrinsic) {
    case Intrinsic::SMax:
      result.signedLeast = std::max(left.signedLeast, right.signedLeast);
      break;
    case Intrinsic::SMin:
      result.signedGreatest = std::min(left.signedGreatest, right.signedGreatest);
      break;
    case Intrinsic::UMax:
    case Intrinsic::UAddSaturate:
      result.least = std::max(left.least, right.least);
      break;
    case Intrinsic::UMin:
      result.greatest = std::min(left.greatest, right.greatest);
      break;
    case Intrinsic::USubSaturate:
      result.greatest = left.greatest;
      break;
    case Intrinsic::Abs:
      result.greatest = std::max(static_cast<uint64_t>(std::max<int64_t>(left.signedGreatest, 0)),
                                 0 - static_cast<uint64_t>(std::min<int64_t>(left.signedLeast, 0)));
      result.signedLeast = right.ones != 0 ? 0 : result.signedLeast;
      break;
    case Intrinsic::CountOnes:
      result.greatest = static_cast<uint64_t>(std::popcount(~left.zeros & lowMask(left.width)));
      break;
    case Intrinsic::CountLeadingZeros:
    case Intrinsic::CountTrailingZeros:
      result.greatest = left.width - (left.least != 0 || right.ones != 0 ? 1 : 0);
      break;
    case Intrinsic::SCmp:
    case Intrinsic::UCmp:
      result.signedLeast = -1;
      result.signedGreatest = 1;
      break;
    default:
      break;
  }
}

}  // namespace

bool cannotWrap(Opcode opcode, bool isSigned, const Facts& left, const Facts& right) {
  Facts result = Facts::unknown(left.width);
  return left.width != 0 && confine(result, opcode, isSigned, false, left, right);
}

Facts factsOfOperation(const Instruction& header, uint32_t width, std::span<const Facts> operands) {
  Facts result = Facts::unknown(width);
  const Opcode opcode = header.opcode;
  const Facts& left = operands.front();
  const Facts& right = operands[operands.size() > 1 ? 1 : 0];
  if (result.width == 0) {
    return result;
  }
  if (isWrappingArithmetic(opcode) || opcode == Opcode::Shl) {
    ofArithmetic(result, header, left, right);
  } else if (isShift(opcode)) {
    ofRightShift(result, opcode, left, right);
  } else if (isDivision(opcode)) {
    ofDivision(result, opcode, left, right);
  } else if (isBitwise(opcode)) {
    ofBitwise(result, opcode, left, right);
  } else if (isIntegerResize(opcode)) {
    ofCast(result, header, left);
  } else if (opcode == Opcode::Call) {
    ofIntrinsic(result, static_cast<Intrinsic>(header.variant), left, right);
  }
  return result.tightened();
}

}  // namespace passlens
