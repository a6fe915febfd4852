#include "core/analysis/known_bits.h"

#include <algorithm>

namespace passlens {
namespace {

constexpr uint32_t kDepth = 4;

uint64_t zerosAbove(uint64_t maximum) {
  return ~lowMask(static_cast<uint32_t>(std::bit_width(maximum)));
}

KnownBits either(const KnownBits& left, const KnownBits& right) {
  return {left.zeros & right.zeros, left.ones & right.ones};
}

// The carries of the least and the greatest sum agree wherever a carry is known.
KnownBits sum(const KnownBits& left, const KnownBits& right, uint64_t carry) {
  const uint64_t greatest = ~left.zeros + ~right.zeros + carry;
  const uint64_t least = left.ones + right.ones + carry;
  const uint64_t carriesAgree = ~((greatest ^ left.zeros ^ right.zeros) ^ (least ^ left.ones ^ right.ones));
  const uint64_t known = carriesAgree & (left.zeros | left.ones) & (right.zeros | right.ones);
  return {~least & known, least & known};
}

class BitFinder : FunctionView {
 public:
  using FunctionView::FunctionView;

  KnownBits find(ValueId value, uint32_t depth) const {
    if (!isSmallInteger(typeOf(value))) {
      return {};
    }
    const uint32_t width = widthOf(value);
    KnownBits known;
    if (isNumber(value)) {
      known = {~number(value), number(value)};
    } else if (depth != 0 && isLocal(value)) {
      known = compute(value, width, depth - 1);
    }
    return {known.zeros & lowMask(width), known.ones & ~known.zeros & lowMask(width), width};
  }

  uint32_t signBits(ValueId value, uint32_t depth) const {
    const uint32_t width = widthOf(value);
    if (!isSmallInteger(typeOf(value)) || depth == 0) {
      return 1;
    }
    if (is(value, Opcode::SExt)) {
      return width - widthOf(leftOf(value)) + signBits(leftOf(value), depth - 1);
    }
    if (isWithNumber(value, Opcode::AShr) && number(rightOf(value)) < width) {
      return std::min(width, signBits(leftOf(value), depth - 1) + static_cast<uint32_t>(number(rightOf(value))));
    }
    const KnownBits known = find(value, depth);
    return static_cast<uint32_t>(
        std::max({1, std::countl_one(known.zeros << (64 - width)), std::countl_one(known.ones << (64 - width))}));
  }

 private:
  KnownBits compute(ValueId value, uint32_t width, uint32_t depth) const {
    if (isIntegerBinary(opcode(value))) {
      return binary(value, width, depth);
    }
    switch (opcode(value)) {
      case Opcode::Trunc:
        return find(leftOf(value), depth);
      case Opcode::ZExt: {
        const KnownBits source = find(leftOf(value), depth);
        return {~source.maximum(), source.ones};
      }
      case Opcode::SExt:
        return shiftedDown(find(leftOf(value), depth), 0);
      case Opcode::Select:
        return either(find(operand(value, 1), depth), find(operand(value, 2), depth));
      case Opcode::Phi:
        return function_.incomingCount(value) == 2 ? ofPhi(value, width, std::min(depth, 1U)) : KnownBits();
      default:
        break;
    }
    switch (function_.intrinsic(value)) {
      case Intrinsic::CountOnes:
      case Intrinsic::CountLeadingZeros:
      case Intrinsic::CountTrailingZeros:
        return {zerosAbove(width)};
      case Intrinsic::UMin:
        return {
            zerosAbove(std::min(find(operand(value, 1), depth).maximum(), find(operand(value, 2), depth).maximum()))};
      case Intrinsic::SMax:
      case Intrinsic::SMin:
      case Intrinsic::UMax:
        return either(find(operand(value, 1), depth), find(operand(value, 2), depth));
      default:
        return {};
    }
  }

  // A counter keeps the low zeros of its start and step, and stays non-negative if it rises without wrapping.
  KnownBits ofPhi(ValueId phi, uint32_t width, uint32_t depth) const {
    for (uint32_t side = 0; side < 2; ++side) {
      const ValueId next = function_.incomingValue(phi, side);
      if (isWithNumber(next, Opcode::Add) && leftOf(next) == phi) {
        const KnownBits start = find(function_.incomingValue(phi, 1 - side), depth);
        const bool rises = start.isNonNegative() && has(next, kNoSignedWrap) && signedNumber(rightOf(next)) >= 0;
        return {lowMask(static_cast<uint32_t>(std::countr_zero(start.maximum() | number(rightOf(next))))) |
                (rises ? uint64_t{1} << (width - 1) : 0)};
      }
    }
    return either(find(function_.incomingValue(phi, 0), depth), find(function_.incomingValue(phi, 1), depth));
  }

  static KnownBits shiftedDown(const KnownBits& known, uint64_t count) {
    return {static_cast<uint64_t>(signExtend(known.zeros, known.width) >> count),
            static_cast<uint64_t>(signExtend(known.ones, known.width) >> count)};
  }

  KnownBits binary(ValueId value, uint32_t width, uint32_t depth) const {
    const KnownBits left = find(leftOf(value), depth);
    const KnownBits right = find(rightOf(value), depth);
    const bool byCount = right.isExact() && right.ones < width;
    const bool positives = left.isNonNegative() && right.isNonNegative();
    const uint64_t sign = positives && has(value, kNoSignedWrap) ? uint64_t{1} << (width - 1) : 0;
    const auto lowZeros = static_cast<uint32_t>(std::countr_one(left.zeros));
    switch (opcode(value)) {
      case Opcode::And:
        return {left.zeros | right.zeros, left.ones & right.ones};
      case Opcode::Or:
        return {left.zeros & right.zeros, left.ones | right.ones};
      case Opcode::Xor:
        return {(left.zeros & right.zeros) | (left.ones & right.ones),
                (left.zeros & right.ones) | (left.ones & right.zeros)};
      case Opcode::Add: {
        const KnownBits total = sum(left, right, 0);
        return {total.zeros | sign, total.ones};
      }
      case Opcode::Sub:
        return sum(left, {right.ones, right.zeros}, 1);
      case Opcode::Mul: {
        const bool fits = std::bit_width(left.maximum()) + std::bit_width(right.maximum()) <= 64;
        return {lowMask(lowZeros + static_cast<uint32_t>(std::countr_one(right.zeros))) | sign |
                (fits ? zerosAbove(left.maximum() * right.maximum()) : 0)};
      }
      case Opcode::Shl:
        return byCount ? KnownBits{~(~left.zeros << right.ones), left.ones << right.ones}
                       : KnownBits{lowMask(lowZeros)};
      case Opcode::LShr:
        return byCount ? KnownBits{~(left.maximum() >> right.ones), left.ones >> right.ones}
                       : KnownBits{zerosAbove(left.maximum())};
      case Opcode::AShr:
        return byCount ? shiftedDown(left, right.ones) : KnownBits{zerosAbove(left.maximum())};
      case Opcode::UDiv:
        return {zerosAbove(left.maximum() / std::max<uint64_t>(right.ones, 1))};
      case Opcode::URem:
        return {zerosAbove(std::min(left.maximum(), right.maximum()))};
      default:
        return {positives ? zerosAbove(left.maximum()) : 0};
    }
  }
};

}  // namespace

KnownBits knownBits(Function& function, ValueId value) {
  return BitFinder(function).find(value, kDepth);
}

uint32_t signBitCount(Function& function, ValueId value) {
  return BitFinder(function).signBits(value, kDepth);
}

}  // namespace passlens
